"""A saved match as JSON: its record so far, and what it takes to play on."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ohhell_cli.table.position import Position, script_of
from ohhell_env import Game
from ohhell_env.api.replay import end_of_round
from ohhell_env.plumbing.checks import integer, switch
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_env.plumbing.settings import check_nesting
from ohhell_env.records.record import parse_record, record_line

FORMAT_VERSION = 1
YOUR_SEAT = 0
PERSON = "human"  # what a record calls the person


class NewerFormatError(BadValueError):
    """A later release wrote it."""


@dataclass(frozen=True)
class SavedMatch:
    position: Position
    labels: Sequence[str]  # by seat
    you: int | None  # the person's seat
    seed: int  # with the episode's number, it makes the deals to come
    episode_number: int

    @property
    def bots(self) -> dict[int, str]:
        """The agents that still have to play, by seat."""
        seats = () if self.position.game.is_over else enumerate(self.labels)
        return {seat: label for seat, label in seats if seat != self.you}


def text_of(saved: SavedMatch) -> str:
    # Between two rounds, the format's record has the deal that the seed gives next.
    dealt = saved.position.after(None) if saved.position.awaits_deal else saved.position
    fields = {
        "version": FORMAT_VERSION,
        "seed": saved.seed,
        "episode_number": saved.episode_number,
        "has_person": saved.you is not None,
        "awaits_deal": saved.position.awaits_deal,
        "record": json.loads(record_line(dealt.game, saved.labels)),
    }
    return json.dumps(fields, separators=(",", ":")) + "\n"


def is_saved_match(text: str) -> bool:
    """As opposed to a record, which has no such key. The text may be damaged."""
    return re.search(r'"record"\s*:', text) is not None


def parse_saved(text: str) -> SavedMatch:
    """Checks every move against the rules. The error for a damaged text may name hidden cards."""
    check_nesting(text)
    try:
        fields = json.loads(text)
    except ValueError as error:
        raise BadValueError(f"the saved match is not whole JSON: {error}") from None
    if not isinstance(fields, dict):
        raise BadValueError("the saved match is not a JSON object")
    return _from_fields(fields)


def _from_fields(fields: dict[str, Any]) -> SavedMatch:
    version = integer("version", fields.get("version"))
    if version != FORMAT_VERSION:
        kind = NewerFormatError if version > FORMAT_VERSION else BadValueError
        raise kind(f"the saved match has format version {version}, but this release reads version {FORMAT_VERSION}")
    for key in ("record", "seed", "episode_number", "has_person", "awaits_deal"):
        if key not in fields:
            raise BadValueError(f"the saved match has no '{key}'")
    record = parse_record(json.dumps(fields["record"]))
    if record.players is None:
        raise BadValueError("the saved match names no players")
    seed, number = integer("seed", fields["seed"]), fields["episode_number"]
    game = Game(record.game.rules, seed=seed, episode_number=number, deals=record.game.deals)
    last_round = 0  # the one in which the last move was made
    for _, move in record.game.history:
        last_round = game.round
        game.step(move)
    awaits_deal = switch("awaits_deal", fields["awaits_deal"])
    if awaits_deal and last_round == game.round:
        raise BadValueError("the saved match awaits a deal, but no round has just ended")
    if awaits_deal:
        game = end_of_round(game, -1)
    position = Position(game, len(script_of(game)))
    you = YOUR_SEAT if switch("has_person", fields["has_person"]) else None
    return SavedMatch(position, record.players, you, seed, number)
