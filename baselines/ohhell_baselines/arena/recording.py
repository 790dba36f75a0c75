"""An evaluation's files: its matches, and for one that resumes, its decisions."""

import itertools
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ohhell_baselines.env_internals import Journal, rewrite_records
from ohhell_baselines.search.agent import SearchAgent
from ohhell_env import Agent, Record, write_records
from ohhell_env.plumbing.checks import switch
from ohhell_env.plumbing.files import check_outputs, spare_name
from ohhell_env.plumbing.refusals import BadValueError


def journal_path(record: str | os.PathLike[str]) -> Path:
    return Path(f"{os.fspath(record)}.decisions")


def check_files(record: str | os.PathLike[str] | None, *, overwrite: bool, resume: bool) -> None:
    if not switch("resume", resume):
        return check_outputs(record, overwrite=overwrite)
    if record is None or overwrite:
        raise BadValueError("resume needs record, the file to go on with, and cannot be given with overwrite")
    path, journal = Path(record), journal_path(record)
    check_outputs(path, journal, overwrite=True)
    if journal.exists() and not path.exists():
        raise BadValueError(f"{path} is gone, but its decisions are in {journal}: delete that too, to start afresh")
    if path.exists() and path.stat().st_size and not journal.exists():
        raise BadValueError(
            f"{path} cannot be resumed, since there is no {journal} with its decisions: name a new file"
        )


def open_journal(record: str | os.PathLike[str], about: Mapping[str, Any]) -> Journal:
    Path(record).touch()  # first, so that decisions without their record always mean that it was deleted
    return Journal(journal_path(record), about, _is_worth_keeping)


def _is_worth_keeping(agent: Agent) -> bool:
    """Our other agents repeat their moves at little cost."""
    return isinstance(agent, SearchAgent) or not type(agent).__module__.startswith("ohhell_baselines.")


def write_matches(path: Path, records: Iterator[Record], *, overwrite: bool, resume: bool) -> None:
    """After a failure, the matches that were finished move out of the way of the next try, unless that resumes."""
    records = itertools.chain([next(records)], records)
    if resume:
        return rewrite_records(path, records)
    is_new = not os.path.lexists(path)  # if not, the writer leaves it alone until all is written
    try:
        write_records(path, records, overwrite=overwrite)
    except Exception as error:
        if is_new and path.is_file() and not isinstance(error, FileExistsError):
            error.add_note(f"The matches that were finished are in {path.rename(spare_name(path, 'unfinished'))}")
        raise
