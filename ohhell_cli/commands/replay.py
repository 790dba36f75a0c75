"""`ohhell replay`: checks recorded matches against the rules, and shows them."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

from ohhell_cli.terminal.arguments import Flag
from ohhell_cli.terminal.flags import OverwriteFlag
from ohhell_cli.terminal.outputs import write_output
from ohhell_cli.terminal.reports import game_name
from ohhell_env import Game, Record, read_records
from ohhell_env.api.game import match_of
from ohhell_env.api.replay import end_of_round, positions
from ohhell_env.core.position_text import hand_text
from ohhell_env.plumbing.checks import whole_number
from ohhell_env.plumbing.files import check_outputs
from ohhell_env.plumbing.printing import columns, printable
from ohhell_env.plumbing.refusals import BadValueError

_MAX_MATCH_NUMBER = 2**31


def replay(
    file: Path,
    /,
    match: int | None = None,
    brief: bool = False,
    gif: Annotated[Path | None, Flag("OUT")] = None,
    overwrite: OverwriteFlag = False,
) -> None:
    """Check recorded matches against the rules, and show them.

    Args:
        file: A file of recorded matches, one on each line, as `ohhell evaluate` writes it.
        match: Show only this match, counting from 1.
        brief: Show one line for each match.
        gif: Also write an animation of the first match shown to this file.
    """
    check_outputs(gif, overwrite=overwrite)
    if gif is not None and gif.resolve() == file.resolve():
        raise BadValueError(f"--gif needs another file than the records, {file}")
    for number, record in _chosen(file, match):
        if gif is not None:
            from ohhell_env.render.pictures import animation

            write_output(gif, animation(record.game, record.players), overwrite=overwrite)
            gif = None
        names = _seat_names(record)
        print(f"Match {number}: {game_name(record.game.rules)}. {_outcome(record.game, names)}")
        if not brief:
            print("\n".join(_rounds(record.game, names)), end="\n\n")


def _chosen(file: Path, match: int | None) -> Iterator[tuple[int, Record]]:
    last = None if match is None else whole_number("--match", match, 1, _MAX_MATCH_NUMBER)
    number = 0
    for number, record in enumerate(islice(read_records(file), last), 1):
        if match in (None, number):
            yield number, record
    if not number:
        raise BadValueError(f"{file} holds no whole record")
    if match is not None and number < match:
        raise BadValueError(f"there is no match {match}: the last in {file} is match {number}")


def _seat_names(record: Record) -> list[str]:
    if record.players is None:
        return [f"seat {seat}" for seat in range(record.game.rules.num_players)]
    return [f"seat {seat} ({printable(name)})" for seat, name in enumerate(record.players)]


def _outcome(game: Game, names: list[str]) -> str:
    winners = " and ".join(names[seat] for seat in game.winners)
    return f"Scores {', '.join(map(str, game.scores))}. " + (f"Won by {winners}." if winners else "Unfinished.")


def _rounds(game: Game, names: list[str]) -> Iterator[str]:
    """Each round's deal and result, then its moves, a lap of the table on each line."""
    dealt = {}
    for position, _, _ in positions(game):
        if position.round not in dealt:
            dealt[position.round] = match_of(position).open_view()
    dealt.setdefault(game.round, match_of(game).open_view())
    sheet, players = game.sheet, game.rules.num_players
    for index, deal in dealt.items():
        ending = match_of(end_of_round(game, index) if index < len(sheet) else game).open_view()
        result = vars(sheet[index]) if index < len(sheet) else {}
        by_seat = {name: values for name, values in result.items() if isinstance(values, list)}
        by_seat |= {"score": ending.scores, "hand": [hand_text(deal, seat) for seat in range(players)]}
        table = [["", *(name.replace("_", " ").capitalize() for name in by_seat)]]
        for seat, name in enumerate(names):
            table.append([name + ", dealer" * (seat == deal.dealer), *(str(each[seat]) for each in by_seat.values())])
        moves = [f"{seat}: {move}" for seat, move in ending.history]
        if moves and deal.phase == "trump":  # on a line of its own, so that each later line is a lap
            moves[1:1] = [""] * (players - 1)
        moves += [""] * (-len(moves) % players)
        laps = [moves[start : start + players] for start in range(0, len(moves), players)]
        yield "\n" + str(deal).partition("\n")[0]
        yield from (f"  {line}" for line in columns(table) + columns(laps))
