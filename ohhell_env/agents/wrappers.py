"""How users' functions, objects and policies become agents."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ohhell_env.agents.agent import (
    Agent,
    BatchAgent,
    Opinion,
    Prediction,
    UnnamedMoveError,
    action_of,
    actions_of,
    certain_of,
    checked_view,
    checked_views,
    give_name,
    nearest_method,
    prediction_from_opinions,
    probabilities_from_logits,
)
from ohhell_env.agents.asking import HASTY, MOST_PATIENT, Asking, by_public_methods, with_short_cuts
from ohhell_env.agents.features import FeaturesLike
from ohhell_env.agents.user_functions import UserFunction
from ohhell_env.core.codec import Codec
from ohhell_env.core.family import checked_encoding
from ohhell_env.core.state import FIRST, NONE
from ohhell_env.core.view import View, Views, alone, states_of
from ohhell_env.engine.referee import describe_illegal
from ohhell_env.kernels.compile import Array, Index
from ohhell_env.plumbing.checks import integer, integer_array, shown
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError


@with_short_cuts
class UserAgent(Agent):
    """A function of a view, or an object with `choose` or `act`. The object may have `Agent`'s other methods too."""

    def __init__(self, player: Any) -> None:
        self.player = player
        give_name(self, player)

    @property
    def draws_from_predict(self) -> bool:
        return bool(getattr(self.player, "draws_from_predict", False))

    def choose(self, view: View) -> int:
        if hasattr(self.player, "act") and self._nearest("choose", "act") == "act":
            return int(self.act(alone(checked_view(view)))[0])
        return action_of(view, getattr(self.player, "choose", self.player)(checked_view(view)))

    def act(self, views: Views) -> NDArray[np.int64]:
        if self._nearest("act", "choose") == "act":
            return actions_of(views, self.player.act(checked_views(views)))
        return super().act(views)

    def opinion(self, view: View) -> Opinion:
        return Opinion(*self.player.opinion(view)) if hasattr(self.player, "opinion") else super().opinion(view)

    def predict(self, views: Views) -> Prediction:
        if hasattr(self.player, "predict"):
            return Prediction(*self.player.predict(checked_views(views)))
        if hasattr(self.player, "opinion"):
            return prediction_from_opinions(self, views)
        return certain_of(views, self.act(views))

    def forget(self, ids: NDArray[np.int64]) -> None:
        if hasattr(self.player, "forget"):
            self.player.forget(ids)

    def _nearest(self, *names: str) -> str:
        return nearest_method(self.player, *names)

    def _asking(self) -> Asking:
        return replace(
            by_public_methods(self, self._nearest("act", "choose")), remembers=hasattr(self.player, "forget")
        )


@with_short_cuts
class PolicyAgent(BatchAgent):
    """Makes an agent of a trained policy, which sees observations and not views.

    Args:
        policy: A function of (observation, mask) that returns an action id in the same encoding. It may return a logit
            for each action instead: the best legal one is then played, and hints show their softmax.
        encoding: The encoding that the policy was trained on.
        batched: Whether the function takes and returns arrays with a row for each game.
        features: The function of views whose numbers were appended to the observations in training.
    """

    def __init__(
        self,
        policy: Callable[[Any, Any], Any],
        encoding: str = "absolute",
        *,
        batched: bool = False,
        features: FeaturesLike = None,
    ) -> None:
        if not callable(policy):
            raise BadTypeError(f"the policy must be a function of (observation, mask), not {shown(policy)}")
        self._policy, self._batched = policy, batched
        self._encoding = checked_encoding(encoding)
        self._features = None if features is None else UserFunction("features", features)
        give_name(self, policy)

    def predict(self, views: Views) -> Prediction:
        actions, probabilities = self._ask(views, wants_probabilities=True)
        return certain_of(views, actions) if probabilities is None else Prediction(probabilities, None)

    def opinion(self, view: View) -> Opinion:
        actions, probabilities = self._ask(alone(checked_view(view)), wants_probabilities=True)
        chances = np.arange(len(view.rules.moves)) == actions[0] if probabilities is None else probabilities[0]
        return Opinion(int(actions[0]), "probability", {each: float(chances[each]) for each in view.legal_actions})

    def _asking(self) -> Asking:
        return Asking(
            self,
            lambda views, keys: self._own_moves(views),
            reads_history=self._features is not None,
            patience=MOST_PATIENT if self._batched else HASTY,
        )

    def _own_moves(self, views: Views) -> Index:
        return self._ask(views)[0]

    def _ask(self, views: Views, *, wants_probabilities: bool = False) -> tuple[Index, NDArray[np.float32] | None]:
        """The absolute ids, and on request the probabilities if the policy gives logits."""
        codec, states = Codec(checked_views(views).rules, self._encoding), states_of(views)
        index = np.flatnonzero(states["legal"])
        actions, probabilities = np.zeros(len(views), np.int64), None
        if not len(index):
            return actions, None
        observations, masks = codec.observe(states, index)
        if self._features:
            seen = cast(Views, views[index])
            observations = np.hstack([observations, self._features.table(seen, seen, len(seen), None, "(views, k)")])
        if self._batched:
            answers = self._policy(observations, masks.copy())
        else:
            answers = [self._policy(*pair) for pair in zip(observations, masks.copy(), strict=True)]
        if (logits := _as_logits(answers, masks)) is not None:
            answers = np.where(masks, logits, -np.inf).argmax(axis=1)
            if wants_probabilities:
                probabilities = np.zeros((len(views), len(views.rules.moves)), np.float32)
                probabilities[index] = probabilities_from_logits(codec, states.take(index), logits, masks)
        elif not self._batched:
            answers = [integer("a policy's action", answer) for answer in answers]
        chosen = integer_array("a policy's actions", answers, len(index))
        actions[index] = codec.decode(states, index, chosen)[0]
        for row in np.flatnonzero(actions[index] == NONE):
            error = UnnamedMoveError(describe_illegal(codec, states[index[row] + FIRST], int(chosen[row]), NONE))
            error.actions = actions
            raise error
        return actions, probabilities


def _as_logits(answers: Any, masks: Array) -> Array | None:
    """None for answers that are not rows of floats."""

    def plain(answer: Any) -> Any:
        if not hasattr(answer, "detach"):
            return answer
        tensor = answer.detach().cpu()  # NumPy has no bfloat16
        return tensor.double() if tensor.is_floating_point() else tensor

    first = answers[0] if isinstance(answers, list) and answers else answers
    if not isinstance(first, list) and getattr(first, "ndim", 0) == 0:
        return None
    logits = np.asarray([plain(each) for each in answers] if isinstance(answers, list) else plain(answers))
    if logits.dtype.kind not in "fV" or logits.ndim != 2:  # JAX's bfloat16 is of the kind V
        return None
    logits = logits.astype(np.float64)
    if logits.shape != masks.shape:
        raise BadValueError(f"a policy's logits must have the shape of its masks, {masks.shape}, not {logits.shape}")
    if not np.isfinite(np.where(masks, logits, -np.inf).max(axis=1)).all():
        raise BadValueError("a policy's logits for the legal actions must be finite")
    return logits
