"""`collect` gives what recording the same matches would."""

import numpy as np
import pytest

import ohhell_env as oh
from ohhell_baselines import collect
from ohhell_cli import main
from ohhell_env.records import arrays
from own_ideas import counted, made_bids

SEATED = ["heuristic", "greedy", "neural", "greedy"]
OUTPUTS = {"encoding": "relative", "features": counted, "reward": made_bids}


def by_hand(rules, slot):
    game, agents = oh.Game(rules, seed=7, slot=slot), [oh.load_agent(name, rules) for name in SEATED]
    while not game.is_over:
        game.step(agents[game.current_player].choose(game.view(game.current_player)))
    return oh.Record(game, SEATED)


def test_it_equals_the_arrays_of_the_same_matches_played_by_hand(monkeypatch):
    monkeypatch.setattr("ohhell_baselines.collecting._ROUNDS_AT_ONCE", 4)
    monkeypatch.setattr("ohhell_env.records.arrays._ROWS_AT_ONCE", 40)
    rules = oh.make_rules("pocha", hand_sizes=[3, 1])
    data = collect(SEATED, rules, matches=5, seed=7, **OUTPUTS).to_dict()
    expected = [oh.records_to_arrays([by_hand(rules, slot)], **OUTPUTS) for slot in range(5)]
    for name, array in data.items():
        parts = [each.match + slot if name == "match" else getattr(each, name) for slot, each in enumerate(expected)]
        assert np.array_equal(array, np.concatenate(parts)), name


def test_a_pool_is_drawn_for_each_seat_of_each_match():
    data = collect({"random": 1, "greedy": 3}, matches=200, hand_sizes=[2])
    for seat in range(4):
        assert (data.player[data.terminated & (data.seat == seat)] == "greedy").mean() == pytest.approx(0.75, abs=0.1)
    with pytest.raises(ValueError, match="one for each of the 4 seats, not 2"):
        collect(["random", "greedy"])


def test_the_command_saves_the_arrays_without_a_pickle_and_keeps_a_file_that_exists(tmp_path, capsys):
    words = ["collect", "greedy", "--matches", "3", "--rule", "teams=2", "--out", str(tmp_path / "moves")]
    assert main(words) == 0
    with np.load(tmp_path / "moves", allow_pickle=False) as saved:
        expected = collect("greedy", matches=3, teams=2).to_dict()
        assert all(np.array_equal(saved[name], array) for name, array in expected.items())
    assert main(words) == main(words[:-2]) == 2
    assert ["already exists" in line or "--out" in line for line in capsys.readouterr().err.splitlines()] == [True] * 2


def test_the_command_writes_as_it_goes_what_collect_gives(tmp_path, monkeypatch):
    monkeypatch.setattr("ohhell_baselines.collecting._ROUNDS_AT_ONCE", 6)
    monkeypatch.setattr("ohhell_env.records.arrays._ROWS_AT_ONCE", 20)
    expected = collect({"random": 8, "heuristic": 1}, hand_sizes=[2, 1], matches=10)
    sizes, build = [], arrays.arrays_of
    monkeypatch.setattr(
        arrays, "arrays_of", lambda groups, *rest: sizes.append(len(groups[0].players)) or build(groups, *rest)
    )
    (leftover := tmp_path / ".moves.npz.0123abcd.partial").touch()
    words = ["random", "heuristic", "--weights", "8", "1", "--rule=hand_sizes=2,1", "--matches=10"]
    assert main(["collect", *words, f"--out={tmp_path / 'moves.npz'}"]) == 0
    with np.load(tmp_path / "moves.npz") as saved:
        assert {name: saved[name].dtype for name in saved} == {
            name: each.dtype for name, each in expected.to_dict().items()
        }
        np.testing.assert_equal(dict(saved), expected.to_dict())
    assert (sizes, leftover.exists(), len(list(tmp_path.iterdir()))) == ([1] * 10, False, 1)
