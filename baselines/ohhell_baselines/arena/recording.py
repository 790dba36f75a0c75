"""An evaluation's files: its matches, and for one that resumes, its decisions."""

import contextlib
import itertools
import os
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ohhell_baselines.arena.entrants import Entrants
from ohhell_baselines.arena.identities import check_identities, identities_of
from ohhell_env import Record, read_records, write_records
from ohhell_env.agents.journal import Journal
from ohhell_env.plumbing.checks import shown, switch
from ohhell_env.plumbing.files import check_outputs, spare_name
from ohhell_env.plumbing.locks import held_alone
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_env.records.files import rewrite_records


class Recording:
    def __init__(self, path: Path, *, overwrite: bool, resume: bool) -> None:
        self._path, self._overwrite, self._decisions = path, overwrite, Path(f"{path}.decisions")
        self.journal: Journal | None = None
        if not resume:
            check_outputs(path, overwrite=overwrite)
        elif self._decisions.exists() and not path.exists():
            raise BadValueError(
                f"{path} is gone, but its decisions are in {self._decisions}: delete that too, to start afresh"
            )
        elif path.exists() and path.stat().st_size and not self._decisions.exists():
            raise BadValueError(
                f"{path} cannot be resumed, since there is no {self._decisions} with its decisions: name a new file"
            )
        else:
            self.journal = Journal(self._decisions)

    def resume(self, about: Mapping[str, Any], entrants: Entrants) -> None:
        """Refuses any evaluation but the one whose decisions are saved. `about` holds JSON values."""
        assert self.journal
        stored, identities = self.journal.about, identities_of(entrants)
        changes = [
            f"{name} was {shown(stored.get(name))}, not {shown(value)}"
            for name, value in about.items()
            if stored and stored.get(name) != value
        ]
        if changes := changes or check_identities(stored.get("identities"), identities, entrants):
            raise BadValueError(
                f"cannot resume from {self._decisions}: {'; '.join(changes)}. Name another file to start afresh"
            )
        self._path.touch()  # first, so that decisions without their record always mean that it was deleted
        self.journal.begin({**about, "identities": identities})

    def write(self, records: Iterator[Record]) -> None:
        """After a failure, the matches that were finished move out of the way of the next try, unless that resumes."""
        path, first = self._path, next(records)
        records = itertools.chain([first], records)
        if self.journal:
            self._check_begins_with(first)
            return rewrite_records(path, records)
        is_new = not os.path.lexists(path)  # if not, the writer leaves it alone until all is written
        try:
            write_records(path, records, overwrite=self._overwrite)
        except Exception as error:
            if is_new and path.is_file() and not isinstance(error, FileExistsError):
                error.add_note(f"The matches that were finished are in {path.rename(spare_name(path, 'unfinished'))}")
            raise
        if self._decisions.exists():  # they are another evaluation's, and may have been paid for
            aside = self._decisions.rename(spare_name(self._decisions, "replaced"))
            warnings.warn(f"the decisions of the record that was replaced are now in {aside}", stacklevel=3)

    def _check_begins_with(self, first: Record) -> None:
        with warnings.catch_warnings(action="ignore"):  # it may well be cut off
            stored = next(read_records(self._path), first)
        if (stored.players, stored.game.history) != (first.players, first.game.history):
            raise BadValueError(
                f"{self._path} holds other matches than those of {self._decisions}, and a resume would replace them: "
                "move it away, and leave an empty file in its place"
            )


@contextlib.contextmanager
def recording(record: str | os.PathLike[str] | None, *, overwrite: bool, resume: bool) -> Iterator[Recording | None]:
    """No other evaluation may use the files meanwhile."""
    if switch("resume", resume) and (record is None or overwrite):
        raise BadValueError("resume needs record, the file to go on with, and cannot be given with overwrite")
    if record is None:
        switch("overwrite", overwrite)
        yield None
        return
    check_outputs(record, f"{os.fspath(record)}.decisions", overwrite=True)
    with held_alone(Path(f"{os.fspath(record)}.lock"), f"{os.fspath(record)} is in use by another evaluation"):
        yield Recording(Path(record), overwrite=overwrite, resume=resume)
