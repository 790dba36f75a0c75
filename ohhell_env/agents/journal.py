"""The decisions of an evaluation, kept in a file as they are made, so that a second try need not ask for them again.

The first line says what is being measured. Each later one is a key and a `Decision`. The key is that of the move in
its match.
"""

import json
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ohhell_env.core.keys import information_keys
from ohhell_env.core.view import View, Views, states_of
from ohhell_env.engine.referee import first_legal
from ohhell_env.kernels.compile import Index
from ohhell_env.plumbing.checks import check_version
from ohhell_env.plumbing.files import open_text, write_atomically
from ohhell_env.plumbing.refusals import BadValueError

FORMAT, VERSION = "ohhell-decisions", 2
_OPENING = json.dumps({"format": FORMAT})[:-1]
_FIRST_LEGAL = -1  # what version 1 played in place of an illegal answer


class Decision(NamedTuple):
    position: int  # the view's information key, which shows if play has gone another way
    action: int
    calls: int
    played: int = _FIRST_LEGAL  # it matters only if the action is illegal


class Journal:
    def __init__(self, path: Path) -> None:
        """Reads the file, if there is one. `about` is its first line."""
        self.path, self._lock = path, threading.Lock()
        self.about: dict[str, Any] = {}
        self._known: dict[int, Decision] = {}
        self._waiting: dict[int, list[str]] = {}  # by the id of a view
        if path.exists():
            self._read()

    def begin(self, about: Mapping[str, Any]) -> None:
        """Writes the file anew, without a line that was cut off. `about` holds JSON values."""
        lines = [{"format": FORMAT, "version": VERSION, **about}, *([key, *rest] for key, rest in self._known.items())]
        write_atomically(self.path, "".join(f"{json.dumps(line)}\n" for line in lines).encode(), durable=True)

    def saved(self, views: Views, keys: Index) -> dict[int, Decision]:
        """By row, for those that are known."""
        states, saved = states_of(views), {}
        positions, firsts = information_keys(states).tolist(), first_legal(states, np.arange(len(views))).tolist()
        for row, key in enumerate(keys.tolist()):
            if decision := self._known.get(key):
                if decision.position != positions[row]:
                    raise BadValueError(f"cannot resume from {self.path}: an agent no longer plays as it did then")
                played = firsts[row] if decision.played == _FIRST_LEGAL else decision.played
                if played not in views[row].legal_actions:
                    raise BadValueError(f"{self.path} is damaged: it says that an illegal move was played")
                saved[row] = decision._replace(played=played)
        return saved

    def save(self, view: View, key: int, action: int, calls: int, played: int, *, at_match_end: bool) -> None:
        line = json.dumps([key, *Decision(view.information_key(), action, calls, played)]) + "\n"
        if at_match_end:
            self._waiting.setdefault(view.id, []).append(line)
        else:
            self._append(line)

    def end_matches(self, ids: Index) -> None:
        if lines := [line for each in ids.tolist() for line in self._waiting.pop(each, ())]:
            self._append("".join(lines))

    def _append(self, text: str) -> None:
        with self._lock, self.path.open("a", encoding="ascii") as file:
            file.write(text)

    def _read(self) -> None:
        with open_text(self.path) as file:
            lines = [(number, line) for number, line in enumerate(file, 1) if line.strip()]
        for place, (number, line) in enumerate(lines):
            try:
                entry = json.loads(line)
            except (ValueError, RecursionError):
                is_ours = place or _OPENING.startswith(line[: len(_OPENING)])
                if is_ours and place == len(lines) - 1 and not line.endswith("\n"):
                    return
                entry = None
            if place == 0 and isinstance(entry, dict) and entry.get("format") == FORMAT:
                check_version(str(self.path), entry["version"] if type(entry.get("version")) is int else 0, VERSION)
                self.about = entry
            elif place and isinstance(entry, list) and [type(each) for each in entry] in ([int] * 4, [int] * 5):
                self._known[entry[0]] = Decision(*entry[1:])
            else:
                raise BadValueError(f"{self.path}, line {number}: this is no line of an evaluation's decisions")
