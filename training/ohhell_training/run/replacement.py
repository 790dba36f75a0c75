"""`overwrite`: the new run starts in a folder of its own, and replaces the old one when it saves what it has learnt."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from ohhell_training.config_files import ABOUT_NAME
from ohhell_training.run.folder import UNSAVED_NAME, discard_run, is_run, locked

_SAVED_NAME = ".next-run"  # whole, and on its way into the folder


class Place:
    """`path` is where the run writes for now."""

    def __init__(self, folder: Path, path: Path) -> None:
        self.folder, self.path = folder, path

    @property
    def is_beside_old_run(self) -> bool:
        return self.path != self.folder

    def replace_old_run(self) -> None:
        """Only renames and deletes, which a full disk allows."""
        self.path.rename(self.folder / _SAVED_NAME)
        self.path = self.folder
        _move_in(self.folder)


@contextlib.contextmanager
def place_in(folder: Path, *, overwrite: bool) -> Iterator[Place]:
    """For a folder that is claimed."""
    unsaved = folder / UNSAVED_NAME
    shutil.rmtree(unsaved, ignore_errors=True)  # a killed trainer's
    place = Place(folder, unsaved if overwrite and is_run(folder) else folder)
    place.path.mkdir(exist_ok=True)
    try:
        yield place
    finally:
        shutil.rmtree(unsaved, ignore_errors=True)


def finish_replacing(folder: Path) -> None:
    """If a trainer was killed in the middle of that."""
    if (folder / _SAVED_NAME).is_dir():
        with locked(folder):
            _move_in(folder)


def _move_in(folder: Path) -> None:
    """May be stopped anywhere and begun again: the old run is gone once the new run.json is in."""
    saved = folder / _SAVED_NAME
    if (saved / ABOUT_NAME).exists():
        discard_run(folder)
        (saved / ABOUT_NAME).replace(folder / ABOUT_NAME)
    for path in sorted(filter(Path.is_file, saved.rglob("*"))):
        target = folder / path.relative_to(saved)
        target.parent.mkdir(exist_ok=True)
        path.replace(target)
    shutil.rmtree(saved, ignore_errors=True)
