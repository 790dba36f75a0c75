"""Which network the newer house rules pick, and which of them it warns of."""

import pytest

import ohhell_env as oh
from ohhell_baselines import evaluate
from ohhell_baselines.neural.choices import shipped_weights
from ohhell_baselines.neural.familiarity import unfamiliar_options

SQUARE = "10 + bid if off == 0 else -off ** 2"


@pytest.mark.parametrize(
    ("preset", "options", "network", "news"),
    [
        ("oh_hell", {"target_score": 100, "high_three": False}, "oh_hell", []),
        ("oh_hell", {"scoring": "tricks + 10 * (off == 0)"}, "oh_hell", []),
        ("oh_hell", {"hook_from": 3}, "tricks", []),
        ("oh_hell", {"trump": ["turned", "turned", "none"]}, "tricks", []),
        ("oh_hell", {"scoring": SQUARE}, "tricks", [f"scoring={SQUARE}"]),
        ("pocha", {"high_three": False}, "tricks", []),
        ("sevens", {"opening_card": "7H", "free_passes": 3}, "rows", []),
        ("cinquillo", {"opening_card": "7o"}, "rows", ["opening_card=7 of any suit"]),
        ("sevens", {"free_pass": True, "free_passes": 3, "scoring": "pips"}, "rows", ["free_passes=3", "scoring=pips"]),
        ("wizard", {"num_players": 5, "hook": True, "forehead": True}, "wizard", []),
        ("wizard", {"scoring": SQUARE}, "wizard", [f"scoring={SQUARE}"]),
    ],
)
def test_the_pick_and_the_warning(preset, options, network, news):
    rules = oh.make_rules(preset, **options)
    weights = shipped_weights(rules)
    assert weights.source.endswith(f"{network}.safetensors")
    assert weights.unfamiliar(rules) == news


def test_a_network_trained_with_the_hook_is_warned_of_rounds_without_it():
    assert unfamiliar_options(oh.make_rules(hook_from=3), [oh.make_rules()], reads_stakes=False) == ["hook=False"]


@pytest.mark.parametrize("players", [3, 6])
def test_the_network_for_wizard_beats_heuristic(players):
    result = evaluate("neural", "heuristic", "wizard", matches=200, seed=1, episode="round", num_players=players)
    assert result.margin_interval[0] > 0
