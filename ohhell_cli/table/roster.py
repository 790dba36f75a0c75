"""The agents that the page may pick from, by label: it never names a path or a module."""

import functools
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ohhell_baselines import SearchAgent
from ohhell_env import PRESETS, Rules, View, load_agent, make_rules
from ohhell_env.agents.asking import asking_of
from ohhell_env.agents.blame import fault_in
from ohhell_env.agents.loading import agent_names
from ohhell_env.plumbing.checks import shown, unknown
from ohhell_env.plumbing.refusals import BadValueError, RefusalError

USUAL_AGENT = "champion"  # the opponent and the adviser, unless the command line names another


class AgentError(Exception):
    """An agent has failed. The details go to the terminal only, because they may name its cards."""


class Bot:
    """A loaded agent. Whatever goes wrong inside it is an AgentError."""

    def __init__(self, label: str, source: str, rules: Rules, seed: int) -> None:
        self.label = label
        try:
            self._asking = asking_of(load_agent(source, rules, seed))
        except Exception as error:
            if fault_in(error) or not isinstance(error, RefusalError):  # our own refusal says all in its message
                _log_fault(label, error)
            raise BadValueError(f"{label} cannot play this game: {error}") from None

    def choose(self, view: View) -> str:
        with self._blamed():
            return view.rules.moves[self._asking.legal_move(view)]

    def opinion(self, view: View) -> dict[str, Any]:
        """The agent's move, and its number for each legal one, best first.

        An adviser follows no match to its end, so it is told to forget each position that it is asked about.
        """
        with self._blamed():
            action, measure, numbers = self._asking.opinion(view)
            ranked = sorted(view.legal_actions, key=lambda each: (-numbers[each], each != action))
            self._asking.forget(view)
            return {
                "agent": self.label,
                "choice": view.rules.moves[action],
                "measure": measure,
                "is_sampled": isinstance(self._asking.agent, SearchAgent),
                "moves": [{"move": view.rules.moves[each], "number": float(numbers[each])} for each in ranked],
            }

    def forget(self, view: View) -> None:
        with self._blamed():
            self._asking.forget(view)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            _log_fault(self.label, error)
            raise AgentError(f"the agent {self.label} failed; the terminal of `ohhell serve` says how") from None


class Roster:
    """The built-in agents, and those named on the command line, which are tried at once."""

    def __init__(self, named: Sequence[str], rules: Rules) -> None:
        self._sources = {name: name for name in agent_names()}
        self._named = [self._add(source, rules) for source in named]
        self.default = self._named[0] if self._named else USUAL_AGENT
        self.default_for = functools.lru_cache(self._first_that_plays)

    @property
    def labels(self) -> list[str]:
        return list(self._sources)

    def checked(self, label: object) -> str:
        if not isinstance(label, str) or label not in self._sources:
            raise unknown("agent", label, self._sources)
        return label

    def check_offers(self, labels: Iterable[str]) -> None:
        """For a saved match, whose labels are never taken for a path or a module."""
        for label in labels:
            if label not in self._sources:
                raise BadValueError(
                    f"this match is played with {shown(label)}, which this server does not offer: "
                    "name that agent after `ohhell serve`, as when the match began"
                )

    def load(self, label: object, rules: Rules, seed: int = 0) -> Bot:
        label = self.checked(label)
        return Bot(label, self._sources[label], rules, seed)

    def advisers(self, rules: Rules) -> Callable[[object], Bot]:
        """Gives the bot with a label, and loads each only once."""
        load = functools.cache(lambda label: self.load(label, rules))
        return lambda label: load(self.checked(label))

    def _first_that_plays(self, rules: Rules) -> str:
        for label in self._named:
            with suppress(RefusalError):
                return self.load(label, rules).label
        return USUAL_AGENT

    def _add(self, source: str, rules: Rules) -> str:
        _try_loading(source, rules)
        label = stem = Path(os.path.abspath(source)).name if os.path.exists(source) else source
        copies = 1
        while self._sources.setdefault(label, source) != source:
            copies += 1
            label = f"{stem} ({copies})"
        return label


def _try_loading(source: str, rules: Rules) -> None:
    """Weights suit one family of games, and the form offers them all."""
    try:
        load_agent(source, rules)
    except Exception as error:
        for other in map(make_rules, PRESETS):
            with suppress(Exception):
                load_agent(source, other)
                return
        if fault_in(error):
            _log_fault(source, error)
        raise


def _log_fault(agent: str, error: Exception) -> None:
    logging.getLogger(__name__).error("the agent %s failed", agent, exc_info=error)
