"""`ohhell play`, through standard input."""

import io
import os
import re
import subprocess
import sys

import pytest

import ohhell_env as oh
from ohhell_cli import main
from ohhell_env.core.rules import deck_of

AGENTS = ["--opponents", "heuristic", "--hint", "heuristic"]


def first_move(view):
    return view.legal_moves[0]


def play(monkeypatch, capsys, typed, *flags):
    monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
    status = main(["play", "--seed", "1", *flags])
    printed = capsys.readouterr()
    return status, printed.out, printed.err


@pytest.mark.parametrize(
    ("preset", "options"),
    [
        ("oh_hell_short", {}),
        ("oh_hell", {"hand_sizes": [1, 2, 1], "forehead": True, "bidding": "hidden"}),
        ("pocha", {"hand_sizes": [1, 10]}),
        ("wizard", {"hand_sizes": [1, 2] * 4, "ranks_per_suit": 1, "scoring": "10 + bid if off == 0 else -off ** 2"}),
        ("cinquillo", {"num_players": 2}),
        ("fan_tan", {"num_players": 7, "num_rounds": 2}),
    ],
)
def test_a_whole_match_with_mistakes_shows_no_hidden_card(monkeypatch, capsys, preset, options):
    game, seat = oh.Game(preset, seed=1, **options), 1
    deck = set(deck_of(game.rules).names)
    # The cards that the player has the right to see between one move of theirs and the next.
    typed, allowed = [], [set()]
    while not game.is_over:
        view = game.view(seat)
        seen = {move for _, move in view.history}.union(*view.known_hands, [getattr(view, "turned", None)])
        allowed[-1] |= seen
        move = first_move(game.view(game.current_player))
        if game.current_player == seat:
            typed += ["nonsense", "hint", f" {move.split()[-1].lower()} "]
            allowed += [seen, seen, set(seen)]
        allowed[-1].add(move)
        game.step(move)

    monkeypatch.setattr(oh, "first_move", first_move, raising=False)
    flags = ["--game", preset, "--seat", str(seat), "--opponents", "ohhell_env:first_move", "--hint", "heuristic"]
    flags += [part for name, value in options.items() for part in ("--rule", f"{name}={value}")]
    status, printed, _ = play(monkeypatch, capsys, typed, *flags)

    assert status == 0
    for screen, cards in zip(printed.split("Your move: "), allowed, strict=True):
        assert set(re.findall(r"\w+", screen)) & deck <= cards, screen
    assert printed.count("is not a move of this game") == printed.count("Hint: ") == len(typed) // 3
    points = [[int(each) for each in line.split(", ")] for line in re.findall("Points by seat: (.*)", printed)]
    assert points == [result.points for result in game.sheet]
    assert printed.endswith(f", with {max(game.scores)}.\n")
    tricks = sum(getattr(result, "hand_size", 0) for result in game.sheet)
    assert printed.count("Last trick: ") == tricks


def test_mistakes_are_explained_and_asked_again(monkeypatch, capsys):
    typed = ["", "AD", "3", "BID 1", "1", "KS", "6d", "", "QUIT", "never read"]
    flags = ["--rule", "num_players=3", "--rule", "hand_sizes=2,3", *AGENTS]
    status, printed, _ = play(monkeypatch, capsys, typed, *flags)
    answers = [screen.strip().splitlines()[0] for screen in printed.split("Your move: ")[1:]]
    assert status == 0
    assert answers[0].startswith("Type a card, a bid")
    assert answers[1].startswith("You cannot play AD: no card is played until all have bid")
    assert answers[2].startswith("You cannot play bid 3: a bid cannot be above the hand size")
    assert answers[4].startswith("You cannot play bid 1: the bidding is over")
    assert answers[5] == "You cannot play KS: that card is not in the hand. Legal moves: 6D, AD"
    assert answers[8].startswith("You left in round 2.")


def test_input_that_ends_early_on_an_ascii_console():
    result = subprocess.run(
        [sys.executable, "-m", "ohhell_cli", "play", "--seed", "1", "--opponents", "random", "--hint", "random"],
        input="A♠\n\x1b[2J\n".encode() + b"\xff\n",
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    assert (result.returncode, b"rror" in result.stderr, b"\x1b" in result.stdout) == (0, False, False)
    assert result.stdout.count(b"is not a move of this game") == 3
    assert result.stdout.splitlines()[-1] == b"You left in round 1. Scores by seat: 0, 0, 0, 0."


def test_each_seat_may_have_its_own_opponent(monkeypatch, capsys):
    flags = ["--seat", "2", "--opponents", "random", "greedy", "heuristic", "--hint", "random"]
    _, printed, _ = play(monkeypatch, capsys, [], *flags)
    assert printed.startswith("You are seat 2, against random (seat 0), greedy (seat 1), heuristic (seat 3).")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--seat", "4"], "seat must be from 0 to 3"),
        (["--opponents", "random", "random"], "one for each of 3 seats, not 2"),
        (["--opponents", "heurstic"], "Did you mean 'heuristic'"),
        (["--opponents", "random", "--hint", "nobody"], "unknown agent 'nobody'"),
    ],
)
def test_a_mistaken_flag_stops_before_the_deal(monkeypatch, capsys, flags, message):
    status, printed, errors = play(monkeypatch, capsys, [], *flags)
    assert (status, printed) == (2, "")
    assert message in errors
