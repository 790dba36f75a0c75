"""Other environments' loops, each on its fastest path, with four players and ten cards."""

import contextlib
import random
import sys
from typing import Any

import pettingzoo

from ohhell_cli.bench.ours import aec_loop
from ohhell_cli.bench.timing import Loop
from ohhell_env.plumbing.checks import import_extra

DECISIONS = 4 + 4 * 10  # in a round


def _oh_hell() -> Any:
    return import_extra("pyspiel", "peers").load_game("oh_hell", {"players": 4, "num_tricks_fixed": 10})


def _dealt(game: Any, generator: random.Random) -> Any:
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(generator.choice(state.legal_actions()))
    return state


def _recorded() -> tuple[Any, Any, list[tuple[list[int], list[tuple[int, int]]]]]:
    """The game, a buffer for its only tensor, and random rounds as a deal and each (player, action)."""
    game, generator, rounds = _oh_hell(), random.Random(0), []
    for _ in range(50):
        state = _dealt(game, generator)
        deal, moves = state.history(), []
        while not state.is_terminal():
            moves.append((state.current_player(), generator.choice(state.legal_actions())))
            state.apply_action(moves[-1][1])
        rounds.append((deal, moves))
    observations = import_extra("open_spiel.python.observation", "peers")
    return game, observations.make_observation(game, observations.INFO_STATE_OBS_TYPE), rounds


def open_spiel_core() -> Loop:
    """Even the deals are drawn beforehand: only applying them is timed."""
    game, buffer, rounds = _recorded()

    def run() -> int:
        for deal, moves in rounds:
            state = game.new_initial_state()
            for card in deal:
                state.apply_action(card)
            for player, action in moves:
                buffer.set_from(state, player)
                state.legal_actions()
                state.apply_action(action)
        return len(rounds) * DECISIONS

    return Loop("OpenSpiel's core loop", run, features=buffer.tensor.size)


def open_spiel_environment() -> Loop:
    game = _oh_hell()
    env = import_extra("open_spiel.python.rl_environment", "peers").Environment(game)

    def run() -> int:
        step = env.reset()
        while not step.last():
            step = env.step(step.observations["legal_actions"][step.observations["current_player"]][:1])
        return DECISIONS

    return Loop("OpenSpiel's rl_environment, all four seats", run, features=4 * game.information_state_tensor_size())


def open_spiel_movers_loop() -> Loop:
    """What our PettingZoo loop does: it deals, gives the mover a fresh observation and a mask, and takes rewards."""
    game, buffer, rounds = _recorded()

    def run() -> int:
        for deal, moves in rounds:
            state = game.new_initial_state()
            for card in deal:
                state.apply_action(card)
            for _, action in moves:
                buffer.set_from(state, state.current_player())
                buffer.tensor.copy()
                state.legal_actions_mask()
                state.apply_action(action)
            state.returns()
        return len(rounds) * DECISIONS

    return Loop("OpenSpiel, fresh arrays for the mover", run, features=buffer.tensor.size)


def their_deal() -> Any:
    return _dealt(_oh_hell(), random.Random(0))


def rollout_bot(rollouts: int) -> Any:
    """A search of one simulation is the way to its C++ rollouts from Python."""
    pyspiel = import_extra("pyspiel", "peers")
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 0)
    return pyspiel.MCTSBot(
        _oh_hell(), evaluator, 2, max_simulations=1, max_memory_mb=100, solve=False, seed=0, verbose=False
    )


def open_spiel_rollouts() -> Loop:
    """From a round that is dealt already, as ours are."""
    rollouts = 500
    bot, dealt = rollout_bot(rollouts), their_deal()

    def run() -> int:
        bot.mcts_search(dealt)
        return rollouts * DECISIONS

    return Loop("OpenSpiel's C++ rollouts", run)


def texas_holdem() -> Loop:
    with contextlib.redirect_stdout(sys.stderr):  # pygame greets on standard output
        for module in ("rlcard", "pygame"):
            import_extra(module, "peers")
    return aec_loop("PettingZoo's texas_holdem", pettingzoo.make("aec", "classic/texas_holdem-v4", num_players=4), 50)
