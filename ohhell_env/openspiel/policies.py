"""An OpenSpiel policy as one of our agents, and the other way round."""

import functools
from typing import Any

import numpy as np

from ohhell_env.agents.agent import Agent, Opinion, checked_view, give_name
from ohhell_env.agents.asking import Asking, asking_of, with_short_cuts
from ohhell_env.agents.loading import AgentLike, load_agent
from ohhell_env.core.rules import Rules
from ohhell_env.core.view import View, alone
from ohhell_env.openspiel.game import SpielGame, SpielState, load_game
from ohhell_env.plumbing.checks import import_extra, seed_or_fresh, shown
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError

_Policy: Any = import_extra("open_spiel.python.policy", "openspiel").Policy


@functools.lru_cache(maxsize=16)
def _game_for(rules: Rules) -> Any:
    return load_game(rules)


@with_short_cuts
class OpenSpielAgent(Agent):
    """An agent that draws its moves, by `seed`, from an OpenSpiel `policy` for `load_game` of the same rules.

    The policy is shown a state that is drawn from the seat's view, and never the real one.
    """

    draws_from_predict = True

    def __init__(self, policy: Any, seed: int | None = None) -> None:
        if not hasattr(policy, "action_probabilities"):
            raise BadTypeError(f"an OpenSpiel policy has action_probabilities(state), which {shown(policy)} lacks")
        self._policy, self._generator = policy, np.random.default_rng(seed_or_fresh(seed))
        give_name(self, type(policy).__name__)

    def _asking(self) -> Asking:
        return Asking(self, reads_history=False)

    def choose(self, view: View) -> int:
        return self._own_opinion(view).action

    def opinion(self, view: View) -> Opinion:
        return self._own_opinion(view)

    def _own_opinion(self, view: View) -> Opinion:
        game = _game_for(checked_view(view).rules)
        made_for = getattr(self._policy, "game", game)
        if getattr(made_for, "rules", None) != game.rules:
            raise BadValueError(
                f"this policy is for {getattr(made_for, 'rules', made_for)}, and cannot play {game.rules}"
            )
        given = self._policy.action_probabilities(game.state_behind(view, int(self._generator.integers(2**63))))
        chances = np.array([given.get(action, 0) for action in view.legal_actions], np.float64)
        if not (chances >= 0).all() or not abs(chances.sum() - 1) < 1e-3:
            raise BadValueError(f"a policy's chances of the legal moves must add up to 1, but it gave {shown(given)}")
        chances /= chances.sum()
        action = int(self._generator.choice(view.legal_actions, p=chances))
        return Opinion(action, "probability", dict(zip(view.legal_actions, chances.tolist(), strict=True)))


class AgentPolicy(_Policy):  # type: ignore[misc]
    """The probabilities that an `agent` predicts, as an OpenSpiel policy for a `game` from `load_game`.

    The `seed` is the agent's.
    """

    def __init__(self, game: Any, agent: AgentLike, seed: int | None = None) -> None:
        if not isinstance(game, SpielGame):
            raise BadTypeError(f"the game must come from ohhell_env.openspiel.load_game, not be {shown(game)}")
        super().__init__(game, list(range(game.num_players())))
        self._agent = load_agent(agent, game.rules, seed)

    def action_probabilities(self, state: SpielState, player_id: int | None = None) -> dict[int, float]:
        """The chance of each legal action in this `state`, for the seat `player_id`, or else for the seat to move."""
        view = checked_view(state.view(state.current_player() if player_id is None else player_id))
        asking = asking_of(self._agent)
        with asking.blamed(view):
            chances = np.asarray(asking.predict(alone(view)).probabilities, np.float64)[0, view.legal_actions]
        asking.forget(view)  # states come in any order and never say that they are done with
        return dict(zip(view.legal_actions, (chances / chances.sum()).tolist(), strict=True))
