"""The saved matches as the home screen lists them. No card is in it."""

import functools
from contextlib import suppress
from pathlib import Path
from typing import Any

from ohhell_cli.table.names import players_in_match
from ohhell_cli.table.roster import Roster
from ohhell_cli.table.saves import SaveFile, SaveFolder, checked_match
from ohhell_cli.table.scene import sides_in
from ohhell_env.api.game import match_of
from ohhell_env.core.descriptions import preset_in_words
from ohhell_env.core.position_text import heading
from ohhell_env.plumbing.refusals import RefusalError


def listing(folder: SaveFolder, roster: Roster) -> dict[str, Any]:
    """The latest first. A match that cannot be played on has a `problem`."""
    matches = []
    for key, path in folder.paths().items():
        with suppress(FileNotFoundError):  # removed just now
            matches.append({"id": key, "saved_at": path.stat().st_mtime} | _entry(path, SaveFile(path).text(), roster))
    return {"folder": str(folder.path), "matches": sorted(matches, key=lambda match: -match["saved_at"])}


@functools.lru_cache(maxsize=1024)  # checking a match means playing it again
def _entry(path: Path, text: str | None, roster: Roster) -> dict[str, Any]:
    entry: dict[str, Any] = {"title": path.name, "is_over": False, "problem": None}
    try:
        saved = checked_match(path, text)
        game, players = saved.position.game, players_in_match(saved.labels, saved.you)
        entry |= {
            "title": preset_in_words(game.rules).title,
            "heading": heading(match_of(game).open_view()),
            "is_over": game.is_over,
            "is_watched": saved.you is None,
            "sides": sides_in(game.rules, players, game.scores),
        }
        roster.check_offers(saved.bots.values())
    except RefusalError as error:
        entry["problem"] = str(error)
    return entry
