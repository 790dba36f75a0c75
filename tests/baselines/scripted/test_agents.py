"""`greedy` and `heuristic`: what they do in clear positions, and that they are legal, fair and strong."""

import os
import subprocess
import sys

import pytest

import ohhell_env as oh
from ohhell_baselines import evaluate
from positions import HOUSE_RULES, move_of, random_positions, row_view, trick_view

both_agents = pytest.mark.parametrize("name", ["greedy", "heuristic"])

# Spades are trump. Each case has the hands, the moves so far, and the moves that a good player would accept.
BIDS = {
    "bids its sure winners": ("AS KS QS | 2H 3H 4H | 2D 3D 4D | 2C 3C 4C", "", {"bid 3"}),
    "bids nothing on low cards": ("2H 3D 2C | 5H 3H 4H | 2D 5D 4D | 5C 3C 4C", "", {"bid 0"}),
    "bids up when the hook blocks the top trump": ("5H 3H 4H | 2D 5D 4D | 5C 3C 4C | AS 2H 3D", "1 1 0", {"bid 2"}),
    "bids down when the hook blocks a doubtful trick": (
        "5H 3H 4H | 2D 5D 4D | 5C 3C 4C | KC 2H 3D",
        "1 1 0",
        {"bid 0"},
    ),
    "bids a lone ace that it leads": ("AH | 2D | 3D", "", {"bid 1"}),
    "does not bid a lone ace that must be led to": ("2D | AH | 3D", "0", {"bid 0"}),
    "bids a low trump after low bids": ("2D | 3D | 6S | 4D", "0 0", {"bid 1"}),
    "does not bid a low trump after a high bid": ("2D | 3D | 6S | 4D", "0 1", {"bid 0"}),
    "bids a middling lead against one player": ("9H | 2D", "", {"bid 1"}),
    "does not bid a middling lead against six": ("9H | 2D | 3D | 4D | 5D | 6D | 7D", "", {"bid 0"}),
}
PLAYS = {
    "takes the trick that it needs": ("9H 2C 3C | 4H 4C 5C | KH 2H 2D", "1 0 1 9H 4H", {"KH"}),
    "ducks when the top trump will make its bid": ("9H 2C 3C | 4H 4C 5C | KH 2H AS", "1 0 1 9H 4H", {"2H"}),
    "ducks with two cards when the other is sure": ("9H 2C | 4H 4C | AS 2D", "0 0 1 9H 4H", {"2D"}),
    "sheds a king under the ace": ("AH 2C 3C | 4H 4C 5C | KH 2H 3D", "1 0 0 AH 4H", {"KH"}),
    "discards its dangerous card": ("9H 2D 3D | 4H 4C 5C | AD 2C 3C", "1 0 0 9H 4H", {"AD"}),
    "sheds a trump under a higher one": ("9H 2C 3C | KS 4C 5C | QS 2D 3D", "0 1 0 9H KS", {"QS"}),
    "leads low when it wants nothing": ("2H KD AC | 4H 4C 5C | 5H 2D 3D", "0 1 1", {"2H"}),
    "keeps a trump that it needs for the last trick": ("AH 2C | KS 4C | QS 2D", "0 2 1 AH KS", {"2D"}),
    "leaves a trick to a seat whose bid it spoils": (
        "3D 2H 2C 6C | 4D 4C 9H 7C | AD KH 3H 5C",
        "0 0 0 3D 4D AD 5C 6C 7C 9H",
        {"3H"},
    ),
    "takes that trick when the seat needs it": (
        "3D 2H 2C 6C | 4D 4C 9H 7C | AD KH 3H 5C",
        "2 3 0 3D 4D AD 5C 6C 7C 9H",
        {"KH"},
    ),
}


@pytest.mark.parametrize("case", [*BIDS, *PLAYS])
def test_heuristic(case):
    hands, moves, accepted = (BIDS | PLAYS)[case]
    assert move_of("heuristic", trick_view(hands, "2S", moves)) in accepted


def test_heuristic_does_not_lead_a_winner_into_a_known_void():
    for void, safe in ("HD", "DH"):
        hands = f"AH KH AD KD 2C | 3C 4C 5C 6C 5{safe} | 3H 4H 3D 4D 7C"
        view = trick_view(hands, "2S", f"3 2 1 A{void} 3C 3{void} A{safe} 5{safe} 3{safe}")
        assert move_of("heuristic", view) == f"K{safe}"


def test_heuristic_bids_for_the_scoring():
    position = "9S AH 9D 3C | 2H 3H 4H 5H | 2D 3D 4D 5D | 2C 4C 5C 6C", "2S", ""
    bold = move_of("heuristic", trick_view(*position, scoring=oh.Scoring(made=0, made_per_bid_squared=10)))
    timid = move_of("heuristic", trick_view(*position, scoring=oh.Scoring(made=10, made_per_bid=-6)))
    assert bold > timid


def test_heuristic_bids_by_the_table_of_a_formula():
    position = "AS 9S AH 9D | 2H 3H 4H 5H | 2D 3D 4D 5D | 2C 4C 5C 6C", "2S", ""
    for best in (1, 2, 3):
        scoring = f"0 if off else 1000 if bid == {best} else 10"
        assert move_of("heuristic", trick_view(*position, scoring=scoring)) == f"bid {best}"


# Each has the hands, the turned card, the moves so far, and the right move.
WIZARD = {
    "bids its wizards and not its jesters": ("W1 W2 J1 | 2H 3H 4H | 2D 3D 4D", "2S", "", "bid 2"),
    "names its longest suit": ("2C 3C 4C 5C | 2H 3H 4H 5H | 6D 7D 8D AS", "W1", "", "trump D"),
    "names the higher of two suits": ("2C 3C 4C 5C | 2H 3H 4H 5H | 2D 3D KH AH", "W1", "", "trump H"),
    "ducks with a jester": ("2H 2C 3C | 4H 4C 5C | KH J1 3D", "2S", "0 0 0 2H 4H", "J1"),
    "keeps its jester while a card will duck": ("AH 2C 3C | 4H 4C 5C | KH J1 9D", "2S", "1 0 0 AH 4H", "KH"),
    "throws an unwanted wizard under another": ("W1 2C 3C | 4H 4C 5C | W2 2H 3D", "2S", "1 0 0 W1 4H", "W2"),
    "keeps a wizard that it needs from under another": ("W1 2C | 4H 4C | W2 2H", "2S", "1 0 1 W1 4H", "2H"),
    "takes a trick that it needs with a wizard": ("AH 2C | 4H 4C | W2 2H", "2S", "1 0 2 AH 4H", "W2"),
}


@both_agents
@pytest.mark.parametrize("case", WIZARD)
def test_wizard(name, case):
    *position, move = WIZARD[case]
    assert move_of(name, trick_view(*position, "wizard")) == move


def test_heuristic_bids_by_the_foreheads_that_it_sees():
    assert move_of("heuristic", trick_view("5H | 2D | 3C", "2S", "", forehead=True)) == "bid 1"
    assert move_of("heuristic", trick_view("5H | AS | 3C", "2S", "", forehead=True)) == "bid 0"


def test_heuristic_sheds_the_trump_that_pocha_would_force_to_win():
    view = trick_view("7c 7e 4e | 3o 5e 6e | 12o 5b 4b", "4o", "0 1 0 7c 3o", "pocha")
    assert move_of("heuristic", view) == "12o"


@both_agents
def test_rows_are_opened_toward_a_far_card(name):
    assert move_of(name, row_view("5o 6o 5c 12c 1c 5e 2b 3b 10b 11b", "5o 4o")) == "5c"


def test_heuristic_holds_back_a_five_that_only_helps_the_others():
    assert move_of("heuristic", row_view("5o 5c 6e 7e 1b 2b 3b 10b 11b 12b", "5o 5e")) == "6e"


def test_heuristic_blocks_with_a_free_pass_while_the_rival_must_draw():
    position = "5o 5c 1e 2e 1b 2b 3b 10b 11b 12b", "5o 4o"
    assert move_of("heuristic", row_view(*position, free_pass=True)) == "pass"


@both_agents
@pytest.mark.parametrize(("preset", "options"), HOUSE_RULES)
def test_moves_are_legal_and_blind_to_hidden_cards(name, preset, options):
    batch = oh.Batch(preset, 64, seed=0, **options)
    agent, chaos = (oh.load_agent(each, batch.rules, seed=0) for each in (name, "random"))
    batch.reset()
    for step in range(150):
        batch.step((agent if step % 5 else chaos).act(batch.views()))  # an illegal move raises
    for game in random_positions(preset, options):
        seat = game.current_player
        assert agent.choose(game.view(seat)) == agent.choose(game.resample(seat, seed=1).view(seat))


@pytest.mark.parametrize("preset", oh.PRESETS)
@pytest.mark.parametrize(("stronger", "weaker"), [("greedy", "random"), ("heuristic", "greedy")])
def test_each_beats_the_one_before(preset, stronger, weaker):
    matches = 400 if oh.make_rules(preset).family == "rows" else 20
    assert evaluate(stronger, weaker, preset, matches=matches, seed=1000).margin_interval[0] > 0


def test_strength_in_oh_hell():
    assert evaluate("greedy", "greedy", matches=200, seed=1000).bids_made > 0.5
    assert evaluate("heuristic", "greedy", matches=100, seed=1000).margin > 1.5
    assert evaluate("heuristic", "heuristic", matches=100, seed=1000).bids_made > 0.6


def test_fresh_processes_play_the_same_match():
    script = """
import ohhell_env as oh
game = oh.Game("oh_hell", seed=3, hand_sizes=[5, 1, 3])
agents = [oh.load_agent(name, game.rules, seed=4) for name in ("random", "greedy", "heuristic", "search:samples=8")]
while not game.is_over:
    game.step(agents[game.current_player].choose(game.view(game.current_player)))
print(game.history)
"""
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": hash_seed})
        for hash_seed in "12"
    )
    assert b"bid" in first
    assert first == second
