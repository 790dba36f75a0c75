"""A result says what played, and counts each match once. An agent is never given the seed of the deals."""

import csv
import io
import json
import sys

import pytest

import ohhell_env as oh
from ohhell_baselines import compare, evaluate, tournament
from ohhell_cli import main

SHORT = oh.make_rules(hand_sizes=[3, 2])
HOUSE = ["--rule", "hook=false", "--rule", "hand_sizes=2", "--matches", "2"]
TINY = ["--rule=num_players=2", "--rule=num_suits=2", "--rule=ranks_per_suit=3", "--rule=hand_sizes=1"]


@pytest.mark.filterwarnings("ignore:.*not trained with")
@pytest.mark.parametrize(
    ("command", "rule"),
    [
        (["evaluate", "champion", *HOUSE], "hook=false"),
        (["compare", "greedy", "champion", *HOUSE], "hook=false"),
        (["tournament", "greedy", "champion", *HOUSE], "hook=false"),
        (["exploit", "champion", *TINY], "num_suits=2"),
    ],
)
def test_every_command_names_the_house_rules_and_the_networks(command, rule, capsys):
    assert main(command) == 0
    printed = capsys.readouterr().out
    assert rule in printed
    assert "The network of champion: champion_tricks\n" in printed
    assert main([*command, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    result = printed.get("b") or printed.get("results", [printed])[0]
    name, value = rule.split("=")
    assert (result["house_rules"][name], result["networks"]) == (json.loads(value), {"champion": "champion_tricks"})


def test_a_spreadsheet_names_them_too(tmp_path):
    assert main(["tournament", "champion", "greedy", *HOUSE, "--csv", str(tmp_path / "t.csv")]) == 0
    row = next(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert (row["game"], row["agent_network"]) == ("oh_hell (hand_sizes=[2], hook=false)", "champion_tricks")


def test_the_house_rules_are_those_that_were_chosen_and_not_those_that_follow():
    rules = oh.make_rules("pocha", num_players=3, max_hand=2, bidding="hidden", must_head=True)
    for game in (rules, rules.to_dict()):
        result = evaluate("greedy", "random", game, matches=1)
        assert result.house_rules == {"num_players": 3, "max_hand": 2, "bidding": "hidden"}


def test_the_network_behind_each_name_is_told(sample_weights):
    against = ["neural", "variation:of=greedy,bids=neural", oh.load_agent(sample_weights)]
    assert evaluate("champion", against, SHORT, matches=1).networks == {
        "champion": "champion_oh_hell",
        "neural": "oh_hell",
        against[1]: "oh_hell",
        str(sample_weights): str(sample_weights),
    }


class Spy:
    seeds = ()

    def __init__(self, seed):
        Spy.seeds += (seed,)

    def choose(self, view):
        return view.legal_moves[0]


def in_the_terminal(seed):
    main(["play", "--opponents", "ohhell_env:Spy", "--hint", "ohhell_env:Spy", "--seed", str(seed)])


def in_the_browser(seed):
    from ohhell_cli.table.match import Match
    from ohhell_cli.table.roster import Roster

    class Nowhere:
        def write(self, saved):
            pass

    roster = Roster(["ohhell_env:Spy"], SHORT)
    Match.start(SHORT, ["ohhell_env:Spy"] * 4, seed, 0, Nowhere(), roster)


@pytest.mark.parametrize(
    "play",
    [
        lambda seed: evaluate(Spy, Spy, SHORT, matches=1, seed=seed),
        lambda seed: compare("greedy", Spy, "greedy", SHORT, matches=1, seed=seed),
        lambda seed: tournament(["greedy", Spy], SHORT, matches=1, seed=seed),
        in_the_terminal,
        in_the_browser,
    ],
)
def test_an_agents_seed_tells_nothing_of_the_deals(play, monkeypatch):
    monkeypatch.setattr(oh, "Spy", Spy, raising=False)
    monkeypatch.setattr(Spy, "seeds", ())
    monkeypatch.setattr(sys, "stdin", io.StringIO(""))
    play(seed := 0x1234_5678_9ABC_DEF0)
    assert Spy.seeds
    assert all((each ^ seed).bit_count() > 12 for each in Spy.seeds)


def lowest_move(view):
    return view.legal_moves[0]


def twin_of(agent):
    """The same moves from another object, so that the arena plays every seat."""
    loaded = oh.load_agent(agent, SHORT)
    return lambda view: loaded.choose(view)


@pytest.mark.parametrize("matches", [3, 45])
@pytest.mark.parametrize("agent", ["greedy", "champion", lowest_move])
def test_self_play_is_played_and_recorded_once_and_scored_from_every_seat(agent, matches, tmp_path):
    result = evaluate(agent, agent, SHORT, matches=matches, record=tmp_path / "self.jsonl")
    histories = [tuple(record.game.history) for record in oh.read_records(tmp_path / "self.jsonl")]
    assert len(histories) == len(set(histories)) == matches
    assert (result.is_self_play, result.rounds, result.deals) == (True, 2 * matches, 2 * matches)
    assert (result.margin_interval, result.wins_interval) == ((0, 0), (0.25, 0.25))
    slow = evaluate(agent, twin_of(agent), SHORT, matches=matches)
    assert (slow.is_self_play, slow.rounds) == (False, 8 * matches)
    for name in ("margin", "points", "points_interval", "bids_made", "bids_made_interval", "wins"):
        assert getattr(result, name) == pytest.approx(getattr(slow, name)), name
    for position, (mean, interval) in slow.margin_by_position.items():
        assert result.margin_by_position[position] == (pytest.approx(mean), pytest.approx(interval))


def test_self_play_is_known_under_any_name_and_is_printed(capsys):
    assert evaluate(oh.load_agent("neural"), ["neural"] * 3, SHORT, matches=2).is_self_play
    assert main(["evaluate", "greedy", "--against", "greedy", "--matches", "2"]) == 0
    assert "each played once and scored from every seat" in capsys.readouterr().out


def test_an_agent_that_draws_at_random_still_plays_from_every_seat(tmp_path):
    result = evaluate("random", "random", SHORT, matches=12, record=tmp_path / "random.jsonl")
    assert (result.is_self_play, len(list(oh.read_records(tmp_path / "random.jsonl")))) == (False, 48)
