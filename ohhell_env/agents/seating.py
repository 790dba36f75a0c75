"""The one loop in which seated agents move: in the environments, in play-outs, and for the arena and the trainer."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, cast

import numpy as np

from ohhell_env.agents.agent import Agent, Answer, UnnamedMoveError, action_of, has_memory, is_thread_safe, name_of
from ohhell_env.agents.blame import Blame, broken_rules
from ohhell_env.agents.journal import Journal
from ohhell_env.core.errors import NoMoveError
from ohhell_env.core.replies import ReplyError
from ohhell_env.core.state import FIRST, NONE
from ohhell_env.core.view import View, Views, states_of, views_of
from ohhell_env.engine.game_array import GameArray
from ohhell_env.engine.referee import Referee, first_legal, illegal_rows
from ohhell_env.engine.threads import run_sliced
from ohhell_env.kernels.compile import Array, Index, kernel
from ohhell_env.plumbing.checks import shown


class OneTable(Protocol):
    """What a `GameArray` of one game adds, to be played without NumPy."""

    key_for: Callable[[], Index]

    @property
    def mover(self) -> int | None: ...

    def forced(self) -> int | None: ...

    def scratch_view(self, seat: int) -> Views: ...

    def move(self, action: int) -> None: ...


class Seating:
    """The agents at some tables. `roles` are for errors: "the agent" or "the opponent"."""

    def __init__(self, agents: Sequence[Agent], roles: Sequence[str], on_illegal: str = "raise") -> None:
        self.agents = agents
        self.has_memory = any(map(has_memory, agents))
        self._who = [f"{role} {shown(name_of(agent))}" for role, agent in zip(roles, agents, strict=True)]
        self._replaces = Referee(on_illegal).on_illegal == "replace"
        self._is_costly = np.array([agent._is_costly for agent in agents], np.bool_)
        self._is_measured = [role == "the agent" for role in roles]
        self.journal: Journal | None = None
        self.counts = Counter[str]()  # the `decisions` of "the agent", and everybody's `calls` and `retries`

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
        while len(index):
            # Games whose round ends early wait for the others, which keeps the batches large and the callbacks few.
            index = self._play_round(games, index, seated, keys_for, plays_forced, replaced)
            if not len(index) or on_round_end is None:
                return
            on_round_end(index)

    def _play_round(
        self,
        games: GameArray,
        index: Index,
        seated: Index,
        keys_for: Callable[[Index], Index],
        plays_forced: bool,
        replaced: Index | None,
    ) -> Index:
        """Returns the games whose round has ended."""
        ended = [index[:0]]
        while True:
            if plays_forced:
                ended.append(index[games.play_forced(index)])
            movers = np.empty(len(index), np.int64)
            _find_movers(games.states, index, seated, movers)
            moving = np.flatnonzero(movers != NONE)
            index, movers = index[moving], movers[moving]
            if not len(index):
                return np.sort(np.concatenate(ended))
            ready = index
            if self._is_costly.any() and (is_cheap := ~self._is_costly[movers]).any():  # the costly wait for the rest
                ready, movers = index[is_cheap], movers[is_cheap]
            actions = np.empty(len(ready), np.int64)
            for number in np.flatnonzero(np.bincount(movers)).tolist():
                rows = np.flatnonzero(movers == number)
                theirs = ready[rows]
                actions[rows] = self._legal_moves(number, games, theirs, keys_for(theirs), replaced)
            ended.append(ready[games.play_legal(ready, actions)])

    def play_alone(self, table: OneTable, seated: Sequence[int]) -> None:
        """`play` for one game, whose index arrays would cost ten times what a built-in agent's move does."""
        while (mover := table.mover) is not None and (number := seated[mover]) != NONE:
            if not is_thread_safe(agent := self.agents[number]):
                action = self._legal_moves(number, cast(GameArray, table), FIRST, table.key_for(), None).item()
            elif (forced := table.forced()) is not None:
                action = forced
            else:
                action = agent._act_with_keys(table.scratch_view(mover), table.key_for()).item()
            table.move(action)

    def forget(self, match_ids: Index, seated: Index) -> None:
        """Tells the agents that some matches are over. `seated` has a row for each."""
        for number, agent in enumerate(self.agents):
            rows, seats = np.nonzero(seated == number)
            if len(rows) and has_memory(agent):
                with Blame(self._who[number], "in forget"):
                    agent.forget(match_ids[rows] | seats)

    def _legal_moves(self, number: int, games: GameArray, index: Index, keys: Index, replaced: Index | None) -> Index:
        agent = self.agents[number]
        views = games.views(index) if has_memory(agent) else games.bare_views(index)
        self.counts["decisions"] += len(index) * self._is_measured[number]
        journal = self.journal if self.journal and self.journal.is_kept(agent) else None
        if agent._acts_in_batches() and not (journal or agent._is_costly):
            actions = self._ask_at_once(number, views, keys, games.num_threads if is_thread_safe(agent) else 1)
        else:
            actions = self._gathered(number, views, keys, journal)
        absolute, illegal = games.absolute.decode(games.states, index, actions)
        if illegal:
            rows = illegal_rows(games.states, index, absolute)
            if not self._replaces:
                raise broken_rules(self._who[number], views[rows[0]], int(actions[rows[0]]))
            absolute[rows] = first_legal(games.states, index[rows])
            if replaced is not None:
                replaced[index[rows], games.players(index[rows])] += 1
        return absolute

    def _gathered(self, number: int, views: Views, keys: Index, journal: Journal | None) -> Index:
        def ask(rows: list[int]) -> Iterator[Answer]:
            some = views[rows]
            for answer in self._answers(number, some, keys[rows]):
                if not self._replaces and answer.action not in (view := some[answer.row]).legal_actions:
                    raise broken_rules(self._who[number], view, answer.action)  # or a resume would repeat it for ever
                yield answer

        actions = np.empty(len(views), np.int64)
        for row, action, calls in journal.answers(views, keys, ask) if journal else self._answers(number, views, keys):
            actions[row] = action
            if calls:
                self.counts.update(calls=calls, retries=calls - 1)
        return actions

    def _answers(self, number: int, views: Views, keys: Index) -> Iterator[Answer]:
        agent = self.agents[number]
        if agent._is_costly:
            answers = agent._answer_each(views, replaces=self._replaces)
            while True:
                with Blame(self._who[number], views):
                    answer = next(answers, None)
                if answer is None:
                    return
                yield answer
        elif agent._acts_in_batches():
            yield from itertools.starmap(Answer, enumerate(self._ask_at_once(number, views, keys, 1).tolist()))
        else:
            yield from (Answer(row, self._ask_one(number, view)) for row, view in enumerate(views))

    def _ask_one(self, number: int, view: View) -> int:
        with Blame(self._who[number], view):
            try:
                return action_of(view, self.agents[number].choose(view))
            except NoMoveError:
                if not self._replaces:
                    raise
                return NONE

    def _ask_at_once(self, number: int, views: Views, keys: Index, num_threads: int) -> Index:
        agent, actions = self.agents[number], np.empty(len(views), np.int64)

        def ask(rows: slice) -> None:
            part = views if rows.stop - rows.start == len(views) else views_of(views.rules, states_of(views)[rows])
            actions[rows] = agent._act_with_keys(part, keys[rows])

        with Blame(self._who[number], views):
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


@kernel
def _find_movers(states: Array, index: Array, seated: Array, movers: Array) -> None:
    for row, game in enumerate(index):
        movers[row] = NONE if states[game].player == NONE else seated[game, states[game].player]
