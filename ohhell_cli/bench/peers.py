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


def _recorded_rounds(game: Any, generator: random.Random) -> list[tuple[list[int], list[tuple[int, int]]]]:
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
    return rounds


def open_spiel_core() -> Loop:
    """Even the deals are drawn beforehand: only applying them is timed."""
    game, generator = _oh_hell(), random.Random(0)
    observations = import_extra("open_spiel.python.observation", "peers")
    buffer = observations.make_observation(game, observations.INFO_STATE_OBS_TYPE)  # its only tensor
    rounds = _recorded_rounds(game, generator)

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
    game, generator = _oh_hell(), random.Random(0)
    observations = import_extra("open_spiel.python.observation", "peers")
    buffer = observations.make_observation(game, observations.INFO_STATE_OBS_TYPE)
    rounds = _recorded_rounds(game, generator)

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
    dealt, generator = _oh_hell().new_initial_state(), random.Random(0)
    while dealt.is_chance_node():
        dealt.apply_action(generator.choice(dealt.legal_actions()))
    return dealt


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
