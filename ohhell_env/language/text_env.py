"""The Gymnasium environment for language models: one seat, in words."""

import string
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from ohhell_env.api.game import Game, match_of
from ohhell_env.api.rewards import Reward, RewardLike
from ohhell_env.core.descriptions import HOW_TO_REPLY, rules_text
from ohhell_env.core.errors import IllegalMoveError, NoMoveError
from ohhell_env.core.outcome import MARGIN, SCORE, WIN
from ohhell_env.core.rules import Rules, action_id
from ohhell_env.core.single import forced_action
from ohhell_env.core.view import View
from ohhell_env.engine.match import Match
from ohhell_env.engine.presets import RulesLike
from ohhell_env.envs.forfeits import Forfeits
from ohhell_env.envs.seat import SeatEnv
from ohhell_env.language.narrator import Narrator
from ohhell_env.plumbing.checks import one_of, whole_number
from ohhell_env.plumbing.refusals import BadValueError

_AIMS = {
    SCORE: "Your aim is to score as many points as you can.",
    MARGIN: "Your aim is to score as many points as you can above the average of your rivals.",
    WIN: "Your aim is to win.",
}
_HOW_IT_GOES = "Each message tells you what is new. When you have only one legal move, it is made for you."
_LONGEST_TURN = 100_000  # characters. A whole round takes a few thousand


class _AnyText(spaces.Text):
    """A model may say anything. Only `sample` keeps to the length and the characters."""

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


class _Seat(SeatEnv):
    def _observation(self, match: Match, seat: int) -> dict[str, Any]:
        """Nobody reads the numbers, and forced moves would pay for them too."""
        return {}


class TextEnv(gymnasium.Env[str, str]):
    """`SeatEnv` in words: an observation tells what is new, and an action is a model's whole reply.

    Args:
        game: A preset's name, the path of a rules file, or a `Rules` object.
        retries: How often in one turn a reply without a legal move gets the reason and another try.
        on_illegal: What follows the last try. By default it is "forfeit", as in `SeatEnv`. "raise" raises
            `IllegalMoveError`, and "replace" makes a random legal move. `info["illegal_move"]` tells of either move.
        reward: "score", "margin", "win", or a function of a round's results.
        options: House rules, and the other keywords of `SeatEnv` but for `encoding` and `features`.

    Attributes:
        instructions: The rules and the form of a reply, for a system prompt. They are the same in every episode.
        illegal_moves: How many turns have ended in a forfeit or a replaced move, over all episodes.
    """

    metadata = SeatEnv.metadata

    def __init__(
        self,
        game: RulesLike = "oh_hell",
        *,
        retries: int = 1,
        on_illegal: str = "forfeit",
        reward: RewardLike = "score",
        **options: Any,
    ) -> None:
        if unused := sorted(options.keys() & {"encoding", "features"}):
            raise BadValueError(f"TextEnv shows words and no numbers, so it takes no {unused[0]}")
        self._retries = whole_number("retries", retries, 0, 100)
        self._on_illegal = one_of("on_illegal", on_illegal, ("forfeit", "raise", "replace"))
        self._env, paid = _Seat(game, reward=reward, on_illegal="raise", **options), Reward(reward)
        self._forfeits = Forfeits(self.rules, paid)
        aim = [] if paid.function else [_AIMS[paid.code]]
        self.instructions = "\n".join([rules_text(self.rules), "", "# Playing", *aim, _HOW_IT_GOES, HOW_TO_REPLY])
        self.illegal_moves = 0
        self.observation_space = spaces.Text(_LONGEST_TURN, charset=string.printable)
        self.action_space = _AnyText(100, min_length=0, charset=string.printable)
        self.render_mode = self._env.render_mode
        self._asked: View | None = None  # the turn that awaits a reply

    @property
    def rules(self) -> Rules:
        """The preset and its options."""
        return self._env.rules

    @property
    def game(self) -> Game:
        """The game being played. Read it freely, but move through `step`."""
        return self._env.game

    @property
    def seat(self) -> int:
        """The model's seat in this episode."""
        return self._env.seat

    def reset(self, *, seed: int | None = None, options: Mapping[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        """Takes the `seed` and `options` of `SeatEnv`. `info["legal_moves"]` has their names, as after each step."""
        self._env.reset(seed=seed, options=options)
        super().reset(seed=None if seed is None else int(seed))
        self._asked, self._narrator, first = None, Narrator(), self._view()
        self._owed = self._play(None)  # for rounds without a choice. A reset cannot pay, so the first move does
        # Nor can a reset end the episode. If the seat never has a choice, it is asked for its first move all the same.
        return self._tell(first if self.game.is_over else self._view())

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """Makes the move in the reply `action`, plays on to the seat's next choice, and pays for rounds that ended."""
        if (view := self._asked) is None:
            raise IllegalMoveError("no episode is under way: call reset()")
        flags = {}
        try:
            move = view.read_move(action)
        except NoMoveError as refusal:
            reason = f"Your reply was refused: {refusal}.".encode("ascii", "backslashreplace").decode()
            if self._tries_left:
                self._tries_left -= 1
                return f"{reason} Try again.", 0.0, False, False, self._info(view)
            if self._on_illegal == "raise":
                raise
            flags = {"illegal_move": True}
            if self._on_illegal == "forfeit":
                return (
                    f"{reason} You have forfeited.",
                    self._forfeit(view, refusal),
                    True,
                    False,
                    self._info(view) | flags,
                )
            move = view.legal_moves[self.np_random.integers(len(view.legal_moves))]
        reward = self._owed + (0.0 if self.game.is_over else self._play(action_id(self.rules, move)))
        self._owed, self.illegal_moves = 0.0, self.illegal_moves + bool(flags)
        text, info = self._tell(self._view())
        if flags:
            text = f"{reason} This was played for you: {move}.\n{text}"
        return text, reward, self._asked is None, False, info | flags

    def render(self) -> Any:
        """Shows the position, in the way that `render_mode` asks for."""
        return self._env.render()

    def close(self) -> None:
        """Tells the opponents to forget the match."""
        self._env.close()

    def _view(self) -> View:
        return match_of(self._env.game).view(self._env.seat)

    def _play(self, action: int | None) -> float:
        """That move and then the forced ones, all or none. It returns what they were paid."""
        match, reward = match_of(self._env.game), 0.0
        before = match.save()
        try:
            if action is not None:
                reward += self._env.step(action)[1]
            while not match.is_over and (action := forced_action(match.memory)) is not None:
                reward += self._env.step(action)[1]
        except BaseException:  # an opponent failed, and the turn that was told must still be the one to answer
            match.restore(before)
            raise
        return reward

    def _forfeit(self, view: View, refusal: NoMoveError) -> float:
        price: float = self._forfeits.pay(np.array([view.round]), refusal).item()
        self._asked, self.illegal_moves = None, self.illegal_moves + 1
        self.close()
        return price + (0.0 if self.game.is_over else self._owed)

    def _tell(self, view: View) -> tuple[str, dict[str, Any]]:
        self._asked, self._tries_left = view if view.legal_actions else None, self._retries
        return self._narrator.news(view), self._info(view)

    def _info(self, view: View) -> dict[str, Any]:
        return {"legal_moves": view.legal_moves if self._asked else [], "score": view.scores[view.seat]}
