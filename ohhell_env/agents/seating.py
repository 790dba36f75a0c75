"""The one loop in which seated agents move: in the environments, in play-outs, and for the arena and the trainer."""

import functools
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, Protocol, cast

import numpy as np

from ohhell_env.agents.agent import Agent, UnnamedMoveError
from ohhell_env.agents.asking import HASTY, Answer, Asking, asking_of
from ohhell_env.agents.blame import Blame, broken_rules
from ohhell_env.agents.journal import Journal
from ohhell_env.core.errors import NoMoveError
from ohhell_env.core.replies import ReplyError
from ohhell_env.core.state import FIRST, NONE
from ohhell_env.core.view import Views, states_of
from ohhell_env.engine.game_array import GameArray
from ohhell_env.engine.referee import Referee, illegal_rows
from ohhell_env.engine.threads import run_side_by_side, run_sliced
from ohhell_env.kernels.compile import Array, Index, kernel
from ohhell_env.kernels.random import draw_member

_STAND_IN = -2  # a counter under a move's key, apart from those that the agents draw with


class OneTable(Protocol):
    """What a `GameArray` of one game adds, to be played without NumPy."""

    key_for: Callable[[], Index]

    @property
    def mover(self) -> int | None: ...

    def forced(self) -> int | None: ...

    def scratch_view(self, seat: int) -> Views: ...

    def move(self, action: int) -> None: ...


class Seating:
    """The agents at some tables. `roles` are for errors: "the agent", "the partner" or "the opponent"."""

    def __init__(self, agents: Sequence[Agent], roles: Sequence[str], on_illegal: str = "raise") -> None:
        self.agents, self._roles = agents, roles
        self.reads_history = any(asking.reads_history for asking in self._askings)
        self._patience = np.array([asking.patience for asking in self._askings], np.int64)
        self._replaces = Referee(on_illegal).on_illegal == "replace"
        self.journal: Journal | None = None
        self.asks_once = False  # if so, `play` asks for one move at most in each game, and may leave an agent to move
        self.counts = Counter[str]()  # the `decisions` of "the agent", and everybody's `calls`, `retries` and `reused`

    @functools.cached_property
    def _askings(self) -> list[Asking]:
        return [asking_of(agent) for agent in self.agents]

    def __getstate__(self) -> dict[str, Any]:
        """A copy must ask its own copies of the agents."""
        return {name: value for name, value in vars(self).items() if name != "_askings"}

    def play(
        self,
        games: GameArray,
        index: Index,
        seated: Index,
        keys_for: Callable[[Index], Index],
        on_round_end: Callable[[Index], None] | None = None,
        *,
        plays_forced: bool = False,
        replaced: Index | None = None,
    ) -> None:
        """Lets the agents move until, in each game, none of them is to move.

        `seated` is (games, seats): the number of the agent there, or NONE where the caller plays. `keys_for` gives a
        random key for the move to come in some games. `on_round_end` gets the games whose round has just ended, and
        may deal again. With `plays_forced`, a lone legal move is made without asking, in the caller's seats too.
        `replaced`, shaped like `seated`, counts the illegal moves that are replaced.
        """
        may_ask = True
        while len(index):
            # Games whose round ends early wait for the others, which keeps the batches large and the callbacks few.
            index = self._play_round(games, index, seated, keys_for, plays_forced, replaced, may_ask)
            if not len(index) or on_round_end is None:
                return
            on_round_end(index)
            may_ask = not self.asks_once

    def _play_round(
        self,
        games: GameArray,
        index: Index,
        seated: Index,
        keys_for: Callable[[Index], Index],
        plays_forced: bool,
        replaced: Index | None,
        may_ask: bool,
    ) -> Index:
        """Returns the games whose round has ended."""
        ended, moved = [index[:0]], index
        while True:
            if plays_forced:
                ended.append(moved[games.play_forced(moved)])
            movers, waiting = np.empty(len(index), np.int64), np.zeros(len(self.agents), np.int64)
            index = index.copy()
            index = index[: _find_movers(games.states, index, seated, movers, waiting) if may_ask else 0]
            if not len(index):
                return np.sort(np.concatenate(ended))
            queues = [(number, index[movers[: len(index)] == number]) for number in self._next_to_ask(waiting)]
            actions = [self._legal_moves(number, games, queue, keys_for(queue), replaced) for number, queue in queues]
            moved = np.concatenate([queue for _, queue in queues])
            ended.append(moved[games.play_legal(moved, np.concatenate(actions))])
            may_ask = not self.asks_once

    def _next_to_ask(self, waiting: Index) -> list[int]:
        """All the hasty agents, or else the longest queue of the least patient, so that the others' queues grow."""
        numbers = np.flatnonzero(waiting)
        if len(numbers) > 1 and not self.asks_once:
            numbers = numbers[self._patience[numbers] == self._patience[numbers].min()]
            if self._patience[numbers[0]] != HASTY:
                return [int(numbers[waiting[numbers].argmax()])]
        listed: list[int] = numbers.tolist()
        return listed

    def play_alone(self, table: OneTable, seated: Sequence[int]) -> None:
        """`play` for one game, whose index arrays would cost ten times what a built-in agent's move does."""
        while (mover := table.mover) is not None and (number := seated[mover]) != NONE:
            asking = self._askings[number]
            if asking.runs_users_code or asking.reads_history or not asking.at_once:
                action = self._legal_moves(number, cast(GameArray, table), FIRST, table.key_for(), None).item()
            elif (forced := table.forced()) is not None:
                action = forced
            else:
                action = asking.at_once(table.scratch_view(mover), table.key_for()).item()
            table.move(action)

    def forget(self, match_ids: Index, seated: Index) -> None:
        """Tells the agents that some matches are over. `seated` has a row for each."""
        for number, asking in enumerate(self._askings):
            rows, seats = np.nonzero(seated == number)
            if len(rows) and asking.reads_history:
                if self.journal:
                    self.journal.end_matches(match_ids[rows] | seats)
                with asking.blamed("in forget", self._roles[number]):
                    asking.agent.forget(match_ids[rows] | seats)

    def _legal_moves(self, number: int, games: GameArray, index: Index, keys: Index, replaced: Index | None) -> Index:
        asking = self._askings[number]
        views = games.views(index) if asking.reads_history else games.bare_views(index)
        self.counts["decisions"] += len(index) * (self._roles[number] == "the agent")
        journal, stand_ins = self.journal if asking.is_costly else None, dict[int, int]()
        if asking.at_once and not journal:
            actions = self._ask_at_once(number, views, keys, games.num_threads if asking.is_thread_safe else 1)
        else:
            actions, stand_ins = self._gathered(number, views, keys, journal)
        absolute, illegal = games.absolute.decode(games.states, index, actions)
        if illegal:
            rows = illegal_rows(games.states, index, absolute)
            if not self._replaces:
                raise broken_rules(asking.who(self._roles[number]), views[rows[0]], int(actions[rows[0]]))
            absolute[rows] = [stand_ins[row] if row in stand_ins else _stand_in(views, keys, row) for row in rows]
            if replaced is not None:
                replaced[index[rows], games.players(index[rows])] += 1
        return absolute

    def _gathered(
        self, number: int, views: Views, keys: Index, journal: Journal | None
    ) -> tuple[Index, dict[int, int]]:
        """The answers, each saved as it comes. Then, by row, what was played for the saved ones."""
        asking, role = self._askings[number], self._roles[number]
        blamed = functools.partial(Blame, asking.who(role))  # only a user's code is asked a view at a time
        saved = journal.saved(views, keys) if journal else {}
        answers = {row: Answer(decision.action, decision.calls) for row, decision in saved.items()}
        missing = [row for row in range(len(views)) if row not in saved]

        def keep(row: int, answer: Answer) -> None:
            answers[row] = answer
            if journal:
                is_legal = answer.action in views[row].legal_actions
                if not (is_legal or self._replaces):  # it is not saved, or a resume would repeat it for ever
                    if asking.at_once:  # the rest of its batch is paid for, and the caller raises the error
                        return
                    raise broken_rules(asking.who(role), views[row], answer.action)
                played = answer.action if is_legal else _stand_in(views, keys, row)
                journal.save(
                    views[row], int(keys[row]), answer.action, answer.calls, played, at_match_end=asking.remembers
                )

        def ask(row: int, stop: threading.Event) -> None:
            with blamed(view := views[row]):
                answer = asking.answer(view, stop)
                if answer and answer.refusal and not self._replaces:
                    raise answer.refusal
            if answer:
                keep(row, answer)

        if not asking.at_once:
            run_side_by_side(ask, missing, asking.concurrency)
        elif missing:
            for row, action in zip(missing, self._ask_at_once(number, views[missing], keys[missing], 1), strict=True):
                keep(row, Answer(int(action)))
        calls = [answer.calls for answer in answers.values() if answer.calls]
        self.counts.update(calls=sum(calls), retries=sum(calls) - len(calls), reused=len(saved))
        actions = np.array([answers[row].action for row in range(len(views))], np.int64)
        return actions, {row: decision.played for row, decision in saved.items()}

    def _ask_at_once(self, number: int, views: Views, keys: Index, num_threads: int) -> Index:
        asking, actions = self._askings[number], np.empty(len(views), np.int64)
        at_once = cast(Callable[[Views, Index], Index], asking.at_once)

        def ask(rows: slice) -> None:
            actions[rows] = at_once(views if rows.stop - rows.start == len(views) else views[rows], keys[rows])

        with asking.blamed(views, self._roles[number]):
            try:
                run_sliced(ask, len(views), num_threads)
                return actions
            except NoMoveError as error:
                if not self._replaces:
                    raise
                if isinstance(error, UnnamedMoveError) and len(error.actions) == len(views):
                    return error.actions
                if len(views) == 1:
                    return np.full(1, NONE)
                rows = list(range(len(views)))
                if isinstance(error, ReplyError) and (is_there := states_of(views) == error.view).any():
                    del rows[is_there.argmax()]  # the position whose reply was unreadable has had its turn
        # The error cost the other answers, so each is asked for alone, where one more error can cost no other.
        actions[:] = NONE
        for row in rows:
            actions[row] = self._ask_at_once(number, views[row : row + 1], keys[row : row + 1], 1)[0]
        return actions


def _stand_in(views: Views, keys: Index, row: int) -> int:
    """What replaces an illegal move. It is drawn evenly, since any fixed choice is a strategy that beats `random`."""
    states = states_of(views)
    return int(states["first_action"][row]) + draw_member(int(keys[row]), _STAND_IN, int(states["legal"][row]))


@kernel
def _find_movers(states: Array, index: Array, seated: Array, movers: Array, waiting: Array) -> int:
    """Moves the games in which an agent is to move to the front of `index`, and counts them, also for each agent."""
    found = 0
    for game in index:
        if states[game].player != NONE and seated[game, states[game].player] != NONE:
            index[found], movers[found] = game, seated[game, states[game].player]
            waiting[movers[found]] += 1
            found += 1
    return found
