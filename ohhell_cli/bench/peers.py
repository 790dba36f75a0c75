"""Other environments' loops, each on its fastest path, with four players and ten cards."""

import contextlib
import random
import sys
from typing import Any

import pettingzoo

from ohhell_cli.bench.ours import aec_loop
from ohhell_cli.bench.timing import Loop
from ohhell_env.plumbing.checks import import_extra

_DECISIONS = 4 + 4 * 10  # in a round


def _oh_hell() -> Any:
    return import_extra("pyspiel", "peers").load_game("oh_hell", {"players": 4, "num_tricks_fixed": 10})


def open_spiel_core() -> Loop:
    """Even the deals are drawn beforehand: only applying them is timed."""
    game, generator = _oh_hell(), random.Random(0)
    observations = import_extra("open_spiel.python.observation", "peers")
    buffer = observations.make_observation(game, observations.INFO_STATE_OBS_TYPE)  # its only tensor
    rounds = []
    for _ in range(50):
        state, deal, moves = game.new_initial_state(), list[int](), []
        while not state.is_terminal():
            action = generator.choice(state.legal_actions())
            if state.is_chance_node():
                deal.append(action)
            else:
                moves.append((state.current_player(), action))
            state.apply_action(action)
        rounds.append((deal, moves))

    def run() -> int:
        for deal, moves in rounds:
            state = game.new_initial_state()
            for card in deal:
                state.apply_action(card)
            for player, action in moves:
                buffer.set_from(state, player)
                state.legal_actions()
                state.apply_action(action)
        return len(rounds) * _DECISIONS

    return Loop("OpenSpiel's core loop", run, features=buffer.tensor.size)


def open_spiel_environment() -> Loop:
    game = _oh_hell()
    env = import_extra("open_spiel.python.rl_environment", "peers").Environment(game)

    def run() -> int:
        step = env.reset()
        while not step.last():
            step = env.step(step.observations["legal_actions"][step.observations["current_player"]][:1])
        return _DECISIONS

    return Loop("OpenSpiel's rl_environment", run, features=game.information_state_tensor_size())


def open_spiel_rollouts() -> Loop:
    """A search of one simulation is the way to its C++ rollouts from Python. They are not charged for dealing."""
    pyspiel, game, rollouts = import_extra("pyspiel", "peers"), _oh_hell(), 500
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 0)
    bot = pyspiel.MCTSBot(game, evaluator, 2, max_simulations=1, max_memory_mb=100, solve=False, seed=0, verbose=False)
    dealt, generator = game.new_initial_state(), random.Random(0)
    while dealt.is_chance_node():
        dealt.apply_action(generator.choice(dealt.legal_actions()))

    def run() -> int:
        bot.mcts_search(dealt)
        return rollouts * _DECISIONS

    return Loop("OpenSpiel's C++ rollouts", run)


def texas_holdem() -> Loop:
    with contextlib.redirect_stdout(sys.stderr):  # pygame greets on standard output
        for module in ("rlcard", "pygame"):
            import_extra(module, "peers")
    return aec_loop("PettingZoo's texas_holdem", pettingzoo.make("aec", "classic/texas_holdem-v4", num_players=4), 50)
