"""The game, its states and their observer, as OpenSpiel's own types. A `Game` does all the playing."""

import json
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, unquote

import numpy as np

from ohhell_env.api.dealt import deal_shapes
from ohhell_env.api.game import Game
from ohhell_env.core.codec import Codec
from ohhell_env.core.family import family_of
from ohhell_env.core.rules import Rules, deck_of, given_options
from ohhell_env.core.view import View
from ohhell_env.engine.presets import RulesLike, make_rules
from ohhell_env.openspiel.chance import ROUND, Dealing, nodes_in
from ohhell_env.plumbing.checks import import_extra, one_of
from ohhell_env.plumbing.limits import MAX_PLAYERS
from ohhell_env.plumbing.refusals import BadValueError

pyspiel: Any = import_extra("pyspiel", "openspiel")

NAME = "python_ohhell_env"
POINTS = ("margin", "score")
_STRINGS_KEPT = 100_000
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


def load_game(game: RulesLike = "oh_hell", *, points: str = "margin", **options: Any) -> Any:
    """Makes a `pyspiel.Game` of one round, which chance draws from the schedule.

    Args:
        game: A preset's name, the path of a rules file, or a `Rules` object.
        points: What the round pays: "margin", which sums to zero, or "score".
        options: House rules, such as `num_players=5`.
    """
    rules = make_rules(game, **options)
    given = {name: value for name, value in rules.to_dict().items() if name in given_options(rules)}
    # OpenSpiel stores a game as one line, in which commas, brackets and equals signs have meanings.
    parameters = {
        "preset": rules.preset,
        "points": one_of("points", points, POINTS),
        "options": quote(json.dumps(given)),
    }
    return pyspiel.load_game(NAME, parameters)


def _game_type(points: str) -> Any:
    kinds = pyspiel.GameType
    return kinds(
        short_name=NAME,
        long_name="ohhell-env",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if points == "margin" else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=MAX_PLAYERS,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"preset": "oh_hell", "points": "margin", "options": quote("{}")},
    )


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, parameters: dict[str, str]) -> None:
        options = json.loads(unquote(parameters["options"]))
        self.rules = rules = make_rules({**options, "preset": parameters["preset"]}, episode="round")
        self.points = points = one_of("points", parameters["points"], POINTS)
        least, most = family_of(rules).score_bounds(rules)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(rules.moves),
            max_chance_outcomes=max(deck_of(rules).size, len(deal_shapes(rules))),
            num_players=rules.num_players,
            min_utility=least - most if points == "margin" else least,
            max_utility=most - least if points == "margin" else most,
            utility_sum=0.0 if points == "margin" else None,
            max_game_length=family_of(rules).most_moves(rules),
        )
        super().__init__(_game_type(points), info, parameters)

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own way loses the attributes."""
        return SpielGame, (self.get_parameters(),)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def max_chance_nodes_in_history(self) -> int:
        return max(map(nodes_in, deal_shapes(self.rules)))

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> "Observer | None":
        """The only observation is all that one seat knows. OpenSpiel expects None for any other."""
        if parameters:
            raise BadValueError("the observation takes no parameters")
        is_one_seats = not kind or (kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER)
        return Observer(self.rules) if is_one_seats else None

    def state_behind(self, view: View, seed: int) -> "SpielState":
        """A state drawn evenly from those that give this view."""
        sample, state = view.resample(seed), self.new_initial_state()
        (deal,) = sample.deals
        if deal_shapes(self.rules)[0].round is not None:
            deal.setdefault("round", view.round)
            if deal["round"] >= self.rules.num_rounds:
                raise BadValueError("a tie-break round is no part of the OpenSpiel game: play with tie_break='shared'")
        for action in (*Dealing.of(self.rules, deal).drawn, *(sample.action_id(move) for _, move in sample.history)):
            state.apply_action(action)
        if state.view(view.seat).legal_actions != view.legal_actions:
            raise BadValueError(
                "the scores bar a move here, as under hook_leader_only, and the OpenSpiel game has none"
            )
        return state


class SpielState(pyspiel.State):  # type: ignore[misc]
    """OpenSpiel clones a state by a deep copy of its attributes."""

    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self._dealing, self._pays_margins = Dealing(game.rules), game.points == "margin"
        self._game: Game | None = None

    def view(self, seat: int) -> View:
        return self._dealt().view(seat)

    def _dealt(self) -> Game:
        if self._game is None:
            raise BadValueError("the cards are still being dealt")
        return self._game

    def current_player(self) -> int:
        seat = _CHANCE if self._game is None else self._game.current_player
        return _TERMINAL if seat is None else seat

    def is_terminal(self) -> bool:
        return self._game is not None and self._game.is_over

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self._dealing.outcomes() if self._game is None else []

    def _legal_actions(self, seat: int) -> list[int]:
        return self._dealt().legal_actions()

    def _apply_action(self, action: int) -> None:
        if self._game is not None:
            self._game.step(action)
            return
        self._dealing = self._dealing.after(action)
        if self._dealing.is_complete:
            self._game = Game(self._dealing.rules, seed=0, deals=[self._dealing.deal()])

    def _action_to_string(self, seat: int, action: int) -> str:
        return self._dealing.name_of(action) if seat == _CHANCE else self._dealing.rules.moves[action]

    def returns(self) -> list[float]:
        rules = self._dealing.rules
        scores = self._dealt().scores if self.is_terminal() else [0] * rules.num_players
        return list(rules.margins(scores).tolist() if self._pays_margins else scores)

    def resample_from_infostate(self, seat: int, draw: Callable[[], float]) -> "SpielState":
        state: SpielState = self.get_game().state_behind(self.view(seat), int(draw() * 2**53))
        return state

    def __str__(self) -> str:
        """Some algorithms take it for the state's identity, so it holds the whole history."""
        return f"history {self.history_str()}\n{self._game or ''}"


class Observer:
    """The seat, and the `absolute` encoding, which forgets nothing of a round. It has no cards until all are dealt."""

    def __init__(self, rules: Rules) -> None:
        layout = Codec(rules, "absolute").layout
        self.tensor = np.zeros(rules.num_players + layout.size, np.float32)
        self._seat, self._observation = np.split(self.tensor, [rules.num_players])
        self.dict = {"seat": self._seat, **layout.split(self._observation)}
        self._strings: dict[int, str] = {}  # by key, which is much quicker to get

    def set_from(self, state: SpielState, player: int) -> None:
        self.tensor.fill(0)
        self._seat[player] = 1
        if state._game is not None:
            self._observation[:] = state._game.observe(player)

    def string_from(self, state: SpielState, player: int) -> str:
        if state._game is None:
            return f"seat {player} waits for the deal"
        if len(self._strings) == _STRINGS_KEPT:
            self._strings.clear()
        key = state._game.information_key(player)
        if key not in self._strings:
            self._strings[key] = repr(state._game.information_state(player))
        return f"round {state._dealing.drawn[ROUND]} {self._strings[key]}"


pyspiel.register_game(_game_type("margin"), SpielGame)
