"""The decisions of an evaluation, kept in a file as they are made, so that a second try need not ask for them again.

The first line says what is being measured. Each later one is a decision: [key, position, action, calls]. The key is
that of the move in its match. The position is the view's information key, which shows if play has gone another way.
"""

import json
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ohhell_env.agents.agent import Agent, Answer
from ohhell_env.core.keys import information_keys
from ohhell_env.core.view import Views, states_of
from ohhell_env.kernels.compile import Index
from ohhell_env.plumbing.checks import check_version, shown
from ohhell_env.plumbing.files import open_text, write_atomically
from ohhell_env.plumbing.refusals import BadValueError

FORMAT, VERSION = "ohhell-decisions", 1


class Journal:
    """`about` holds JSON values. `is_kept` says whose decisions are worth keeping."""

    def __init__(self, path: Path, about: Mapping[str, Any], is_kept: Callable[[Agent], bool]) -> None:
        self.path, self.is_kept, self._lock = path, is_kept, threading.Lock()
        self._known: dict[int, list[int]] = {}
        lines = [json.dumps({"format": FORMAT, "version": VERSION, **about})]
        if path.exists():
            self._read(json.loads(lines[0]))
        lines += [json.dumps([key, *rest]) for key, rest in self._known.items()]
        write_atomically(path, "".join(f"{line}\n" for line in lines).encode(), durable=True)  # without a cut-off line

    def _read(self, wanted: dict[str, Any]) -> None:
        with open_text(self.path) as file:
            lines = [(number, line) for number, line in enumerate(file, 1) if line.strip()]
        for place, (number, line) in enumerate(lines):
            try:
                entry = json.loads(line)
            except (ValueError, RecursionError):
                if place == len(lines) - 1 and not line.endswith("\n"):
                    return
                entry = None
            if place == 0 and isinstance(entry, dict) and entry.get("format") == FORMAT:
                self._check_same(entry, wanted)
            elif place and isinstance(entry, list) and [type(each) for each in entry] == [int] * 4:
                self._known[entry[0]] = entry[1:]
            else:
                raise BadValueError(f"{self.path}, line {number}: this is no line of an evaluation's decisions")

    def _check_same(self, stored: dict[str, Any], wanted: dict[str, Any]) -> None:
        check_version(str(self.path), stored["version"] if type(stored.get("version")) is int else 0, VERSION)
        changes = [
            f"{name} was {shown(stored.get(name))}, not {shown(value)}"
            for name, value in wanted.items()
            if stored.get(name) != value
        ]
        if changes:
            raise BadValueError(
                f"cannot resume from {self.path}: {'; '.join(changes)}. Name another file to start afresh"
            )

    def answers(self, views: Views, keys: Index, ask: Callable[[list[int]], Iterable[Answer]]) -> Iterator[Answer]:
        """Those that are known, and then those that `ask` gives for the other rows, which it numbers from 0."""
        positions, names, missing = information_keys(states_of(views)).tolist(), keys.tolist(), []
        for row, key in enumerate(names):
            if key not in self._known:
                missing.append(row)
            elif self._known[key][0] == positions[row]:
                yield Answer(row, *self._known[key][1:])
            else:
                raise BadValueError(f"cannot resume from {self.path}: an agent no longer plays as it did then")
        for place, action, calls in ask(missing) if missing else ():
            row = missing[place]
            with self._lock, self.path.open("a", encoding="ascii") as file:
                file.write(json.dumps([names[row], positions[row], action, calls]) + "\n")
            yield Answer(row, action, calls)
