"""The agent that learns its opponents' styles as a match goes on."""

import functools
from collections.abc import Hashable

import numpy as np

from ohhell_baselines.neural.advice import advice_features
from ohhell_baselines.neural.agent import NeuralAgent, rows_of
from ohhell_baselines.neural.choices import choice_for, neural_can_play, neural_knows, shipped_weights
from ohhell_baselines.neural.network import Floats
from ohhell_baselines.neural.profiles.features import agreements, profile_features
from ohhell_baselines.neural.weights import Weights
from ohhell_baselines.registry import players_of
from ohhell_baselines.scripted.agents import HeuristicAgent
from ohhell_env import Opinion, Prediction, Rules, View, Views
from ohhell_env.agents.agent import checked_view, checked_views
from ohhell_env.agents.asking import with_short_cuts
from ohhell_env.engine.presets import RulesLike
from ohhell_env.kernels.compile import Index
from ohhell_env.plumbing.refusals import BadValueError

_SKILLED = (0, 0.1)  # agreement with `heuristic`. Skilled networks reach 0.3, and `random` is far below 0
_PREDICTABLE = (0.5, 0.65)  # agreement with a yardstick. One that plays just like it has 0.7 after a round
_CARD_CAUTION, _BID_CAUTION = 2.5, 5  # added to the logit of `heuristic`'s move


def champion_weights(rules: Rules) -> Weights:
    return shipped_weights(rules, "champion")


@with_short_cuts
class ChampionAgent(NeuralAgent):
    """The strongest agent over a match. It reads its opponents from `view.earlier_rounds`.

    At a table where `neural` or `heuristic` is stronger than its own networks, it plays as that agent.

    Args:
        rules: A preset, a rules file or a rules object. The agent can sit at any table of the same family.
        seed: Fixes its draws under a temperature. Without one, the same view always gets the same move.
        temperature: As for `NeuralAgent`.
    """

    def __init__(self, rules: RulesLike = "oh_hell", seed: int | None = None, temperature: float = 0) -> None:
        self._heuristic = HeuristicAgent(rules, seed)
        super().__init__(rules, seed, temperature=temperature)

    def opinion(self, view: View) -> Opinion:
        """Returns its move in `view`, with each legal move's probability, or its stand-in's opinion."""
        stand_in = self._stand_in(checked_view(view).rules)
        return stand_in.opinion(view) if stand_in else super().opinion(view)

    def predict(self, views: Views) -> Prediction:
        """Returns its network's prediction for each of `views`. Where it has no network, its move is certain."""
        stand_in = self._stand_in(checked_views(views).rules)
        return stand_in.predict(views) if stand_in else super().predict(views)

    def _reads_history(self) -> bool:
        """It may yet be seated at another table of the family than the one that it was loaded for."""
        return players_of(self._rules.family).profiles is not None

    def _stand_in(self, rules: Rules) -> HeuristicAgent | None:
        self._check_family(rules.family)
        if choice_for("champion", rules).player != "heuristic":
            return None
        if self._temperature:
            raise BadValueError("at this table champion plays as heuristic, which has no temperature")
        return self._heuristic

    def _choose_each(self, views: Views, keys: Index) -> Index:
        stand_in = self._stand_in(views.rules)
        return stand_in._choose_each(views, keys) if stand_in else super()._choose_each(views, keys)

    def _weights_for(self, rules: Rules) -> Weights:
        return champion_weights(rules)

    def _check_fits(self, rules: Rules) -> None:
        if not self._stand_in(rules):
            champion_weights(rules).check_fits(rules, "champion", plays_any_scoring=True)

    def _network_name(self, rules: Rules) -> str:
        return "none, since it plays as heuristic" if self._stand_in(rules) else super()._network_name(rules)

    def _identity(self, rules: Rules) -> Hashable:
        stand_in = self._stand_in(rules)
        return stand_in._identity(rules) if stand_in else super()._identity(rules)

    def _outputs(self, views: Views) -> tuple[Floats, Floats]:
        profiles, shares = _profiles_and_shares(views)
        logits, values = champion_weights(views.rules).outputs(views, profiles=profiles)
        return _leaning(views, logits, shares), values

    def _logits(self, views: Views) -> Floats:
        profiles, shares = _profiles_and_shares(views)
        if (shares == 1).all():  # its own network would count for nothing
            return shipped_weights(views.rules).logits(views)
        weights, rows = champion_weights(views.rules), np.flatnonzero(shares < 1)
        logits = np.zeros((len(views), weights.codec_for(views.rules).num_actions), np.float32)
        logits[rows] = weights.outputs(rows_of(views, rows), profiles=None if profiles is None else profiles[rows])[0]
        return _leaning(views, logits, shares)


def _profiles_and_shares(views: Views) -> tuple[Floats | None, Floats]:
    """The say that `neural` has in each view, and the profiles if they were needed for that.

    Learning to exploit costs a network some of `neural`'s precision, which pays more against skilled players.
    """
    if not choice_for("champion", views.rules).leans or not neural_knows(views.rules):
        return None, np.zeros(len(views), np.float32)
    skill, predictability = agreements(profiles := profile_features(views))
    shares = np.interp(skill, _SKILLED, (0, 1)) * np.interp(predictability, _PREDICTABLE, (1, 0))
    return profiles, shares.astype(np.float32)


@functools.lru_cache(maxsize=256)
def _needs_caution(rules: Rules) -> bool:
    """Where a miss pays, the networks have little practice, and their doubtful moves are worse than `heuristic`'s."""
    return players_of(rules.family).pay_of_a_miss(rules) > 0 and not neural_can_play(rules)


def _leaning(views: Views, logits: Floats, shares: Floats) -> Floats:
    """Its own network's `logits`, changed in place."""
    if len(rows := np.flatnonzero(shares)):
        own, share = logits[rows], shares[rows, None]
        neural = shipped_weights(views.rules).logits(rows_of(views, rows))
        logits[rows] = (1 - share) * np.where(own > -np.inf, own, 0) + share * neural
    if _needs_caution(views.rules):
        codec = champion_weights(views.rules).codec_for(views.rules)
        caution = np.where(np.arange(codec.num_actions) < codec.num_cards, _CARD_CAUTION, _BID_CAUTION)
        logits += caution * advice_features(codec, views)
    return logits
