"""The tables of a mix are played together, and give what each gives alone."""

import numpy as np
import pytest
import torch

import ohhell_env as oh
from ohhell_env.agents.asking import asking_of
from ohhell_env.api.batch import seating_of
from ohhell_training import ppo, train
from ohhell_training.network import Network
from ohhell_training.opponents_on_gpu import beside_learner, in_torch
from runs import learner_for, weights_of

MIX = ("oh_hell num_players=3 hand_sizes=3,1,2", "pocha num_players=5 hand_sizes=2,4", "oh_hell teams=2 hand_sizes=3,3")
COMPANY = {
    "opponents": ("self", "neural", "heuristic", "random"),
    "partner": ("self", "greedy"),
    "opponents_alike": 0.5,
}
pytestmark = pytest.mark.filterwarnings("ignore:.*was not trained with")


def one_at_a_time(policy, batch, sheet):
    """The obvious rollout. A row is its inputs, its action and its advantage."""
    turns, moves = [], []
    while len(games := np.flatnonzero(~(step := batch.advance(sheet.note_rounds)).done)):
        logprobs, values = policy(policy.read(batch, step, games))
        chosen = np.zeros(batch.num_games, np.int64)
        chosen[games] = ppo.sample_actions(logprobs, None)
        moves.append(chosen[games])
        turns.append(ppo.Turn(games, sheet.rounds[games], step.player[games], values.numpy(force=True)))
        sheet.note_step(batch.step(chosen))
    advantages = ppo.advantages_by_seat(turns, *sheet.episodes(), 0.6)
    return rows_of(policy.take_inputs(), np.concatenate(moves), np.concatenate(advantages))


def rows_of(inputs, actions, advantages):
    cards = inputs.parts["tells"]
    hands = [each.numpy().tobytes() for each in cards.features.split(cards.sizes.tolist())]
    flat = torch.cat([inputs.observations, inputs.parts["profiles"], inputs.teacher_probs], dim=1).numpy()
    return list(zip(map(bytes, flat), hands, actions.tolist(), advantages.tolist(), strict=True))


@pytest.mark.parametrize("company", [COMPANY, {"opponents": ("neural", "random")}])
def test_a_mix_gives_the_rows_that_its_tables_give_alone(tiny, monkeypatch, company):
    # Moves that need no draw are the same in any order.
    monkeypatch.setattr(ppo, "sample_actions", lambda logprobs, noise: (logprobs > -1e8).byte().argmax(dim=1))
    extras = {"tells": True, "profiles": True, "imitate": "neural", "imitation_elsewhere": 0.5}
    learner = learner_for(tiny(mix=MIX, mix_at_once=3, **extras, **company))
    alone = sorted(row for table in learner.deal(240)[0] for row in one_at_a_time(learner.policy(), *table))
    tables, noise = learner.deal(240)
    rollout = ppo.collect(learner.policy(), tables, 0.6, noise)
    together = sorted(rows_of(rollout.inputs, rollout.actions, rollout.advantages))
    assert [seating_of(batch).asks_once for batch, _ in tables] == [company is COMPANY] * 3
    assert [row[:3] for row in together] == [row[:3] for row in alone]
    assert [row[3] for row in together] == pytest.approx([row[3] for row in alone], abs=1e-5)
    assert torch.allclose(learner.policy()(rollout.inputs)[1], rollout.values, atol=1e-6)


def test_a_step_of_a_mix_has_one_forward_pass_and_one_wait_for_the_device(tiny, monkeypatch):
    learner, calls, fetch = learner_for(tiny(mix=("oh_hell", "pocha"), rule="hand_sizes=1")), [], torch.Tensor.numpy
    learner.network.register_forward_hook(lambda *_: calls.append("forward"))
    policy, (tables, noise) = learner.policy(), learner.deal(64)
    monkeypatch.setattr(torch.Tensor, "numpy", lambda tensor, force: calls.append("wait") or fetch(tensor, force=force))
    ppo.collect(policy, tables, 1, noise)
    assert calls == ["forward", "wait"] * 4 + ["wait"]  # four bids, and the empty last turn


def test_a_mix_with_company_resumes_to_the_weights_of_an_unbroken_run(tiny):
    settings = {"mix": MIX, "imitate": "neural", "num_rounds": 120, "anneal_lr": False, "final_ent_coef": 0.1} | COMPANY
    whole = train(tiny("whole", decisions=1500, **settings))
    train(tiny("broken", decisions=1, **settings))
    assert weights_of(train(tiny("broken", decisions=1500, resume=True, **settings))) == weights_of(whole)


@pytest.mark.parametrize("game", ["oh_hell", "wizard", "sevens"])
def test_an_opponent_in_torch_plays_as_it_does_in_numpy(game, monkeypatch):
    agent, cpu, sizes, forward = oh.load_agent("neural", game), torch.device("cpu"), [], Network.forward
    monkeypatch.setattr(Network, "forward", lambda *inputs: sizes.append(len(inputs[1])) or forward(*inputs))
    batch = oh.Batch(game, 600, seed=0)
    step = batch.reset()
    for _ in range(6):
        step = batch.step(step.action_mask.argmax(axis=1))
    views, state, moved = batch.views(), torch.get_rng_state(), in_torch(agent, cpu)
    expected, found = agent.predict(views), moved.predict(views)
    moved.predict(views[:10])
    assert sizes == [600]  # neither the original, nor for a few rows
    assert found.probabilities == pytest.approx(expected.probabilities, abs=1e-4)
    assert found.values == pytest.approx(expected.values, abs=1e-3)
    assert np.array_equal(moved.act(views), agent.act(views))
    assert torch.equal(torch.get_rng_state(), state)
    assert not asking_of(moved).runs_users_code


def test_only_plain_networks_move_to_a_device_and_never_to_the_cpu():
    agents = [oh.load_agent(name) for name in ("neural", "champion", "heuristic")]
    assert [beside_learner(each, torch.device("cuda")) is each for each in agents] == [False, True, True]
    assert beside_learner(agents[0], torch.device("cpu")) is agents[0]
