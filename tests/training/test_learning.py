"""The arithmetic of PPO, and what it is given to learn from."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch

import ohhell_env as oh
from ohhell_baselines import evaluate
from ohhell_baselines.neural.cards import card_features_for, cards_in
from ohhell_baselines.neural.scales import reward_scale
from ohhell_env.core.codec import Codec
from ohhell_training import ppo, train
from ohhell_training.inputs import InputStore
from ohhell_training.policy import Policy
from ohhell_training.ppo import Turn, advantages_by_seat, chances_of, collect, draw_pass, sample_actions
from ohhell_training.run.workers import equipped
from ohhell_training.soap import STEP_SIZE, WARM_UP, Soap
from runs import ALONE, learner_for, play


def flat(inputs):
    return [inputs.observations, inputs.masks, *inputs.parts["cards"]]


@pytest.mark.parametrize(
    ("rounds", "episodes", "to_come", "expected"),
    [
        # Seat 0 decides at steps 0, 2 and 3 and is paid 4. Seat 1 decides at step 1 and is paid -4.
        # Step 3: 4 - 3 = 1. Step 2: (3 - 2) + 0.5 * 1 = 1.5. Step 0: (2 - 1) + 0.5 * 1.5 = 1.75. Step 1: -4 - 5 = -9.
        ([0, 0, 0, 0], [[0, 1]], [[4, -4]], [1.75, -9, 1.5, 1]),
        # Step 3 is in a second round, which pays 6 after the first paid 4. As an episode of its own: 6 - 3 = 3,
        # then 4 - 2 = 2, and (2 - 1) + 0.5 * 2 = 2. In one episode: 3, then (4 + 3 - 2) + 0.5 * 3, and 1 + 0.5 * 6.5.
        ([0, 0, 0, 1], [[0, 1], [2, 3]], [[4, -4], [6, -6]], [2, -9, 2, 3]),
        ([0, 0, 0, 1], [[0, 1], [0, 1]], [[10, -10], [6, -6]], [4.25, -15, 6.5, 3]),
    ],
)
def test_advantages_match_cases_worked_on_paper(rounds, episodes, to_come, expected):
    turns = [
        Turn(*np.array([[0], [at], [seat]]), np.float32([value]))
        for at, seat, value in zip(rounds, (0, 1, 0, 0), (1, 5, 2, 3), strict=True)
    ]
    advantages = advantages_by_seat(turns, np.array([episodes]), np.float32([to_come]), gae_lambda=0.5)
    assert np.concatenate(advantages).tolist() == expected


def test_gamma_discounts_from_one_of_a_seats_decisions_to_its_next():
    turns = [Turn(*np.array([[0], [0], [seat]]), np.float32([value])) for seat, value in ((0, 1), (1, 5), (0, 2))]
    advantages = advantages_by_seat(turns, np.array([[[0, 1]]]), np.float32([[[6, -6]]]), gae_lambda=0.5, gamma=0.25)
    # Seat 0 ends with 6 - 2 = 4. Before that it has (0.25 * 2 - 1) + 0.25 * 0.5 * 4.
    assert np.concatenate(advantages).tolist() == [0, -11, 4]


@pytest.mark.parametrize("reward", ["margin", "score"])
def test_each_seat_is_credited_with_its_own_reward_in_every_set_of_rules(tiny, reward):
    # Under these rules a seat's only choice is its bid, so each row's return is one seat's reward.
    mix = ("oh_hell num_players=3", "oh_hell num_players=5")
    rule, opponents = ("hand_sizes=1", "hook=off"), {"self": 1, "runs:Watcher": 0}  # which has history kept
    learner = learner_for(tiny(mix=mix, rule=rule, reward=reward, opponents=opponents))
    tables, noise = learner.deal(8)
    rollout = collect(learner.policy(), tables, 0.6, noise)
    expected = []
    for place in range(5):
        for batch in (batch for batch, _ in tables if place < batch.rules.num_players):
            seats = batch.rules.num_players
            for line in (batch.game(game).sheet[0] for game in range(4)):
                own = line.points[(line.dealer + 1 + place) % seats]
                others = (sum(line.points) - own) / (seats - 1)
                expected.append((own - others * (reward == "margin")) / reward_scale(batch.rules, reward))
    assert len(set(expected)) > 2
    assert (rollout.values + rollout.advantages).tolist() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("game", ["oh_hell", "pocha", "cinquillo"])
def test_every_trained_row_is_a_real_decision(tiny, game):
    rollout = play(learner_for(tiny(game=game)), 32)
    assert len(rollout.actions) > 100
    assert (rollout.inputs.masks.sum(dim=1) > 1).all()
    assert rollout.inputs.masks.gather(1, rollout.actions[:, None]).all()


def test_against_fixed_opponents_only_the_learners_seat_is_trained(tiny):
    rule = ("hand_sizes=1", "hook=off")
    assert len(play(learner_for(tiny(rule=rule, opponents=("heuristic",))), 32).actions) == 32
    assert len(play(learner_for(tiny(rule=rule)), 32).actions) == 4 * 32


def test_actions_are_drawn_with_the_policys_probabilities():
    logprobs = torch.tensor([0.6, 0.0, 0.3, 0.1]).log().clamp(min=-1e9).expand(20_000, 4)
    shares = sample_actions(logprobs, torch.Generator().manual_seed(0)).bincount(minlength=4) / 20_000
    assert shares.tolist() == pytest.approx([0.6, 0, 0.3, 0.1], abs=0.015)
    assert shares[1] == 0


@pytest.mark.parametrize(("num_rounds", "num_minibatches"), [(1, 1), (1, 4), (1, 64), (3, 7)])
def test_losses_stay_finite_for_any_rollout_size(tiny, num_rounds, num_minibatches):
    config = tiny(num_rounds=num_rounds, num_minibatches=num_minibatches, rule=("hand_sizes=1",), opponents=("random",))
    learner = learner_for(config)
    for learner.counters.iteration in range(6):
        assert np.isfinite(list(learner.iterate()[1].values())).all()


def test_each_epoch_is_one_more_pass_over_the_same_decisions(tiny):
    learner, seen = learner_for(tiny(num_epochs=3, num_minibatches=4, sample_share=1, num_rounds=8)), ([], [])
    learner.network.register_forward_pre_hook(lambda _, given: seen[torch.is_grad_enabled()].append(given[0]))
    learner.iterate()
    played, learnt = seen
    assert len(learnt) == 3 * 4
    passes = [torch.cat(learnt[start : start + 4]).tolist() for start in (0, 4, 8)]
    assert [sorted(rows) for rows in passes] == [sorted(torch.cat(played).tolist())] * 3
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
    learner = learner_for(tiny(barrier_coef=barrier_coef, learning_rate=0.04, rule=("hand_sizes=3",)))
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


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"tells": True},
        {"game": "sevens"},
        {"encoding": "absolute"},
        {"encoding": "match", "tells": True, "rule": ["teams=2", "num_players=8"]},
    ],
)
def test_numpy_and_torch_give_the_same_logits_and_values(tiny, settings):
    learner = learner_for(tiny(depth=2, **settings))
    generator = torch.Generator().manual_seed(0)
    for tensor in learner.network.state_dict().values():
        tensor.normal_(std=0.5, generator=generator)
    batch, policy = oh.Batch(learner.tasks[0].given, 4, seed=0, encoding=learner.config.encoding), learner.policy()
    step = batch.reset()
    for _ in range(30):
        inputs = policy.read(batch, step, np.arange(4))
        (expected, expected_values), masks = policy(inputs), inputs.masks
        logits, values = map(torch.from_numpy, learner.weights().outputs(batch.views()))
        assert torch.equal(logits.isfinite(), masks)
        torch.testing.assert_close(logits.log_softmax(dim=1)[masks], expected[masks], atol=1e-3, rtol=1e-4)
        torch.testing.assert_close(values, expected_values, atol=1e-3, rtol=1e-4)
        step = batch.step(step.action_mask.argmax(axis=1))


def test_a_minibatch_keeps_each_row_with_its_own_cards(tiny):
    learner = learner_for(tiny(rule=("forehead=on", "hand_sizes=1,2,5")))
    inputs = play(learner, 16).inputs
    rows = torch.randperm(len(inputs.masks), generator=torch.Generator().manual_seed(0))[:50]
    kind = card_features_for(Codec(learner.tasks[0].played, "relative"))
    expected = cards_in(kind, inputs.observations[rows].numpy(), inputs.masks[rows].numpy())
    assert {0, 2, 5} <= set(expected.sizes.tolist())
    assert all(map(np.array_equal, inputs.select(rows).parts["cards"], expected))
    assert all(map(torch.equal, flat(inputs.between(7, 31)), flat(inputs.select(torch.arange(7, 31)))))


def test_playing_in_pieces_gives_the_outputs_of_one_call(tiny, monkeypatch):
    learner = learner_for(tiny())
    inputs = play(learner, 16).inputs
    for parameter in learner.network.parameters():
        parameter.data.normal_(std=0.3, generator=torch.Generator().manual_seed(0))
    monkeypatch.setattr("ohhell_training.policy._ROWS_IN_CACHE", 37)
    whole = learner.policy()(inputs)
    with torch.no_grad():
        torch.testing.assert_close(learner.policy()(inputs), whole, atol=1e-4, rtol=1e-4)


def test_the_store_joins_parts_and_forgets_the_last_rollout(tiny):
    inputs, store = play(learner_for(tiny()), 16).inputs, InputStore()
    for stop in (40, len(inputs.masks), 10):
        for rows in torch.arange(stop).split(7):
            store.append(inputs.select(rows))
        assert all(map(torch.equal, flat(store.take()), flat(inputs.select(torch.arange(stop)))))


def test_bfloat16_and_its_padding_barely_change_the_outputs(tiny):
    learner = learner_for(tiny())
    generator = torch.Generator().manual_seed(0)
    for parameter in learner.network.parameters():
        parameter.data.normal_(std=0.3, generator=generator)
    played, rough = (
        play(learner, 16).inputs,
        Policy(learner.network, InputStore(), ALONE.device, "relative", {}, in_bfloat16=True),
    )
    for num_rows in (1, 64, 100):
        inputs = played.select(torch.arange(num_rows))
        torch.testing.assert_close(rough(inputs), learner.policy()(inputs), atol=0.1, rtol=0.02)
        assert not torch.equal(rough(inputs)[1], learner.policy()(inputs)[1])


def test_two_halves_play_different_games_and_average_their_gradients(tiny):
    config = tiny(num_epochs=1, num_minibatches=1, sample_share=1, max_grad_norm=1e6, num_rounds=16)

    def gradient_of(learner, iterate):
        seen, watched = [], learner.network.embed.weight
        learner.optimizer.parts["soap"].register_step_pre_hook(lambda *_: seen.append(watched.grad.clone()))
        iterate(learner)
        return torch.cat(seen)

    def one_half(part):
        def iterate(learner):
            tables, noise = learner.deal(8, part)
            ppo.iterate(learner.policy(), learner.optimizer, tables, config, 0, noise)

        return gradient_of(learner_for(config), iterate)

    with ThreadPoolExecutor(1) as helper:
        both = gradient_of(learner_for(config, replace(ALONE, helper=helper)), lambda learner: learner.iterate())
    first, second = one_half(0), one_half(1)
    assert not torch.allclose(first, second)
    torch.testing.assert_close(both, (first + second) / 2, rtol=1e-4, atol=1e-9)


@pytest.mark.parametrize("failing", [0, 1])
def test_a_half_that_fails_does_not_leave_the_other_waiting(failing):
    def work(part):
        if part == failing:
            raise FloatingPointError("in one half")
        halved.with_mean_gradients([], lambda: None)

    with ThreadPoolExecutor(1) as helper, pytest.raises(FloatingPointError, match="in one half"):
        halved = replace(ALONE, helper=helper)
        halved.side_by_side(work)


@pytest.mark.parametrize(
    ("settings", "parts", "threads_each"),
    [
        ({}, 2, 1),
        ({"num_threads": 4, "opponents": ("Self", "past")}, 2, 2),
        ({"num_threads": 3}, 1, 3),
        ({"num_rounds": 64}, 1, 2),
        ({"network": "nets:Mlp"}, 1, 2),
        ({"opponents": ("self", "greedy")}, 1, 2),
    ],
)
def test_large_self_play_runs_are_halved_within_their_threads(tiny, settings, parts, threads_each):
    with equipped(ALONE, tiny(**{"num_rounds": 4096, "num_threads": 2} | settings)) as worker:
        threads = worker.side_by_side(lambda _: torch.get_num_threads())
    assert threads == [threads_each] * parts


def test_a_short_run_learns_to_beat_random(tiny):
    run = train(tiny(width=48, num_rounds=256, num_minibatches=8, decisions=60_000, learning_rate=3e-3))
    assert evaluate(run, "random", matches=32, seed=3).margin_interval[0] > 1.5
