"""The folder of saved matches: a file for each, replaced whole at every move."""

import logging
import os
import threading
from pathlib import Path

from ohhell_cli.table.lobby import ClosedError
from ohhell_cli.table.position import StaleError
from ohhell_cli.table.save_format import NewerFormatError, SavedMatch, parse_saved, text_of
from ohhell_env.plumbing.files import open_text, write_atomically
from ohhell_env.plumbing.printing import printable
from ohhell_env.plumbing.refusals import BadValueError, RefusalError
from ohhell_env.records.record import MAX_LINE_LENGTH

_SUFFIX = ".json"


class SaveFile:
    """Remembers what it last read or wrote, since another server may share the folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.failure: str | None = None  # why the last write failed
        self._known: str | None = None
        self._lock = threading.RLock()

    def text(self) -> str | None:
        """None if there is no such file, or it cannot be read."""
        try:
            with open_text(self.path) as file:
                return file.read(MAX_LINE_LENGTH)
        except (ValueError, OSError):
            return None

    def has_changed(self) -> bool:
        with self._lock:
            return self.text() != self._known

    def read(self) -> SavedMatch:
        self._known = self.text()
        return checked_match(self.path, self._known)

    def write(self, saved: SavedMatch) -> None:
        """A full disk or a locked folder does not stop the match: `failure` tells the person."""
        text = text_of(saved)
        with self._lock:
            if self.has_changed():
                raise StaleError("the table has moved on")
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(self.path, text.encode(), durable=True)
                self._known, self.failure = text, None
            except OSError as error:
                self.failure = f"{self.path.parent} cannot be written ({error.strerror})"


def checked_match(path: Path, text: str | None) -> SavedMatch:
    """The details of damage go to the terminal only, because they may name hidden cards."""
    if text is None:
        raise BadValueError(f"the saved match {path.name} cannot be read")
    try:
        return parse_saved(text)
    except NewerFormatError:
        raise BadValueError(f"the saved match {path.name} is from a newer release: upgrade ohhell-env") from None
    except RefusalError as damage:
        logging.getLogger(__name__).warning("%s", printable(f"{path} is damaged: {damage}"))
        raise BadValueError(
            f"the saved match {path.name} is damaged; the terminal of `ohhell serve` says how"
        ) from None


class SaveFolder:
    """A match's id is its file's name. An id from the page is looked for among those, and never made into a path."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def paths(self) -> dict[str, Path]:
        found = self.path.glob(f"[!.]*{_SUFFIX}")
        return {path.stem: path for path in found if os.path.isfile(path)}

    def new_file(self, key: str) -> SaveFile:
        return SaveFile(self.path / f"{key}{_SUFFIX}")

    def file(self, key: str) -> SaveFile:
        if path := self.paths().get(key):
            return SaveFile(path)
        raise ClosedError("this table is closed: its match is not among the saved ones")

    def remove(self, key: str) -> None:
        path = self.file(key).path
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise BadValueError(f"{path.name} cannot be removed: {error.strerror}") from None
