"""One game at a time, ours and OpenSpiel's: four players and ten cards, with the same work on both sides.

The positions are those of one round of random play: before the bids, and after each trick.
"""

import random
from collections.abc import Callable
from typing import Any

import ohhell_env as oh
from ohhell_cli.bench.peers import DECISIONS, rollout_bot, their_deal
from ohhell_cli.bench.timing import Loop
from ohhell_env.plumbing.checks import import_extra

_RULES = oh.make_rules("oh_hell", hand_sizes=[10])
_REPEATS = 50


def _positions(game: Any, method: str) -> list[Any]:
    """`method` makes a move in the dealt `game`."""
    chance, positions = random.Random(0), []
    for turn in range(DECISIONS):
        positions += [game.clone()] * (turn % 4 == 0)
        getattr(game, method)(chance.choice(game.legal_actions()))
    return positions


def _each(label: str, positions: list[Any], call: Callable[[Any], object]) -> Loop:
    repeated = positions * _REPEATS

    def run() -> int:
        for position in repeated:
            call(position)
        return len(repeated)

    return Loop(label, run, "calls")


def _stepping(label: str, dealt: Any, method: str) -> Loop:
    """A copy of a dealt round, played to its end by the last legal move."""

    def run() -> int:
        for _ in range(_REPEATS):
            game = dealt.clone()
            step, legal_actions = getattr(game, method), game.legal_actions
            for _ in range(DECISIONS):
                step(legal_actions()[-1])
        return _REPEATS * DECISIONS

    return Loop(label, run)


def ours() -> dict[str, Loop]:
    games = _positions(oh.Game(_RULES, seed=0), "step")
    return {
        "clone": _each("Game.clone", games, lambda game: game.clone()),
        "step": _stepping("Game.legal_actions and step", games[0], "step"),
        "resample": _each("Game.resample", games, lambda game: game.resample(0, 1)),
        "key": _each("Game.information_key", games, lambda game: game.information_key(0)),
        "play_out": _each("Game.play_out at random", games[:1], lambda game: game.play_out("random", 1)),
    }


def theirs() -> dict[str, Loop]:
    states, pyspiel = _positions(their_deal(), "apply_action"), import_extra("pyspiel", "peers")
    sampler, bot = pyspiel.UniformProbabilitySampler(0, 0.0, 1.0), rollout_bot(1)
    return {
        "open_spiel_clone": _each("OpenSpiel's clone", states, lambda state: state.clone()),
        "open_spiel_step": _stepping("OpenSpiel's legal_actions and apply_action", states[0], "apply_action"),
        "open_spiel_resample": _each(
            "OpenSpiel's resample_from_infostate", states, lambda state: state.resample_from_infostate(0, sampler)
        ),
        "open_spiel_key": _each(
            "OpenSpiel's information_state_string", states, lambda state: state.information_state_string(0)
        ),
        "open_spiel_play_out": _each("OpenSpiel's C++ rollout, one a call", states[:1], bot.mcts_search),
    }
