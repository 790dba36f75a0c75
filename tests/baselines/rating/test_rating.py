"""`rate`: fixed suites, a resume, and a check from the files alone."""

import hashlib
import json
import shutil
from collections import Counter

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines import check_rating, rate
from ohhell_baselines.neural.choices import neural_knows
from ohhell_baselines.rating import suites
from ohhell_baselines.rating.rounds import Rounds
from ohhell_baselines.rating.scores import built_in_ratings
from ohhell_cli import main

PINNED = {"oh_hell": "f695c71f1e111c5d", "family": "dd55b8087f1f55cc"}
every_suite = pytest.mark.parametrize("suite", suites.SUITES, ids=lambda suite: suite.name)


def rounds_of(suite, size="small", seed=suites.SUITE_SEED):
    return [Rounds(row, place, size, seed, "random") for place, row in enumerate(suite.rows)]


@every_suite
def test_a_suites_tables_deals_and_scale_never_change(suite):
    digest = hashlib.sha256()
    for size in suites.SIZES:
        for rounds in rounds_of(suite, size):
            assert neural_knows(rounds.rules)
            digest.update(json.dumps([rounds.row, rounds.rules.to_dict()]).encode())
            for batch, seats in rounds.deals:
                digest.update(np.packbits(batch.hands()).tobytes() + seats.astype(np.uint8).tobytes())
    assert (suite.version, digest.hexdigest()[:16]) == (1, PINNED[suite.name])


def test_small_is_spread_evenly_and_asks_for_few_decisions():
    tables = rounds_of(suites.SUITES[0])
    assert sum(rounds.most_decisions for rounds in tables) == 27 * 109 <= 3000
    hands = [batch.hands().tobytes() for rounds in tables for batch, _ in rounds.deals]
    assert len({each[:208] for each in hands}) == 3
    for rounds in tables:
        ((batch, seats),) = rounds.deals
        views = batch.views(seats)
        assert Counter(views.hand_size.tolist()) == Counter(rounds.rules.hand_sizes * rounds.row.small)
        assert np.ptp(np.bincount((seats - views.dealer) % 4)) <= 1


@every_suite
def test_the_built_in_agents_figures_lie_on_the_scale(suite):
    figures = built_in_ratings(suite.name)
    assert list(figures) == ["random", "greedy", "heuristic", "search", "neural", "champion"]
    for agent, expected in (("random", 0), ("neural", 100)):
        score, (low, high) = figures[agent]["score"]
        assert abs(score - expected) < 1.5 and high - low <= 2
        assert list(figures[agent]["rows"]) == [row.name for row in suite.rows]


@pytest.mark.slow
def test_full_gives_the_figure_that_is_printed_for_a_built_in_agent():
    rating = rate("greedy", size="full")
    score, interval = built_in_ratings("oh_hell")["greedy"]["score"]
    assert (rating.score, *rating.score_interval) == pytest.approx((score, *interval), abs=0.1)


@pytest.fixture(scope="module")
def tiny():
    """A suite with a row of each kind, which takes a second."""
    rows = [suites.SUITES[1].rows[place]._replace(small=1, samples=8) for place in (1, 7)]
    rows.append(suites.SUITES[1].rows[5]._replace(small=6, samples=8))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(suites, "SUITES", (suites.Suite("oh_hell", 1, tuple(rows)),))
        yield rows


def shaky(view):
    shaky.asked += 1
    assert shaky.asked != shaky.fails_at
    return None if shaky.asked % 9 == 0 else view.legal_moves[-1]


@pytest.fixture(scope="module")
def published(tiny, tmp_path_factory):
    folder, starts, shaky.asked, shaky.fails_at = tmp_path_factory.mktemp("rating") / "paid", [], 0, 100
    with pytest.raises(AssertionError):
        rate(shaky, record=folder, seed=5)
    rating = rate(shaky, record=folder, on_start=lambda *numbers: starts.append(numbers))
    assert (rating.seed, rating.reused, rating.decisions) == (5, 99, shaky.asked - 1)
    assert starts[0][0] == 44 and rating.decisions <= starts[0][1]
    return folder, rating


def test_the_score_is_the_mean_of_the_rows_adjusted_margins_on_their_scales(tiny, published):
    rating = published[1]
    scores = [100 * (rating.rows[row.name].adjusted_margin - row.scale[0]) / np.ptp(row.scale) for row in tiny]
    assert rating.score == pytest.approx(np.mean(scores))
    assert rating.score_interval[0] < rating.score < rating.score_interval[1]
    summary = json.loads((published[0] / "rating.json").read_text())
    assert summary == rating.to_dict() and summary["illegal_moves"] > 0
    assert (summary["suite"], summary["suite_version"], summary["package_version"]) == ("oh_hell", 1, oh.__version__)


def test_a_published_score_is_checked_without_the_agent(published, tmp_path):
    shutil.copytree(published[0], tmp_path / "copy", ignore=shutil.ignore_patterns("*.decisions"))
    checked = check_rating(tmp_path / "copy")
    assert (checked.agent, checked.score, checked.score_interval) == (
        "shaky",
        published[1].score,
        published[1].score_interval,
    )
    for name, row in published[1].rows.items():
        assert checked.rows[name].illegal_moves == row.illegal_moves > 0


def with_another_move(path, *, is_the_agents):
    """Changes one choice in the last round, and plays that round out, so that the record itself is sound."""
    *others, last = oh.read_records(path)
    game, is_changed = oh.Game(last.game.rules, deals=last.game.deals), False
    for seat, move in last.game.history:
        is_due = not is_changed and (last.players[seat] == "shaky") == is_the_agents and len(game.legal_moves()) > 1
        if is_due or move not in game.legal_moves():
            move, is_changed = next(each for each in game.legal_moves() if each != move), True
        game.step(move)
    oh.write_records(path, [*others, oh.Record(game, last.players)], overwrite=True)


def with_figure(path, **figures):
    path.write_text(json.dumps(json.loads(path.read_text()) | figures))


def with_row_figure(path, **figures):
    rows = json.loads(path.read_text())["rows"]
    with_figure(path, rows=rows | {"pairs": rows["pairs"] | figures})


FORGERIES = {
    "its move": lambda folder: with_another_move(folder / "heuristic.jsonl", is_the_agents=True),
    "an opponent's move": lambda folder: with_another_move(folder / "pairs.jsonl", is_the_agents=False),
    "a round less": lambda folder: oh.write_records(
        folder / "pairs.jsonl", list(oh.read_records(folder / "pairs.jsonl"))[:-1], overwrite=True
    ),
    "a round more": lambda folder: oh.write_records(
        folder / "pairs.jsonl", list(oh.read_records(folder / "pairs.jsonl")) * 2, overwrite=True
    ),
    "the score": lambda folder: with_figure(folder / "rating.json", score=99.0),
    "the seed": lambda folder: with_figure(folder / "rating.json", seed=6),
    "the moves' hash": lambda folder: with_figure(folder / "rating.json", moves_digest="0"),
    "the rows": lambda folder: with_figure(folder / "rating.json", rows=[]),
    "a row less": lambda folder: with_figure(folder / "rating.json", rows={}),
    "no agent": lambda folder: with_figure(folder / "rating.json", agent=None),
    "the illegal moves": lambda folder: with_figure(folder / "rating.json", illegal_moves=0),
    "a row's score": lambda folder: with_row_figure(folder / "rating.json", score=99.0),
    "a row's interval": lambda folder: with_row_figure(folder / "rating.json", score_interval=[98.0, 99.0]),
    "a row's margin": lambda folder: with_row_figure(folder / "rating.json", adjusted_margin=99.0),
    "a row's opponent": lambda folder: with_row_figure(folder / "rating.json", against="champion"),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_change_fails_the_check(published, tmp_path, forgery):
    FORGERIES[forgery](shutil.copytree(published[0], tmp_path / "copy"))
    with pytest.raises(ValueError, match=r"is not as the suite|has more than|does not give the"):
        check_rating(tmp_path / "copy")


def test_another_rating_is_refused_the_folder(published):
    before = {path: path.read_bytes() for path in published[0].iterdir()}
    for changes, cause in (
        ({"agent": "greedy"}, "agent was"),
        ({"size": "full"}, "size was"),
        ({"seed": 6}, "seed was"),
    ):
        with pytest.raises(ValueError, match=cause):
            rate(**{"agent": shaky, "record": published[0]} | changes)
    assert {path: path.read_bytes() for path in published[0].iterdir()} == before


def test_the_command(tiny, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("ohhell_cli.commands.rate.built_in_ratings", lambda suite: built_in_ratings("family"))
    assert main(["rate", "greedy", "--record", str(tmp_path), "--json"]) == 0
    printed = capsys.readouterr()
    assert "decisions at most" in printed.err and json.loads(printed.out)["seed"] == suites.SUITE_SEED
    assert main(["rate", "--check", str(tmp_path)]) == 0
    table = capsys.readouterr().out
    assert f"{json.loads(printed.out)['score']:.1f} ±" in table and "champion" in table and "bear this out" in table
    assert (
        main(["rate", "greedy", "--check", str(tmp_path)])
        == main(["rate"])
        == main(["rate", "greedy", "--suite=x"])
        == 2
    )
