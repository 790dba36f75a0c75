"""Plays one of our agents against three of OpenSpiel's ISMCTS bots, in `per_trick` points.

    python benchmarks/ismcts.py --agent neural --deals 1000 --processes 2

The bot peeks: its sampler shuffles only the cards that its opponents really hold, so it knows which
cards were dealt. Each deal is one round of the 10-1-10 schedule, played from every seat.
"""

import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pyspiel
import tyro

import ohhell_env as oh
from ohhell_baselines.arena.statistics import Ratio

RULES = oh.make_rules("oh_hell", scoring="per_trick", episode="round")
SEATS = RULES.num_players
THEIR_MOVES = [rank + suit for rank in "23456789TJQKA" for suit in "CDSH"] + [f"bid {bid}" for bid in range(11)]
THEIR_IDS = {move: action for action, move in enumerate(THEIR_MOVES)}


def their_state(game: oh.Game) -> pyspiel.State:
    """The same deal in OpenSpiel, where card i goes to seat i % 4."""
    (deal,) = game.deals
    state = pyspiel.load_game("oh_hell", {"players": SEATS}).new_initial_state()
    cards = [card for one_each in zip(*deal["hands"], strict=True) for card in one_each]
    for action in (len(deal["hands"][0]), deal["dealer"], *(THEIR_IDS[card] for card in (*cards, deal["turned"]))):
        state.apply_action(action)
    return state


def margin_on_deal(slot: int, name: str, simulations: int, exploration: float, seed: int) -> float:
    """The agent's margin, summed over the four seats."""
    agent, total = oh.load_agent(name, RULES, seed), 0.0
    evaluator = pyspiel.RandomRolloutEvaluator(1, slot)
    policy = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    bot = pyspiel.ISMCTSBot(slot, evaluator, exploration, simulations, final_policy_type=policy)
    for seat in range(SEATS):
        game = oh.Game(RULES, seed=seed, slot=slot)
        state = their_state(game)
        while not game.is_over:
            legal = game.legal_moves()
            if len(legal) == 1:
                move = legal[0]
            elif game.current_player == seat:
                move = game.move_name(agent.choose(game.view(seat)))
            else:
                move = THEIR_MOVES[bot.step(state)]
            game.step(move)
            state.apply_action(THEIR_IDS[move])
        if state.returns() != game.scores:
            raise RuntimeError(f"the engines disagree on deal {slot}: {state.returns()} and {game.scores}")
        total += game.scores[seat] - (sum(game.scores) - game.scores[seat]) / (SEATS - 1)
    return total


def summary_of(totals: np.ndarray) -> dict[str, object]:
    margins = Ratio()
    margins.add(totals, np.full(len(totals), float(SEATS)))
    margin, interval = margins.estimate()
    return {"rounds": margins.count, "margin": margin, "margin_interval": interval}


def main(
    agent: str = "neural",
    deals: int = 1000,
    simulations: int = 1000,
    exploration: float = 8.0,
    seed: int = 0,
    processes: int = 1,
) -> None:
    """Prints the agent's margin a round, with a 95% interval over deals, and the same for each hand size.

    Args:
        exploration: The bot's UCT constant, in points.
    """
    play = partial(margin_on_deal, name=agent, simulations=simulations, exploration=exploration, seed=seed)
    with ProcessPoolExecutor(processes) as pool:
        totals = np.array(list(pool.map(play, range(deals))))
    sizes = np.array([oh.Game(RULES, seed=seed, slot=slot).view(0).hand_size for slot in range(deals)])
    by_size = {size: summary_of(totals[sizes == size]) for size in sorted(set(sizes.tolist()))}
    print(json.dumps({"agent": agent, **summary_of(totals), "margin_by_hand_size": by_size}))


if __name__ == "__main__":
    tyro.cli(main)
