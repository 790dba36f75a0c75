"""The shipped networks, and weights files."""

import json
import subprocess
import sys
import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import save_file

import ohhell_env as oh
from ohhell_baselines import NeuralAgent, evaluate
from ohhell_baselines.neural.choices import shipped_weights
from ohhell_baselines.neural.tensors import read_tensors, write_tensors
from positions import HOUSE_RULES, random_positions, trick_view, views_of_a_match


def first_view(game, **options):
    played = oh.Game(game, seed=0, **options)
    return played.view(played.current_player)


def chances(agent, view):
    return list(oh.load_agent(agent, view.rules).opinion(view).numbers.values())


@pytest.mark.parametrize(
    ("game", "options", "network"),
    [
        ("oh_hell", {}, "oh_hell"),
        ("oh_hell_short", {"episode": "round", "tie_break": "extra_rounds"}, "oh_hell"),
        ("oh_hell", {"hand_sizes": [13], "scoring": oh.Scoring()}, "oh_hell"),
        ("oh_hell", {"scoring": "per_trick", "hand_sizes": [12]}, "oh_hell"),
        ("oh_hell", {"scoring": "penalty"}, "tricks"),
        ("oh_hell", {"num_players": 5}, "tricks"),
        ("oh_hell", {"hook": False}, "tricks"),
        ("pocha", {}, "tricks"),
        ("fan_tan", {}, "rows"),
    ],
)
def test_the_network_is_picked_from_the_rules(game, options, network):
    assert shipped_weights(oh.make_rules(game, **options)).source.endswith(f"{network}.safetensors")


@pytest.mark.parametrize(
    ("game", "pinned"),
    [
        ("oh_hell", [7.688, 2.618, 2.742, -5.695, -1.444]),
        ("pocha", [7.063, 7.928, 8.474, -1.378, -2.423]),
        ("sevens", [-11.375, -1.812, 0.241, -7.049, 4.442]),
    ],
)
def test_the_shipped_networks_are_the_pinned_ones(game, pinned):
    views = views_of_a_match(game, {})
    best_logits = shipped_weights(views.rules).logits(views).max(axis=1)
    assert best_logits[:50:10].tolist() == pytest.approx(pinned, abs=0.005)


@pytest.mark.parametrize(("game", "players"), [("oh_hell", 4), ("oh_hell", 2), ("cinquillo", 2)])
def test_each_network_beats_heuristic(game, players):
    result = evaluate(
        "neural", "heuristic", game, matches=4000 // players, seed=1, episode="round", num_players=players
    )
    assert result.margin_interval[0] > 0


def test_one_view_and_a_batch_get_the_same_legal_moves():
    batch = oh.Batch("pocha", 24, seed=1, encoding="relative", hand_sizes=[4])
    agent = oh.load_agent("neural", batch.rules)
    batch.reset()
    for _ in range(20):
        views = batch.views()
        actions = agent.act(views)
        opinions = [agent.opinion(view) for view in views]
        assert actions.tolist() == [max(opinion.numbers, key=opinion.numbers.get) for opinion in opinions]
        assert [list(opinion.numbers) for opinion in opinions] == [view.legal_actions for view in views]
        batch.step(batch.from_absolute(actions))


@pytest.mark.parametrize(("preset", "options"), HOUSE_RULES)
def test_its_chances_sum_to_one_and_are_blind_to_hidden_cards(preset, options):
    rules = oh.make_rules(preset, **options)
    # As a run that `--init neural` has started on this table, since `neural` itself refuses some scorings.
    agent = NeuralAgent(rules, weights=replace(shipped_weights(rules), trained_on=(rules,)))
    for game in random_positions(preset, options):
        seat = game.current_player
        numbers = agent.opinion(game.view(seat)).numbers
        assert sum(numbers.values()) == pytest.approx(1)
        assert agent.opinion(game.resample(seat, seed=1).view(seat)).numbers == numbers


def test_it_plays_without_torch():
    script = (
        "import sys, ohhell_baselines as b; b.evaluate('neural', 'random', matches=1); print('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def test_the_presets_and_common_house_rules_bring_no_warning():
    house = {"hook": False, "forehead": True, "scoring": "per_trick", "trump": ["H", "none"], "double_suit": "D"}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for rules in [*oh.PRESETS, oh.make_rules(num_players=7, **house), oh.make_rules("sevens", free_pass=True)]:
            assert oh.load_agent("neural", rules).choose(first_view(rules)) in first_view(rules).legal_actions


def test_the_sample_weights_of_format_1_give_their_pinned_chances(sample_weights):
    assert chances(sample_weights, first_view("oh_hell"))[:4] == pytest.approx(
        [0.20397, 0.11907, 0.0691, 0.05738], abs=1e-4
    )


def test_the_sample_weights_of_format_2_give_their_pinned_chances(sample_weights):
    view = trick_view("9H 2C 3C | 4H 4C 5C | KH 2H 2D | 3H 3S 9D", "7S", "1 0 1 0 9H 4H KH 3H")
    assert chances(sample_weights.parents[1] / "run-v3", view) == pytest.approx([0.51656, 0.48344], abs=1e-4)


def test_other_house_rules_play_and_warn_once(sample_weights):
    with pytest.warns(UserWarning, match="not trained with num_players=5, hook=False") as caught:
        evaluate(sample_weights, "random", matches=40, num_players=5, hook=False, hand_sizes=[2])
    assert len(caught) == 1
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        evaluate(sample_weights, "random", matches=1, schedule="up", max_hand=3, tie_break="extra_rounds")


def test_weights_for_another_family_are_refused(sample_weights):
    with pytest.raises(ValueError, match="tricks family, and sevens is of the rows family"):
        oh.load_agent(sample_weights, "sevens")


@pytest.mark.parametrize(
    ("change", "version", "message"),
    [
        (lambda about, tensors: about["encoding"].update(version=9), 1, "encoding, version 9, and this release"),
        (lambda about, tensors: None, 99, "format version '99'.*upgrade"),
        (lambda about, tensors: tensors.update(tells=np.zeros(3)), 2, "do not fit"),
        (lambda about, tensors: about["network"].update(width=10**9), 1, "width must be from 1 to 2,048"),
        (lambda about, tensors: about.pop("rules"), 1, "damaged"),
        (lambda about, tensors: tensors.pop("norm.bias"), 1, "do not fit"),
        (lambda about, tensors: tensors["norm.bias"].fill(np.nan), 1, "not finite"),
    ],
)
def test_wrong_weights_say_what_is_wrong(sample_weights, tmp_path, change, version, message):
    about, tensors = read_tensors(sample_weights, "weights", 1)
    change(about, tensors)
    write_tensors(tmp_path / "changed", "weights", version, about, tensors)
    with pytest.raises(ValueError, match=message):
        oh.load_agent(tmp_path / "changed")


def test_other_files_are_not_taken_for_weights(sample_weights, tmp_path):
    save_file({"weight": np.zeros(3)}, tmp_path / "foreign")
    (tmp_path / "pickled").write_bytes(b"\x80\x04K\x01.")
    header = json.dumps({"x": {"dtype": "BF16", "shape": [1], "data_offsets": [0, 2]}}).encode()
    (tmp_path / "bfloat16").write_bytes(len(header).to_bytes(8, "little") + header + b"\0\0")
    for path, message in (
        (tmp_path / "foreign", "not an ohhell-weights file"),
        (tmp_path / "bfloat16", "not an ohhell-weights file"),
        (tmp_path / "pickled", "not a safetensors file"),
        (sample_weights.with_name("checkpoint.safetensors"), "its format is 'ohhell-checkpoint'"),
        (tmp_path, "no weights file"),
    ):
        with pytest.raises(ValueError, match=message):
            oh.load_agent(path)


@settings(max_examples=150)
@given(st.integers(0, 3000) | st.integers(-3000, -1), st.binary(min_size=1, max_size=3), st.booleans())
def test_damaged_weights_are_refused_or_unharmed(sample_weights, tmp_path, place, junk, cut):
    content = sample_weights.read_bytes()
    (tmp_path / "spoilt").write_bytes(content[:place] + junk + (b"" if cut else content[place:][len(junk) :]))
    view = first_view("oh_hell")
    try:
        assert chances(tmp_path / "spoilt", view) == chances(sample_weights, view)
    except ValueError as error:
        assert "spoilt" in str(error)


@pytest.mark.parametrize("game", ["oh_hell", "pocha", "sevens"])
def test_predictions_are_its_opinions_and_zero_without_a_move(game, monkeypatch):
    monkeypatch.setattr("ohhell_baselines.neural.agent._ROWS_AT_ONCE", 5)
    batch, agent = oh.Batch(game, 12, seed=2), oh.load_agent("neural", game)
    batch.reset()
    for _ in range(12):
        views = batch.views(seat=1)
        probabilities, values = agent.predict(views)
        assert np.isfinite(values).tolist() == [bool(view.legal_actions) for view in views]
        for view, row in zip(views, probabilities, strict=True):
            numbers = agent.opinion(view).numbers if view.legal_actions else {}
            assert row.tolist() == pytest.approx([numbers.get(action, 0) for action in range(len(row))], abs=1e-4)
        batch.step(agent.act(batch.views()))
    assert agent.predict(views[:0]).probabilities.shape == (0, len(row))


@pytest.mark.parametrize(
    ("game", "options"), [("oh_hell", {"hand_sizes": [2]}), ("pocha", {"hand_sizes": [3]}), ("sevens", {})]
)
def test_values_are_the_margins_that_it_goes_on_to_make(game, options):
    batch = oh.Batch(game, 1500, seed=5, episode="round", autoreset=False, **options)
    agent = oh.load_agent("neural", batch.rules)
    step = batch.reset()
    for _ in range(5):
        step = batch.step(agent.act(batch.views()))
    chooses = step.action_mask.sum(axis=1) > 1
    values, points = agent.predict(batch.views()).values[chooses], batch.play_out(agent)[chooses]
    own = points[np.arange(len(points)), step.player[chooses]]
    slope, _ = np.polyfit(values, own - (points.sum(axis=1) - own) / 3, 1)
    assert slope == pytest.approx(1, abs=0.2)
