"""Plays a great many decisions over all presets and random options, and checks what must always hold.

    python benchmarks/soak.py --decisions 100000000

Every few steps, in every game, the cards are conserved and the rewards add up to the scores. One slot of
each batch is also played as a `Game`, whose score sheet must agree, and on which the tests' cross-checks make the other
public calls. Every sample must give back its view. Memory must stay flat. `make soak` runs it with freed memory
overwritten.
"""

import random
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import tyro

import ohhell_env as oh
from ohhell_env.core.rules import deck_of
from ohhell_env.core.view import states_of
from ohhell_env.families.rows.options import stock_size

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from cross_checks import CHECKS

NUM_GAMES = 2048
STEPS_PER_BATCH = 640  # more than a match of Oh Hell
STEPS_BETWEEN_CHECKS = 8
STEPS_BETWEEN_CALLS = 80
SAMPLES_PER_STEP = 6  # of the single game
MOST_GROWTH_MB = 20

TRICK_OPTIONS: dict[str, list[Any]] = {
    "schedule": ["down_up", "up_down", "down", "up", "pocha", "full"],
    "max_hand": [1, 2, 3, 5, 8, 13, 17, 20],
    "num_suits": [1, 2, 3, 4],
    "ranks_per_suit": [2, 5, 9, 10],
    "trump": [["none"], ["S", "H", "none"], ["o", "b", "none"], ["turned", "turned", "none"]],
    "hook_from": [2, 3],
    "target_score": [20, 100],
    "full_deal_trump": ["none", "dealer_card"],
    "bidding": ["in_turn", "hidden", "secret"],
    "hook_leader_only": [True],
    "num_wizards": [0, 2, 3],
    "num_jesters": [0, 2, 3],
    "scoring": [
        "exact",
        "per_trick",
        "penalty",
        "squared",
        "pocha",
        "wizard",
        "hand_size + bid if off == 0 else -off ** 2",
    ],
    "double_suit": ["S", "o"],
    "tie_break": ["shared", "extra_rounds"],
    **{
        name: [False, True]
        for name in ("hook", "forehead", "must_head", "must_trump", "head_after_ruff", "sweep_bonus", "high_three")
    },
}
ROW_OPTIONS: dict[str, list[Any]] = {
    "num_rounds": [1, 2, 5],
    "target_score": [3, 30],
    "opening": ["card", "any"],
    "scoring": ["points", "points_penalty", "chips", "wins", "pips"],
    "opening_card": ["7H", "AS", "KC", "6o", "12b"],
    "free_passes": [0, 1, 3],
    **{name: [False, True] for name in ("free_pass", "ace_high")},
}


def random_rules(preset: str, chance: random.Random) -> oh.Rules:
    """Sets about half of the options, and leaves out any that the table refuses."""
    rules = oh.make_rules(preset)
    own = TRICK_OPTIONS if isinstance(rules, oh.TrickRules) else ROW_OPTIONS
    seats = chance.choice(range(2, 11))
    teams = [chance.sample([*range(count)] * (seats // count), seats // count * count) for count in (2, 2, 3, 4, 5)]
    for name, values in {"num_players": [seats], "teams": teams, "episode": ["match", "round"], **own}.items():
        if name in ("num_players", "teams") or chance.random() < 0.5:
            try:
                rules = rules.replace(**{name: chance.choice(values)})
            except ValueError:
                continue
    return rules


def check_cards(rules: oh.Rules, states: Any) -> None:
    """Every card lies in one place, and every seat has as many as it should."""
    seats = slice(rules.num_players)
    hands, played = states["hands"][:, seats], states["played_by"][:, seats]
    held, laid = np.bitwise_count(hands), np.bitwise_count(played)
    dealt = np.bitwise_or.reduce(hands | played, axis=1)
    assert (np.bitwise_count(dealt) == (held + laid).sum(axis=1)).all(), "a card is in two places"
    assert (dealt >> deck_of(rules).size == 0).all(), "a card is not of the deck"
    if isinstance(rules, oh.RowRules):
        stock = np.where(np.arange(32) >= states["drawn"][:, None], 1 << states["stock"].astype(np.int64), 0)
        undrawn = stock[:, : stock_size(rules)].sum(axis=1)
        assert (dealt + undrawn == 2 ** deck_of(rules).size - 1).all(), "a card is lost"
        assert (held == states["cards_left"][:, seats]).all(), "a hand has the wrong size"
    else:
        assert (held + laid == states["hand_size"][:, None]).all(), "a hand has the wrong size"
        assert (states["tricks"].sum(axis=1) == laid.min(axis=1)).all(), "a trick is lost"


def check_samples(batch: oh.Batch, game: oh.Game, seat: int, seed: int, totals: Counter[str]) -> None:
    """Samples of the single game and, now and then, one of every game in the batch."""
    view = states_of(game.view(seat)).tobytes()
    for number in range(SAMPLES_PER_STEP):
        sample = game.resample(seat, seed * SAMPLES_PER_STEP + number)
        assert states_of(sample.view(seat)).tobytes() == view, "a sample differs from its view"
    totals.update(samples=SAMPLES_PER_STEP)
    if seed % STEPS_BETWEEN_CALLS == 0:
        views = batch.views(seat)
        samples = oh.Batch.from_views(views, 1, seed, history=False)
        assert states_of(samples.views(seat)).tobytes() == states_of(views).tobytes(), "a sample differs from its view"
        check_cards(game.rules, samples._games.states)
        totals.update(samples=NUM_GAMES)


def soak_batch(rules: oh.Rules, seed: int, encoding: str) -> Counter[str]:
    """Returns how much was done."""
    totals = Counter(decisions=NUM_GAMES * STEPS_PER_BATCH, samples=0, checks=0, tables=1)
    batch = oh.Batch(rules, NUM_GAMES, seed=seed, encoding=encoding, copy=False)
    step, states = batch.reset(), batch._games.states
    agent = oh.load_agent("random", rules, seed=seed)
    slot, episodes = seed % NUM_GAMES, np.zeros(NUM_GAMES, int)
    game, paid = oh.Game(rules, seed=seed, slot=slot), np.zeros(step.rewards.shape)
    for number in range(STEPS_PER_BATCH):
        actions = agent.act(batch._games.bare_views(batch._games.everyone))
        step = batch.step(batch.from_absolute(actions))
        paid += step.rewards
        episodes += step.done
        game.step(actions[slot])
        if game.is_over:
            assert paid[slot].tolist() == np.sum([line.points for line in game.sheet], axis=0).tolist() == game.scores
            game = oh.Game(rules, seed=seed, slot=slot, episode_number=episodes[slot])
        paid[step.done] = 0
        seat, key = number % rules.num_players, seed * (STEPS_PER_BATCH + 1) + number
        check_samples(batch, game, seat, key, totals)
        if key % STEPS_BETWEEN_CALLS == 0:
            for check in CHECKS:
                check(game, seat, key)
            totals.update(checks=len(CHECKS))
        if number % STEPS_BETWEEN_CHECKS == 0:
            check_cards(rules, states)
            assert (paid == states["scores"][:, : rules.num_players]).all(), "the rewards differ from the scores"
            assert step.observation.min() >= -1 and step.observation.max() <= 1, "an observation is out of range"
    assert batch.views()[slot] == game.view(game.current_player or 0), "a batch differs from its single game"
    return totals + Counter(episodes=int(episodes.sum()))


def main(decisions: int = 100_000_000, seed: int = 0) -> None:
    """Soaks the engine. A failed check stops it, and names the rules and the seed."""
    chance, started = random.Random(seed), time.perf_counter()
    num_tables, totals, megabytes = -(-decisions // (NUM_GAMES * STEPS_PER_BATCH)), Counter[str](), []
    for number in range(num_tables):
        rules = random_rules(oh.PRESETS[number % len(oh.PRESETS)], chance)
        try:
            totals += soak_batch(rules, seed + number, chance.choice(["absolute", "relative"]))
        except AssertionError as error:
            error.add_note(f"under {rules!r} with the seed {seed + number}")
            raise
        megabytes.append(psutil.Process().memory_info().rss / 2**20)
    print(", ".join(f"{count:,} {name}" for name, count in totals.items()), f"in {time.perf_counter() - started:.0f} s")
    # The first half also pays for compiling, and for filling the caches of rules.
    middle, end = (min(megabytes[max(stop - 10, 0) : stop]) for stop in ((num_tables + 1) // 2, num_tables))
    print(f"Memory went from {middle:.0f} MB halfway to {end:.0f} MB at the end")
    assert end - middle < MOST_GROWTH_MB, "memory is not flat"
    print("Cards were conserved, samples fitted their views, and rewards, scores and sheets agreed")


if __name__ == "__main__":
    tyro.cli(main)
