"""A match as one line of JSON, and the way back, checked against the rules."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ohhell_env.api.game import Game, match_of
from ohhell_env.api.replay import end_of_round, points_by_moves
from ohhell_env.core.family import family_of
from ohhell_env.core.rules import action_id
from ohhell_env.engine.presets import rules_from_text
from ohhell_env.plumbing.checks import as_list, integer, shown, switch, unknown
from ohhell_env.plumbing.limits import reading_stored_rules
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError
from ohhell_env.plumbing.settings import check_nesting, plain_table, typed

FORMAT_VERSION = 1
MAX_LINE_LENGTH = 2**23  # the longest match that any rules allow takes about 5 million characters
MAX_NAME_LENGTH = 4096  # an agent's name may be a path

_REQUIRED_KEYS = ("version", "rules", "rounds", "scores", "is_over")
_KEYS = (*_REQUIRED_KEYS, "players")


@dataclass(frozen=True)
class Record:
    """One match of a records file.

    Attributes:
        game: The match, with all its deals and moves. If the record stops between rounds, no seat is to move.
        players: A name for each seat, or None.
    """

    game: Game
    players: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.game, Game):
            raise BadTypeError(f"a record is made from a Game, not from {shown(self.game)}")
        if not match_of(self.game).is_whole:
            raise BadValueError(
                "this game was begun, sampled or copied in mid-match, so its earlier rounds are unknown"
            )
        if self.players is not None:
            object.__setattr__(self, "players", _checked_players(self.players, self.game.rules.num_players))


class RecordBetweenRounds:
    """The name under which 0.2.0 pickled a record that stops after a round. It opens as a `Record`."""

    def __setstate__(self, stored: dict[str, Any]) -> None:
        game = stored["game"]
        if not match_of(game).open_view().history:  # a deal that the reader made up, and nobody has played
            game = end_of_round(game, -1)
        vars(self).update(stored, game=game)
        self.__class__ = Record  # type: ignore[assignment]


class CutOffError(BadValueError):
    """A line that ends before its record does."""


def as_record(item: Game | Record) -> Record:
    return item if isinstance(item, Record) else Record(item)


def record_line(game: Game, players: Sequence[str] | None = None) -> str:
    """The record of a match so far, hidden cards included, as ASCII without a line end."""
    players = Record(game, players).players
    rounds = [
        deal | {"moves": match_of(game).open_view(states).history}
        for deal, states in zip(game.deals, match_of(game).rounds, strict=True)
    ]
    due = points_by_moves(game, sum(len(entry["moves"]) for entry in rounds))
    for number, (entry, result, points) in enumerate(zip(rounds, game.sheet, due, strict=False), 1):
        if result.points != points:
            raise BadValueError(
                f"this game was sampled after round {number} had ended, and the cards drawn for that round give the "
                f"points {points}, not the {result.points} that were scored, so its record could not be read"
            )
        entry["points"] = points
    fields = {
        "version": FORMAT_VERSION,
        "rules": game.rules.to_dict(),
        "players": players,
        "rounds": rounds,
        "scores": game.scores,
        "is_over": game.is_over,
    }
    return json.dumps(fields, separators=(",", ":"))


def parse_record(line: str) -> Record:
    """Replays a line. Whatever is wrong with it is a ValueError, which counts rounds and moves from 1."""
    if not isinstance(line, str):
        raise BadTypeError(f"a record is a line of text, not {shown(line)}")
    with _blamed_on(None):
        fields = _checked_fields(_parse_json(line))
    with _blamed_on("rules"), reading_stored_rules():
        # Only a table will do: a name could be a path, and a record must not make us open a file.
        game = Game(rules_from_text(_as_table("rules", fields["rules"])), seed=0)
    with _blamed_on(None):
        rounds = as_list("rounds", fields["rounds"])
    for number, entry in enumerate(rounds, 1):
        _play_round(game, number, entry)
    with _blamed_on(None):
        _check_ending(game, len(rounds), fields)
        return Record(end_of_round(game, -1) if game.round == len(rounds) else game, fields.get("players"))


@contextmanager
def _blamed_on(place: str | None) -> Iterator[None]:
    """Says where a fault is. A wrong type in a record is a fault in its text, so it is a ValueError too."""
    try:
        yield
    except CutOffError:
        raise
    except (ValueError, TypeError) as error:
        raise BadValueError(f"{place}: {error}" if place else str(error)) from None


def _parse_json(line: str) -> Any:
    if len(line) > MAX_LINE_LENGTH:
        raise BadValueError(f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters")
    # Joining files that start with a byte-order mark leaves one at the start of a line.
    text = line.replace("\xa0", " ").strip().lstrip("\ufeff")
    check_nesting(text)
    try:
        value = json.loads(text, object_pairs_hook=plain_table, parse_float=_whole_if_possible)
    except json.JSONDecodeError as error:
        if _is_cut_off(text, error):
            raise CutOffError("the line ends in the middle of its record; each record must be on one line") from None
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise BadValueError(f"a record must be one JSON object on one line. {cause}") from None
    if "\ufffd" in text:
        raise BadValueError("the line has characters that cannot be read; save the file as UTF-8")
    return value


def _is_cut_off(text: str, error: json.JSONDecodeError) -> bool:
    """Whether the parser ran out of text: in a string, in a word such as `false`, or between two items."""
    ran_out = error.msg.startswith("Unterminated") or re.fullmatch(r"[\w\\\ufffd-]{0,6}", text[error.pos :])
    return bool(ran_out) and text.startswith("{") and error.msg != "Extra data"


def _whole_if_possible(text: str) -> float:
    """Tools with one kind of number write 4 as 4.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _as_table(name: str, value: object, required: Sequence[str] = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise BadTypeError(f"{name} must be a JSON object, not {shown(value)}")
    for key in required:
        if key not in value:
            raise BadValueError(f"{name} must have '{key}'")
    return value


def _checked_fields(value: object) -> dict[str, Any]:
    # The version comes first, since a newer format may differ in anything else.
    fields = _as_table("a record", value, ["version"])
    version = integer("version", typed(fields["version"]))
    if version != FORMAT_VERSION:
        advice = "; upgrade ohhell-env to read it" if version > FORMAT_VERSION else ""
        raise BadValueError(
            f"the record has format version {shown(version)}, but this is version {FORMAT_VERSION}{advice}"
        )
    if "record" in fields:  # a match that the browser table has saved
        return _checked_fields(fields["record"])
    for key in fields:
        if key not in _KEYS:
            raise unknown("key", key, _KEYS)
    return _as_table("a record", fields, _REQUIRED_KEYS)


def _checked_players(players: object, num_players: int) -> tuple[str, ...]:
    names = as_list("players", players)
    if len(names) != num_players:
        raise BadValueError(f"players has {len(names)} names for {num_players} seats")
    for name in names:
        if not isinstance(name, str):
            raise BadTypeError(f"a player's name must be text, not {shown(name)}")
        if len(name) > MAX_NAME_LENGTH:
            raise BadValueError(f"a player's name is longer than the limit of {MAX_NAME_LENGTH:,} characters")
    return tuple(names)


def _play_round(game: Game, number: int, entry: object) -> None:
    with _blamed_on(f"round {number}"):
        if game.is_over:
            raise BadValueError("the match is already over")
        if game.round + 1 != number:
            raise BadValueError(f"round {number - 1} is not finished")
        deal = dict(_as_table("a round", entry, ["dealer", "hands", "moves"]))
        moves, points = as_list("moves", deal.pop("moves")), typed(deal.pop("points", None))
        deal = {key: value if key == "hands" else typed(value) for key, value in deal.items()}
        family_of(game.rules).fix_deal(game.rules, match_of(game).states, deal)
    _play_moves(game, number, moves)
    with _blamed_on(f"round {number}"):
        if points is None:
            return
        if len(match_of(game).finished) < number:
            raise BadValueError(f"it has points, but its {len(moves)} moves do not finish it")
        _check_numbers("points", points, match_of(game).last_points)


def _play_moves(game: Game, number: int, moves: list[Any]) -> None:
    match = match_of(game)
    for count, entry in enumerate(moves, 1):
        try:  # not `_blamed_on`, which costs more than a move
            if len(match.finished) == number:
                raise BadValueError("the round is already over")
            if not isinstance(entry, list) or len(entry) != 2:
                example = f'[0, "{game.legal_moves()[0]}"]'
                raise BadValueError(f"a move is a seat and a name, such as {example}, not {shown(entry)}")
            seat, name = entry
            if (seat if type(seat) is int else integer("the seat", typed(seat))) != match.mover:
                raise BadValueError(f"it is the turn of seat {match.mover}, not of seat {shown(typed(seat))}")
            game.step(action_id(match.rules, name))
        except (ValueError, TypeError) as error:
            raise BadValueError(f"round {number}, move {count}: {error}") from None


def _check_ending(game: Game, num_rounds: int, fields: dict[str, Any]) -> None:
    is_over = switch("is_over", typed(fields["is_over"]))
    if game.round == num_rounds and (is_over or not num_rounds):  # an unfinished match may stop between two rounds
        raise BadValueError(f"round {num_rounds + 1} is missing")
    if is_over != game.is_over:
        raise BadValueError(f"is_over is wrong: by its moves the match {'is' if game.is_over else 'is not'} over")
    _check_numbers("scores", typed(fields["scores"]), game.scores)


def _check_numbers(name: str, written: object, actual: list[int]) -> None:
    if [integer(f"each of the {name}", number) for number in as_list(name, written)] != actual:
        raise BadValueError(f"the {name} are given as {shown(written)}, but the moves make them {actual}")
