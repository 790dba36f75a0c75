"""Every kernel keeps within its arrays at the smallest and the largest table and hand of every preset."""

import numba
import numpy as np
import pytest

import ohhell_env as oh
from cross_checks import CHECKS
from ohhell_baselines.neural.choices import SHIPPED
from reference import ROW_PRESETS, new_match
from setups import TABLE_SIZES
from walks import random_actions


def extremes():
    for preset, sizes in TABLE_SIZES.items():
        for players in sizes:
            if preset in ROW_PRESETS:
                yield preset, {"num_players": players, "free_pass": True, "free_passes": 1}
                yield preset, {"num_players": players}
            else:
                most = min(
                    20 if preset == "wizard" else 17, len(new_match(preset, num_players=players).deck) // players
                )
                yield from ((preset, {"num_players": players, "hand_sizes": [size]}) for size in (1, most))


@pytest.mark.parametrize(("preset", "options"), list(extremes()), ids=str)
def test_with_bounds_checks_on(preset, options):
    assert numba.config.BOUNDSCHECK
    rules, generator = oh.make_rules(preset, episode="round", **options), np.random.default_rng(0)
    agents = [oh.load_agent(name, rules, seed=0) for name in ("greedy", "heuristic", "search:samples=2", "champion")]
    if general := {"tricks": "champion_tricks", "wizard": "champion_wizard_rules"}.get(rules.family):
        agents.append(oh.load_agent(SHIPPED / f"{general}.safetensors", rules))  # `champion` would leave it out here
    for encoding in ("absolute", "relative", "match"):
        batch = oh.Batch(rules, 4, seed=0, encoding=encoding, autoreset=False, history=True)
        step, moves = batch.reset(), 0
        while not step.done.all():
            if encoding == "match" and moves % 9 == 0:
                views = batch.views()[~step.done]
                for agent in agents:
                    assert all(
                        action in view.legal_actions for action, view in zip(agent.act(views), views, strict=True)
                    )
                for check in CHECKS:
                    check(batch.game(0), moves % rules.num_players, moves)
            step, moves = batch.step(random_actions(step.action_mask, generator)), moves + 1
