"""The docs' observation tables are made from the layouts. A failure prints the table to paste in."""

import pytest

import ohhell_env as oh
from pages import ROOT
from setups import Setup

COLUMNS = {
    ("tricks", "absolute"): {
        "`oh_hell`": Setup("oh_hell", {}),
        "`pocha`, `forehead`": Setup("pocha", {"forehead": True}),
    },
    ("tricks", "relative"): {"Shape": Setup("oh_hell", {})},
    ("rows", "absolute"): {
        "`cinquillo`": Setup("cinquillo", {}),
        "`sevens` for two": Setup("sevens", {"num_players": 2}),
    },
    ("rows", "relative"): {"Shape": Setup("cinquillo", {})},
}


def observation_table(family, encoding):
    """The last column must have every field."""
    columns = COLUMNS[family, encoding]
    layouts = [oh.env(setup.rules, encoding=encoding).layout for setup in columns.values()]
    shapes = [{field.name: " x ".join(map(str, field.shape)) for field in layout.fields} for layout in layouts]
    rows = [
        ["Field", *columns, "Meaning"],
        ["---"] * (len(columns) + 2),
        *([f"`{name}`", *(each.get(name, "-") for each in shapes), meaning] for name, _, meaning in layouts[-1].fields),
        ["In all", *(str(layout.size) for layout in layouts), "features"],
        ["", *(str(layout.num_actions) for layout in layouts), "actions"],
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


@pytest.mark.parametrize(("family", "encoding"), COLUMNS)
def test_the_table_is_current(family, encoding):
    table = observation_table(family, encoding)
    print(table)
    assert table in (ROOT / "docs" / "observations.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("preset", ["oh_hell", "cinquillo", "wizard"])
def test_every_option_is_in_the_table_of_house_rules(preset):
    lines = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8").splitlines()
    listed = {line.split("`")[1] for line in lines if line.startswith("| `")}
    assert oh.make_rules(preset).to_dict().keys() - {"preset"} <= listed


@pytest.mark.parametrize("encoding", ["absolute", "relative"])
def test_the_docs_have_the_fields_that_wizard_adds(encoding):
    page = (ROOT / "docs" / "observations.md").read_text(encoding="utf-8")
    layout, usual = (oh.env(preset, encoding=encoding).layout for preset in ("wizard", "oh_hell"))
    assert [field.name for field in layout.fields[: len(usual.fields)]] == [field.name for field in usual.fields]
    for name, shape, meaning in layout.fields[len(usual.fields) :]:
        assert f"| `{name}` | {' x '.join(map(str, shape))} | {meaning} |" in page
    assert f"{layout.size} features and {layout.num_actions} actions" in page


@pytest.mark.parametrize("preset", ["oh_hell", "wizard", "cinquillo"])
def test_the_docs_have_the_fields_that_teams_add(preset):
    page = (ROOT / "docs" / "observations.md").read_text(encoding="utf-8")
    usual, layout = (oh.env(preset, encoding="relative", teams=teams).layout for teams in (None, 2))
    added = layout.fields[len(usual.fields) :]
    assert added
    assert "".join(f"| `{name}` | {shape[0]} | {meaning} |\n" for name, shape, meaning in added) in page


@pytest.mark.parametrize(
    ("family", "preset", "newest"), [("Trick games", "oh_hell", 3), ("Wizard", "wizard", 2), ("Row games", "sevens", 2)]
)
def test_the_docs_have_the_size_of_every_version(family, preset, newest):
    sizes = [
        str(oh.env(preset, encoding=f"{name}-v{version}").layout.size) if version <= newest else "-"
        for name in ("relative", "match")
        for version in (1, 2, 3)
    ]
    assert f"| {family} | {' | '.join(sizes)} |" in (ROOT / "docs" / "observations.md").read_text(encoding="utf-8")
