"""Rules as people write them: files, `--rule` flags and other names, and `ohhell games`."""

import pytest

import ohhell_env as oh
from ohhell_cli import main
from ohhell_env.engine.presets import rules_from_flags

HOUSE = """\
# Friday's table, "más o menos"
preset = "pocha"
num_players = 5
hand_sizes = [
  1,
  8,
]
trump = ["o", "none"]
sweep_bonus = true

[scoring]
made_per_bid = 3
"""
RULES = oh.make_rules(
    "pocha", num_players=5, hand_sizes=[1, 8], trump=["o", "none"], sweep_bonus=True, scoring=oh.Scoring(made_per_bid=3)
)
SAVED = {
    **{name: HOUSE.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    "windows line ends": HOUSE.replace("\n", "\r\n").encode(),
    "old mac line ends": HOUSE.replace("\n", "\r").encode(),
    "blank lines and spaces": HOUSE.replace("\n", " \n\n\t").replace('"pocha"', '" pocha "').encode(),
    "no-break spaces": HOUSE.replace(" ", "\xa0").encode(),
    "upper case": HOUSE.upper().encode(),
    "hyphens": HOUSE.replace("_", "-").encode(),
    "quoted values": HOUSE.replace("5", '"5"')
    .replace("3", "'3'")
    .replace("8", '"8"')
    .replace("true", '"Yes"')
    .encode(),
    "a list as text": HOUSE.replace('["o", "none"]', '"coins, none"').encode(),
    "another name": HOUSE.replace("pocha", "Juego de las Bazas").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, way):
    path = tmp_path / "reglas de la peña.toml"
    path.write_bytes(SAVED[way])
    assert oh.make_rules(path) == oh.make_rules(str(path)) == RULES


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("num_players", "num_player", ", line 3: unknown pocha option 'num_player'. Did you mean 'num_players'"),
        ("sweep_bonus", '"Sweep bonos"', ", line 9: unknown pocha option 'sweep_bonos'. Did you mean 'sweep_bonus'"),
        ("made_per_bid", "made_per_bit", ", line 12: unknown scoring coefficient 'made_per_bit'"),
        ('"pocha"', '"pocho"', ", line 2: unknown preset 'pocho'. Did you mean 'pocha'"),
        ("= 5", "= 9", ", line 3: num_players in pocha must be from 3 to 8, not 9"),
        ("= 5", "= 4.5", ", line 3: num_players in pocha must be a whole number"),
        ("8,", "9,", ", line 4: hand_sizes asks for 9 cards each"),
        ('"o"', '"H"', ", line 8: unknown trump suit 'H'"),
        ("true", '"maybe"', ", line 9: sweep_bonus must be true or false"),
        ("sweep_bonus = true", "Num-Players = 4", ", line 9: 'Num-Players' is set twice"),
        ("sweep_bonus = true", 'bidding = "hidden"\nhook = true', ", line (9|10): hook=True clashes with bidding"),
        ('"pocha"', "“pocha”", r" is not valid TOML: .*line 2.*straight quotes"),
        (HOUSE, "\n# nothing\n", " sets nothing"),
        ("5", "[" * 10_000, ": brackets nest more than 16 deep"),
        ("5", '["""\n""", ' + "[" * 10_000 + '"', ": brackets nest more than 16 deep"),
        ("num_players", "x." * 10_000 + "y", ": a dotted key nests more than 16 deep"),
        ("5", '"' + '\\"' * 400_000, " is not valid TOML"),  # would take hours if each quote began a new scan
        ("5", "5" + " " * 2**20, " is longer than the limit"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_is_named_with_its_file_and_line(tmp_path, old, new, message):
    (tmp_path / "house.toml").write_text(HOUSE.replace(old, new), "utf-8")
    with pytest.raises(ValueError, match=f"house.toml{message}"):
        oh.make_rules(tmp_path / "house.toml")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('trump = ["S"]\nscoring = "trump"', 3),
        ('hook = true\nbidding = "hook"', 3),
        ("num_suits = 2\nnum_players = 4\nmax_hand = 9", 4),
        ('trump = ["hook"]\nhook = true', 2),
        ("scoring = { made = 5000 }\nhook = true", 2),
    ],
)
def test_the_line_is_that_of_the_key_whatever_the_message_says(tmp_path, text, line):
    (tmp_path / "house.toml").write_text(f'preset = "oh_hell"\n{text}')
    with pytest.raises(ValueError, match=f"house.toml, line {line}: "):
        oh.make_rules(tmp_path / "house.toml")


def test_a_missing_file_is_not_taken_for_a_preset(tmp_path):
    with pytest.raises(ValueError, match=r"cannot read .*house\.toml"):
        oh.make_rules(str(tmp_path / "house.toml"))


@pytest.mark.parametrize(
    ("flag", "options"),
    [
        (" Num-Players = 5 ", {"num_players": 5}),
        ("hook=Off", {"hook": False}),
        ("hook=0", {"hook": False}),
        ("hand_sizes=3", {"hand_sizes": [3]}),
        ("hand_sizes=1,2", {"hand_sizes": [1, 2]}),
        ("hand_sizes=[1, 2]", {"hand_sizes": [1, 2]}),
        ("trump=[s,♥,none]", {"trump": ["S", "H", "none"]}),
        ("scoring=Per-Trick", {"scoring": "per_trick"}),
        ("scoring={made = 5}", {"scoring": oh.Scoring(made=5)}),
    ],
)
def test_a_flag_sets_an_option(flag, options):
    assert rules_from_flags("oh_hell", (flag,)) == oh.make_rules(**options)


def test_flags_outrank_the_file(tmp_path):
    (tmp_path / "house.toml").write_text(HOUSE, "utf-8")
    rules = rules_from_flags(str(tmp_path / "house.toml"), ("num_players=3", "max_hand=2", "num_players=4"))
    assert (rules.num_players, rules.hand_sizes, rules.sweep_bonus) == (4, (1, 2, 2, 2, 2, 1), True)


OTHER_NAMES = {
    "oh_hell": "Blackout, Oh Pshaw, Oh Well, Up and Down the River, Nomination Whist, Contract Whist, Elevator",
    "oh_hell_short": "Oh Hell short!",
    "pocha": "juego de las bazas",
    "cinquillo": "cinquet",
    "sevens": "Parliament",
    "fan_tan": "Fan-Tan, fantan",
}


@pytest.mark.parametrize("preset", OTHER_NAMES)
def test_other_names_lead_to_their_preset(preset):
    for name in OTHER_NAMES[preset].split(", "):
        assert {oh.make_rules(typed).preset for typed in (name, name.upper(), name.replace(" ", "_"))} == {preset}


def test_games_lists_the_presets_and_their_other_names(capsys):
    assert main(["games"]) == 0
    listing = capsys.readouterr().out
    assert all(name in listing for name in (*oh.PRESETS, "Blackout", "Parliament", "cinquet"))


@pytest.mark.parametrize("preset", oh.PRESETS)
def test_games_shows_every_option_with_its_value(capsys, tmp_path, preset):
    assert main(["games", preset]) == 0
    shown, rules = capsys.readouterr().out, oh.make_rules(preset)
    assert all(f"{name} " in shown for name in rules.to_dict())
    settings = [line.removeprefix("# ") for line in shown.splitlines() if " = " in line]
    (tmp_path / "all.toml").write_text("\n".join(settings))
    assert oh.make_rules(tmp_path / "all.toml") == rules


def test_what_games_prints_is_a_rules_file(capsys, tmp_path):
    (tmp_path / "house.toml").write_text(HOUSE, "utf-8")
    assert main(["games", "--game", str(tmp_path / "house.toml"), "--rule", "hook=off"]) == 0
    (tmp_path / "again.toml").write_text(capsys.readouterr().out)
    assert oh.make_rules(tmp_path / "again.toml") == RULES.replace(hook=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["pocho"], "Did you mean 'pocha'"),
        (["pocha", "--game", "sevens"], "name the game once"),
        (["--rule", "num_players"], "expected key=value"),
        (["--rule", "hok=on"], "Did you mean 'hook'"),
        (["sevens", "--rule", "hook=on"], "unknown sevens option 'hook'"),
    ],
)
def test_a_mistake_gets_one_line(capsys, arguments, message):
    assert main(["games", *arguments]) == 2
    printed = capsys.readouterr()
    assert message in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)
