"""Ids, earlier rounds and `forget` work wherever an agent is seated."""

import copy
import io
import sys

import numpy as np
import pytest

import ohhell_env as oh
from cli.table.serving import Seat, connected, is_over
from ohhell_baselines import evaluate
from ohhell_cli import main
from seats import every_preset, legal_action, play_episode, short
from walks import finished, positions


class Recurrent:
    """Checks at every move that what it remembers under the view's id is this seat's own match."""

    made = []  # noqa: RUF012

    def __init__(self):
        self.memory, self.forgotten, self.most_rounds = {}, set(), 0
        self.made.append(self)

    def choose(self, view):
        assert view.id not in self.forgotten
        before = self.memory.get(view.id, view)
        assert (view.seat, len(view.earlier_rounds)) == (before.seat, view.round)
        now = view if view.round == before.round else view.earlier_rounds[before.round]
        assert now.history[: len(before.history)] == before.history
        assert set(before.hand) <= {*now.hand, *(move for _, move in now.history)}
        self.memory[view.id], self.most_rounds = view, max(self.most_rounds, view.round)
        return view.legal_moves[-1]

    def forget(self, ids):
        for each in ids.tolist():
            assert each not in self.forgotten
            self.memory.pop(each, None)
            self.forgotten.add(each)


def in_the_arena(rules, agent):
    evaluate(agent, {agent: 1, "random": 1}, rules, matches=3)


def in_an_environment(rules, agent):
    env = oh.SeatEnv(rules, opponents=agent)
    env.step(legal_action(env.reset(seed=0)[0]))  # a match that is given up
    play_episode(env)


def in_a_vector(rules, agent, mode="NextStep"):
    envs = oh.SeatVectorEnv(rules, 3, opponents=[agent, "random", agent], autoreset_mode=mode)
    observation, _ = envs.reset(seed=0)
    for _ in range(40):
        observation, *_ = envs.step(legal_action(observation))
    envs.reset(seed=0)
    envs.close()


def in_a_vector_that_restarts_at_once(rules, agent):
    in_a_vector(rules, agent, "SameStep")


def in_a_batch(rules, agent):
    batch = oh.Batch(rules, 3, seed=0, autoreset=False, history=True)
    batch.seat(agent)
    for _ in range(2):
        batch.reset(seed=0)
        while not (step := batch.advance()).done.all():
            batch.step(step.action_mask.argmax(axis=1))


def in_play_outs(rules, agent):
    game = next(game for game in positions(oh.Game(rules, seed=0)) if game.round)
    oh.Batch.from_views([game.view(0)], 3, seed=0, history=True).play_out(agent)
    game.play_out(agent)


@pytest.mark.parametrize("preset", ["oh_hell", "cinquillo"])
@pytest.mark.parametrize(
    "play", [in_the_arena, in_an_environment, in_a_vector, in_a_vector_that_restarts_at_once, in_a_batch, in_play_outs]
)
def test_an_agent_remembers_each_match_and_is_told_when_it_ends(preset, play):
    agent = Recurrent()
    play(oh.make_rules(preset, **short(preset)), agent)
    assert agent.most_rounds and agent.forgotten
    assert agent.memory == {}


def test_at_the_terminal_and_in_the_browser(monkeypatch):
    monkeypatch.setattr(oh, "Recurrent", Recurrent, raising=False)
    monkeypatch.setattr(sys, "stdin", io.StringIO("0\n1\n\n" * 4))
    flags = ["--rule", "hand_sizes=1,1", "--opponents", "ohhell_env:Recurrent", "--hint", "random"]
    Recurrent.made.clear()
    assert main(["play", *flags]) == 0
    with connected("ohhell_env:Recurrent", rules=oh.make_rules(hand_sizes=[2, 1])) as client:
        Seat(client, ["ohhell_env:Recurrent"] * 4).play_until(is_over)
    seated = [agent for agent in Recurrent.made if agent.most_rounds]
    assert [(agent.memory, len(agent.forgotten)) for agent in seated] == [({}, 1)] * 7


def test_a_copy_of_an_environment_is_the_same_match_to_the_copies_of_its_opponents():
    env = oh.SeatEnv(hand_sizes=[3], opponents=Recurrent())
    observation, _ = env.reset(seed=0)
    twin = copy.deepcopy(env)
    assert twin.game.view(1).id == env.game.view(1).id != env.game.clone().view(1).id
    play_episode(twin, start=observation)
    assert twin.game.is_over and not env.game.is_over


@every_preset
def test_the_earlier_rounds_are_the_views_in_which_they_ended(preset):
    game = finished(oh.Game(preset, seed=0, **short(preset)))
    view = game.view(2)
    assert view.sheet == game.sheet
    assert [move for ending in view.earlier_rounds for move in ending.history] == game.history
    assert [(ending.seat, ending.id) for ending in view.earlier_rounds] == [(2, view.id)] * len(game.sheet)
    assert view.earlier_rounds[-1] == view


def test_a_game_that_restarts_in_a_batch_gets_new_ids():
    batch = oh.Batch(num_games=2, seed=0, hand_sizes=[1])
    step, ids = batch.reset(), []
    for _ in range(16):
        ids.append(batch.views(0).ids)
        step = batch.step(step.action_mask.argmax(axis=1))
    assert np.unique(ids, return_counts=True)[1].tolist() == [8] * 4
