"""Plays one of our agents against three of OpenSpiel's ISMCTS bots, in `per_trick` points.

    python benchmarks/ismcts.py --agent neural --deals 100 --processes 2

The bots search OpenSpiel's own `oh_hell`, on deals that our sampler draws from their view. Each deal is one round of
the 10-1-10 schedule, played from every seat.
"""

import json
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pyspiel
import tyro
from open_spiel.python.algorithms import ismcts, mcts

import ohhell_env as oh
from ohhell_baselines.arena.statistics import Ratio

RULES = oh.make_rules("oh_hell", scoring="per_trick", episode="round")
SEATS = RULES.num_players
THEIR_GAME = pyspiel.load_game("oh_hell", {"players": SEATS})
THEIR_MOVES = [rank + suit for rank in "23456789TJQKA" for suit in "CDSH"] + [f"bid {bid}" for bid in range(11)]
THEIR_IDS = {move: action for action, move in enumerate(THEIR_MOVES)}
THEIR_CARDS = np.array([THEIR_IDS[card] for card in RULES.moves[:52]])

Bot = Callable[[oh.Game], str]


def their_states(view: oh.TrickView, batch: oh.Batch) -> Iterator[pyspiel.State]:
    """Games that fit a view, in OpenSpiel, where card i goes to seat i % 4."""
    dealt = batch.hands()
    for seat, move in view.history[SEATS:]:
        dealt[:, seat, RULES.moves.index(move)] = True
    hands = THEIR_CARDS[np.nonzero(dealt)[2]].reshape(batch.num_games, SEATS, view.hand_size)
    before = f"{view.hand_size}\n{view.dealer}\n"
    after = "".join(f"\n{THEIR_IDS[move]}" for move in (view.turned, *(move for _, move in view.history)))
    for cards in hands.transpose(0, 2, 1).reshape(batch.num_games, -1).tolist():
        yield THEIR_GAME.deserialize_state(before + "\n".join(map(str, cards)) + after + "\n")


def their_state(game: oh.Game) -> pyspiel.State:
    return next(their_states(game.view(0), oh.Batch.from_games([game])))


class RandomRollout(mcts.RandomRolloutEvaluator):
    """The Python bot's evaluator, with its one rollout played in C++."""

    def __init__(self, seed: int) -> None:
        self._bots = [pyspiel.make_uniform_random_bot(seat, seed * SEATS + seat) for seat in range(SEATS)]

    def evaluate(self, state: pyspiel.State) -> list[float]:
        return pyspiel.evaluate_bots(state.clone(), self._bots, 0)


def fair_bot(seed: int, simulations: int, exploration: float) -> Bot:
    """The Python bot, since the C++ one cannot be given a sampler from Python."""
    generator = np.random.RandomState(seed)
    bot = ismcts.ISMCTSBot(THEIR_GAME, RandomRollout(seed), exploration, simulations, random_state=generator)

    def move(game: oh.Game) -> str:
        view = game.view(game.current_player)
        samples = their_states(view, oh.Batch.from_views([view], simulations + 1, generator.randint(2**31)))
        bot.set_resampler(lambda *_: next(samples))
        return THEIR_MOVES[bot.step(next(samples))]

    return move


def peeking_bot(seed: int, simulations: int, exploration: float) -> Bot:
    policy = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.ISMCTSBot(seed, evaluator, exploration, simulations, final_policy_type=policy)
    return lambda game: THEIR_MOVES[bot.step(their_state(game))]


def play_deal(slot: int, name: str, make_bot: Callable[[int], Bot], seed: int) -> tuple[float, float]:
    """The agent's margin, summed over the four seats, and the processor time."""
    agent, bot, total, start = oh.load_agent(name, RULES, seed), make_bot(slot), 0.0, time.process_time()
    searched: dict[oh.View, str] = {}  # the seatings share their searches, which saves time and cancels luck
    for seat in range(SEATS):
        game = oh.Game(RULES, seed=seed, slot=slot)
        state = their_state(game)
        while not game.is_over:
            view = game.view(game.current_player)
            if len(view.legal_moves) == 1:
                move = view.legal_moves[0]
            elif view.seat == seat:
                move = game.move_name(agent.choose(view))
            else:
                move = searched[view] = searched.get(view) or bot(game)
            game.step(move)
            state.apply_action(THEIR_IDS[move])
        if state.returns() != game.scores:
            raise RuntimeError(f"the engines disagree on deal {slot}: {state.returns()} and {game.scores}")
        total += RULES.margins(game.scores)[seat]
    return total, time.process_time() - start


def summary_of(totals: np.ndarray) -> dict[str, object]:
    margins = Ratio()
    margins.add(totals, np.full(len(totals), float(SEATS)))
    margin, interval = margins.estimate((-20, 20))  # a round pays from 0 to 20 points
    return {"rounds": margins.count, "margin": margin, "margin_interval": interval}


def main(
    agent: str = "neural",
    deals: int = 100,
    simulations: int = 1000,
    exploration: float = 8.0,
    peek: bool = False,
    seed: int = 0,
    processes: int = 1,
) -> None:
    """Prints the agent's margin a round, with a 95% interval over deals, and the same for each hand size.

    Args:
        exploration: The bot's UCT constant, in points.
        peek: Keep OpenSpiel's sampler, which shuffles only the cards that the opponents really hold.
    """
    make_bot = partial(peeking_bot if peek else fair_bot, simulations=simulations, exploration=exploration)
    play = partial(play_deal, name=agent, make_bot=make_bot, seed=seed)
    with ProcessPoolExecutor(processes) as pool:
        totals, seconds = np.array(list(pool.map(play, range(deals)))).T
    sizes = np.array([oh.Game(RULES, seed=seed, slot=slot).view(0).hand_size for slot in range(deals)])
    by_size = {size: summary_of(totals[sizes == size]) for size in sorted(set(sizes.tolist()))}
    summary = summary_of(totals) | {"margin_by_hand_size": by_size, "processor_seconds": seconds.sum()}
    print(json.dumps({"agent": agent, **summary}))


if __name__ == "__main__":
    tyro.cli(main)
