"""Reads an agent's chances off it: from `predict` only if it draws from that, and otherwise its one move."""

import numpy as np
from numpy.typing import NDArray

from ohhell_baselines.search.agent import SearchAgent
from ohhell_env import Agent, Views
from ohhell_env.agents.agent import certain_of
from ohhell_env.agents.asking import asking_of
from ohhell_env.agents.blame import position_of
from ohhell_env.core.view import kept_rounds_of, states_of, views_of
from ohhell_env.engine.history import fresh_ids
from ohhell_env.kernels.compile import Index
from ohhell_env.plumbing.refusals import BadValueError

Floats = NDArray[np.float64]

ROUNDING = 1e-3
_ANSWERS_TO_COMPARE = 256  # for each batch at least, so that a rare draw shows in a tiny game too
_ADVICE = "If its `predict` gives the chances of its moves, set `draws_from_predict = True` on its class"


class UnknownPolicyError(BadValueError):
    """The agent's chances cannot be read."""


class DrawsDeals:
    """Marks an agent that, as `search` does, chooses on deals that it draws at random."""


def draws_deals(agent: Agent) -> bool:
    return isinstance(agent, SearchAgent | DrawsDeals) and not asking_of(agent).overridden


def checked_chances(who: str, views: Views, chances: Floats) -> Floats:
    """For views that each have a move to make."""
    legal = views.legal_actions
    if chances.shape != legal.shape:
        raise BadValueError(f"the probabilities of {who} must have the shape {legal.shape}, not {chances.shape}")
    is_sound = (chances >= 0).all(axis=1) & (np.abs(chances.sum(axis=1) - 1) < ROUNDING)
    is_sound &= np.where(legal, 0, chances).sum(axis=1) < ROUNDING
    if not is_sound.all():
        raise BadValueError(
            f"the probabilities of {who} must be spread over the legal moves and add up to 1, "
            f"and are not {position_of(views[is_sound.argmin()])}"
        )
    return chances


class PolicyReader:
    def __init__(self, agent: Agent, *, predict: bool = False) -> None:
        self.agent, self.asking = agent, asking_of(agent)
        self.who, self._predicts = self.asking.who(), predict or self.asking.draws_from_predict
        if draws_deals(agent):
            raise UnknownPolicyError(f"{self.who} draws deals at random, so its policy cannot be known exactly")

    def steady_chances(self, views: Views, advice: str = _ADVICE) -> Floats:
        """It is asked again, and refused if its answers differ. `advice` is for an agent that was asked to move."""
        chances = self.chances(views)
        for _ in range(-(-_ANSWERS_TO_COMPARE // len(views))):
            differs = np.abs(self.chances(views) - chances).max(axis=1) > ROUNDING
            if differs.any():
                if self._predicts:
                    advice = "Its `predict` must give the chances of its moves, and not one draw from them"
                raise UnknownPolicyError(
                    f"{self.who} draws at random: it gave two answers {position_of(views[differs.argmax()])}. {advice}"
                )
        return chances

    def chances(self, views: Views, keys: Index | None = None) -> Floats:
        """(views, actions). Each view is a new match to the agent. One of ours draws from `keys`, if given."""
        states = states_of(views)
        views = views_of(views.rules, states, fresh_ids(len(views)) | states["viewer"], kept_rounds_of(views))
        with self.asking.blamed(views):
            prediction = self.asking.predict(views) if self._predicts else certain_of(views, self._moves(views, keys))
            chances = np.array(prediction.probabilities, np.float64)
            self.agent.forget(views.ids)
        return checked_chances(self.who, views, chances)

    def _moves(self, views: Views, keys: Index | None) -> Index:
        at_once = self.asking.at_once
        return at_once(views, keys) if at_once and keys is not None else self.asking.act(views)
