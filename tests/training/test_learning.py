"""The arithmetic of PPO, and what it is given to learn from."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch

import ohhell_env as oh
from ohhell_baselines import evaluate
from ohhell_baselines.neural.belief.table import belief_features
from ohhell_training import train
from ohhell_training.advantages import advantages_by_seat
from ohhell_training.inputs import InputStore
from ohhell_training.minibatches import chances_of, draw_pass
from ohhell_training.ppo import update
from ohhell_training.rollout import collect, sample_actions
from ohhell_training.run.learner import Learner
from ohhell_training.soap import STEP_SIZE, WARM_UP, Soap
from ohhell_training.tables import Tables, margin_scale
from ohhell_training.workers import Worker, join_workers

ALONE = Worker(rank=0, world_size=1, device=torch.device("cpu"), num_threads=1, in_bfloat16=False)


def test_advantages_match_a_case_worked_on_paper():
    # Seat 0 decides at steps 0, 2 and 3 and is paid 4. Seat 1 decides at step 1 and is paid -4.
    # Step 3: 4 - 3 = 1. Step 2: (3 - 2) + 0.5 * 1 = 1.5. Step 0: (2 - 1) + 0.5 * 1.5 = 1.75. Step 1: -4 - 5 = -9.
    owners = [np.array([seat]) for seat in (0, 1, 0, 0)]
    values = [np.array([value], np.float32) for value in (1, 5, 2, 3)]
    advantages = advantages_by_seat(owners, values, np.array([4, -4], np.float32), gae_lambda=0.5)
    assert np.concatenate(advantages).tolist() == [1.75, -9, 1.5, 1]


def test_each_seat_is_credited_with_its_own_margin_in_every_set_of_rules(tiny):
    # Under these rules a seat's only choice is its bid, so each row's return is one seat's reward.
    all_rules = [oh.make_rules(hand_sizes=[1], hook=False, episode="round", num_players=seats) for seats in (3, 5)]
    all_tables = [Tables(rules, 1, [None], np.random.default_rng(4), 1) for rules in all_rules]
    network = Learner(tiny(), ALONE, None).network
    rollout = collect(network, all_tables, 0.6, torch.Generator().manual_seed(1), InputStore())
    expected = []
    for place in range(5):
        for rules, tables in zip(all_rules, all_tables, strict=True):
            state, seats = tables.games.states[0], rules.num_players
            if place < seats:
                own = state.points[(state.dealer + 1 + place) % seats]
                expected.append((own - (state.points.sum() - own) / (seats - 1)) / margin_scale(rules))
    assert len(set(expected)) > 2
    assert (rollout.values + rollout.advantages).tolist() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("game", ["oh_hell", "pocha", "cinquillo"])
def test_every_trained_row_is_a_real_decision(tiny, game):
    rollout = Learner(tiny(game=game), ALONE, None).play(32)
    assert len(rollout.actions) > 100
    assert (rollout.inputs.masks.sum(dim=1) > 1).all()
    assert rollout.inputs.masks.gather(1, rollout.actions[:, None]).all()


def test_against_fixed_opponents_only_the_learners_seat_is_trained(tiny):
    rule = ("hand_sizes=1", "hook=off")
    assert len(Learner(tiny(rule=rule, opponents=("heuristic",)), ALONE, None).play(32).actions) == 32
    assert len(Learner(tiny(rule=rule), ALONE, None).play(32).actions) == 4 * 32


def test_actions_are_drawn_with_the_policys_probabilities():
    logprobs = torch.tensor([0.6, 0.0, 0.3, 0.1]).log().clamp(min=-1e9).expand(20_000, 4)
    shares = sample_actions(logprobs, torch.Generator().manual_seed(0)).bincount(minlength=4) / 20_000
    assert shares.tolist() == pytest.approx([0.6, 0, 0.3, 0.1], abs=0.015)
    assert shares[1] == 0


@pytest.mark.parametrize(("num_rounds", "num_minibatches"), [(1, 1), (1, 4), (1, 64), (3, 7)])
def test_losses_stay_finite_for_any_rollout_size(tiny, num_rounds, num_minibatches):
    config = tiny(num_rounds=num_rounds, num_minibatches=num_minibatches, rule=("hand_sizes=1",), opponents=("random",))
    learner = Learner(config, ALONE, None)
    for learner.counters.iteration in range(6):
        assert np.isfinite(list(learner.iterate()[1].values())).all()


def test_each_epoch_is_one_more_pass_over_the_same_decisions(tiny):
    learner = Learner(tiny(num_epochs=3, num_minibatches=4, sample_share=1), ALONE, None)
    rollout = learner.play(8)
    seen = []
    learner.network.register_forward_pre_hook(lambda _, given: seen.append(given[0].observations))
    update(learner.network, learner.optimizers, [rollout], learner.config, 0, ALONE)
    assert len(seen) == 3 * 4
    passes = [torch.cat(seen[start : start + 4]).tolist() for start in (0, 4, 8)]
    assert [sorted(rows) for rows in passes] == [sorted(rollout.inputs.observations.tolist())] * 3
    assert passes[0] != passes[1]


def test_a_pass_favours_large_gradients_and_is_right_on_average():
    noise = torch.Generator().manual_seed(0)
    advantages, logprobs = torch.randn(400, generator=noise), torch.rand(400, generator=noise).log()
    gradients = advantages.abs() * (1 - logprobs.exp())
    chances = chances_of(advantages, logprobs, 0.35)
    minibatches = [each for _ in range(500) for each in draw_pass(chances, 4, noise)]
    drawn = torch.cat([rows for rows, _ in minibatches])
    assert len(drawn) / 500 == pytest.approx(0.35 * 400, rel=0.02)
    assert gradients[drawn].mean() > 1.5 * gradients.mean()
    estimates = torch.stack([weights @ gradients[rows] for rows, weights in minibatches])
    assert float(estimates.mean()) == pytest.approx(float(gradients.mean()), rel=0.02)


@pytest.mark.parametrize(("barrier_coef", "comes_back"), [(0, False), (0.01, True)])
def test_the_barrier_brings_back_a_bid_that_has_died_out(tiny, barrier_coef, comes_back):
    learner = Learner(tiny(barrier_coef=barrier_coef, learning_rate=0.04, rule=("hand_sizes=3",)), ALONE, None)
    bid_one = 53
    learner.network.policy.bias.data[bid_one] = -40
    for learner.counters.iteration in range(10):
        learner.iterate()
    assert (learner.network.policy.bias[bid_one] > -39.5) == comes_back


def test_soap_solves_a_badly_scaled_problem_that_adam_does_not():
    noise = torch.Generator().manual_seed(0)
    mixing = torch.logspace(0, -2, 8)[:, None] * torch.linalg.qr(torch.randn(8, 8, generator=noise)).Q
    targets = [torch.randn(shape, generator=noise) for shape in ((8, 8), (8, 3), (8, 8))]

    def error_after(make_optimizer, rate):
        matrices = [torch.zeros_like(target, requires_grad=True) for target in targets]
        optimizer = make_optimizer(matrices)
        for step in range(10 * WARM_UP):
            for group in optimizer.param_groups:
                group["lr"] = rate * (1 - step / (10 * WARM_UP))
            errors = torch.cat([matrix - target for matrix, target in zip(matrices, targets, strict=True)], dim=1)
            optimizer.zero_grad()
            (mixing @ errors).square().sum().backward()
            optimizer.step()
        return float(errors.detach().square().mean())

    assert error_after(Soap, 0.1 / STEP_SIZE) < 0.01 < error_after(torch.optim.Adam, 0.1)


@pytest.mark.parametrize(("game", "tells"), [("oh_hell", False), ("oh_hell", True), ("sevens", False)])
def test_numpy_and_torch_give_the_same_logits(tiny, game, tells):
    learner = Learner(tiny(game=game, depth=2, tells=tells), ALONE, None)
    generator = torch.Generator().manual_seed(0)
    for tensor in learner.network.state_dict().values():
        tensor.normal_(std=0.5, generator=generator)
    batch = oh.Batch(learner.tables[0], 4, seed=0, encoding="relative")
    step = batch.reset()
    for _ in range(30):
        views = batch.views()
        observations, masks = map(torch.from_numpy, views.observe("relative"))
        beliefs = belief_features(views, learner.network.tells.numpy()) if tells else None
        expected, _ = learner.network(learner.network.inputs_for(observations, masks, beliefs))
        logits = torch.from_numpy(learner.weights().logits(views))
        assert torch.equal(logits.isfinite(), masks)
        torch.testing.assert_close(logits.log_softmax(dim=1)[masks], expected[masks], atol=1e-3, rtol=1e-4)
        step = batch.step(step.action_mask.argmax(axis=1))


def test_a_minibatch_keeps_each_row_with_its_own_cards(tiny):
    learner = Learner(tiny(rule=("forehead=on", "hand_sizes=1,2,5")), ALONE, None)
    inputs = learner.play(16).inputs
    rows = torch.randperm(len(inputs.masks), generator=torch.Generator().manual_seed(0))[:50]
    expected = learner.network.inputs_for(inputs.observations[rows], inputs.masks[rows])
    assert {0, 2, 5} <= set(expected.hand_sizes.tolist())
    assert all(map(torch.equal, inputs.select(rows), expected))


def test_the_store_joins_parts_and_forgets_the_last_rollout(tiny):
    inputs, store = Learner(tiny(), ALONE, None).play(16).inputs, InputStore()
    for stop in (40, len(inputs.masks), 10):
        store.clear()
        for rows in torch.arange(stop).split(7):
            store.append(inputs.select(rows))
        assert all(map(torch.equal, store.joined(), inputs.select(torch.arange(stop))))


def test_bfloat16_and_its_padding_barely_change_the_outputs(tiny):
    learner = Learner(tiny(), ALONE, None)
    generator = torch.Generator().manual_seed(0)
    for parameter in learner.network.parameters():
        parameter.data.normal_(std=0.3, generator=generator)
    played = learner.play(16).inputs
    for num_rows in (1, 64, 100):
        inputs = played.select(torch.arange(num_rows))
        learner.network.in_bfloat16 = False
        expected = learner.network(inputs)
        learner.network.in_bfloat16 = True
        torch.testing.assert_close(learner.network(inputs), expected, atol=0.1, rtol=0.02)


def test_two_halves_play_different_games_and_average_their_gradients(tiny):
    config = tiny(num_epochs=1, num_minibatches=1, sample_share=1, max_grad_norm=1e6)

    def gradient_of(worker, parts):
        learner = Learner(config, halved, None)
        update(learner.network, learner.optimizers, [learner.play(8, part) for part in parts], config, 0, worker)
        return torch.cat([parameter.grad.flatten() for parameter in learner.network.parameters()])

    with ThreadPoolExecutor(1) as helper:
        halved = replace(ALONE, helper=helper)
        both = gradient_of(halved, (0, 1))
    first, second = gradient_of(ALONE, (0,)), gradient_of(ALONE, (1,))
    assert not torch.allclose(first, second)
    torch.testing.assert_close(both, (first + second) / 2)


@pytest.mark.parametrize(
    ("settings", "parts", "threads_each"),
    [
        ({}, 2, 1),
        ({"num_threads": 4, "opponents": ("Self", "past")}, 2, 2),
        ({"num_threads": 3}, 1, 3),
        ({"num_rounds": 64}, 1, 2),
        ({"opponents": ("self", "greedy")}, 1, 2),
    ],
)
def test_large_self_play_runs_are_halved_within_their_threads(tiny, settings, parts, threads_each):
    with join_workers(tiny(**{"num_rounds": 4096, "num_threads": 2} | settings)) as worker:
        threads = worker.side_by_side(lambda _: torch.get_num_threads(), range(worker.num_parts))
    assert threads == [threads_each] * parts


def test_a_short_run_learns_to_beat_random(tiny):
    run = train(tiny(width=48, num_rounds=256, num_minibatches=8, decisions=60_000, learning_rate=3e-3))
    assert evaluate(run, "random", matches=32, seed=3).margin_interval[0] > 1.5
