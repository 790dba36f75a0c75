"""Reads an agent's policy off it, by asking it at every state."""

import numpy as np

from ohhell_baselines.search.agent import SearchAgent
from ohhell_baselines.solving.subgame import Subgame
from ohhell_baselines.solving.values import Floats
from ohhell_env import Agent, Batch, Views
from ohhell_env.agents.agent import certain_of
from ohhell_env.agents.asking import asking_of
from ohhell_env.agents.blame import position_of
from ohhell_env.plumbing.refusals import BadValueError

_ANSWERS_TO_COMPARE = 256  # for each batch at least, so that a rare draw shows in a tiny game too
_ROUNDING = 1e-3


class PolicyReader:
    def __init__(self, agent: Agent, *, predict: bool) -> None:
        self._asking = asking_of(agent)
        self._who, self._predicts = self._asking.who(), predict or self._asking.draws_from_predict
        if isinstance(agent, SearchAgent) and not self._asking.overridden:
            raise BadValueError(f"{self._who} draws deals at random, so its policy cannot be known exactly")

    def policy(self, game: Subgame, shift: int) -> Floats:
        """When place 0 is at seat `shift`."""
        policy = np.ones(len(game.actions))
        for rows, batch in game.positions(shift, history=self._asking.reads_history):
            sequences, states = game.sequences_of(rows)
            chances = self._steady_answers(batch)[states, game.actions[sequences]]
            policy[sequences] = chances / np.bincount(states, chances)[states]
        return policy

    def _steady_answers(self, batch: Batch) -> Floats:
        views, size = batch.views(), batch.num_games
        answers = self._answers(views)
        for _ in range(-(-_ANSWERS_TO_COMPARE // size)):
            differs = np.abs(self._answers(batch.take(np.arange(size)).views()) - answers).max(axis=1) > _ROUNDING
            if differs.any():
                advice = "Its `predict` must give the chances of its moves, and not one draw from them"
                if not self._predicts:
                    advice = "If its `predict` gives the chances of its moves, ask for that with predict (--predict)"
                raise BadValueError(
                    f"{self._who} draws at random: it gave two answers {position_of(views[differs.argmax()])}. {advice}"
                )
        return answers

    def _answers(self, views: Views) -> Floats:
        asking = self._asking
        with asking.blamed(views):
            prediction = asking.predict(views) if self._predicts else certain_of(views, asking.act(views))
            chances, legal = np.array(prediction.probabilities, np.float64), views.legal_actions
            asking.agent.forget(views.ids)
            if chances.shape != legal.shape:
                raise BadValueError(f"its probabilities must have the shape {legal.shape}, not {chances.shape}")
        is_sound = (chances >= 0).all(axis=1) & (np.abs(chances.sum(axis=1) - 1) < _ROUNDING)
        is_sound &= np.where(legal, 0, chances).sum(axis=1) < _ROUNDING
        if not is_sound.all():
            raise BadValueError(
                f"the probabilities of {self._who} must be spread over the legal moves and add up to 1, "
                f"and are not {position_of(views[is_sound.argmin()])}"
            )
        return chances
