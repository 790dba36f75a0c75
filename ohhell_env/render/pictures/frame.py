"""One position as a picture: the heading and the seats, around what the family draws."""

import importlib
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ohhell_env.api.game import Game, match_of
from ohhell_env.api.replay import end_of_round
from ohhell_env.core.family import family_of
from ohhell_env.core.position_text import heading, task_of
from ohhell_env.core.view import View
from ohhell_env.drawing.canvas import GOLD, HEADER_HEIGHT, PALE, PLATE, TEAM_COLOURS, WHITE, WIDTH, Canvas, seat_place
from ohhell_env.drawing.shapes import lettering, panel
from ohhell_env.plumbing.refusals import BadValueError

_PLATE_WIDTH = 230
_NAME_WIDTH = 120  # leaves room for "(you)" and the score


def picture(game: Game, seat: int | None, players: Sequence[str] | None = None) -> NDArray[np.uint8]:
    """The position from a seat, or with all hands shown for None, as (height, width, RGB).

    All that is drawn comes from views, so a seat's picture cannot give away a hidden card.
    """
    view = _view_of(game, seat)
    ending = _view_of(end_of_round(game, -1), seat) if match_of(game).finished else None
    is_between_rounds = view.current_player is None
    is_first_lap = len(view.history) < game.rules.num_players
    points = match_of(game).last_points if ending and (is_between_rounds or is_first_lap) else None

    if (module := family_of(game.rules).picture) is None:
        raise BadValueError(f"{game.rules.preset} has no picture: render it as text")
    canvas, family = Canvas(), importlib.import_module(module)
    canvas.write(game.rules.preset.replace("_", " ").title(), 20, HEADER_HEIGHT / 2, 20, GOLD, align=0, bold=True)
    canvas.write(heading(view), WIDTH / 2, HEADER_HEIGHT / 2, 18)
    names = [_fitted(players[each]) if players else f"Seat {each}" for each in range(game.rules.num_players)]
    canvas.write(_status(view, names, game.winners), WIDTH - 20, HEADER_HEIGHT / 2, 18, PALE, align=1)
    family.draw_table(canvas, view, None if is_between_rounds else ending)
    for each, name in enumerate(names):
        is_lit = each == view.current_player or each in game.winners
        _draw_plate(canvas, view, each, name + " (you)" * (each == seat), family.seat_note(view, each), is_lit)
        _draw_score(canvas, view, each, points[each] if points else None)
        _draw_hand(canvas, view, each)
    return np.array(canvas.image)


def _view_of(game: Game, seat: int | None) -> View:
    return match_of(game).open_view() if seat is None else game.view(seat)


def _fitted(name: str) -> str:
    """A name in the letters that the font has, cut to fit its plate."""
    letters = "".join(char for char in unicodedata.normalize("NFKD", name[:40]) if not unicodedata.combining(char))
    text = "".join(char if " " <= char <= "~" else "?" for char in letters)
    while lettering(text, 16, WHITE, bold=True).width > _NAME_WIDTH:
        text = text[:-2] + "…"
    return text


def _status(view: View, names: list[str], winners: list[int]) -> str:
    if winners:
        teams, sharers = view.rules.teams, round(1 / view.rules.win_shares(view.scores).max())
        if sharers > 1:
            return f"{sharers} {'teams' if teams else 'seats'} share the win"
        return f"Team {teams[winners[0]]} wins" if teams else f"{names[winners[0]]} wins"
    if view.current_player is None:
        return "The round is over"
    return f"{names[view.current_player]} to {task_of(view)}"


def _plate_place(view: View, seat: int) -> tuple[float, float]:
    x, y, _ = seat_place(view.rules, seat)
    return x, y - 69


def _draw_plate(canvas: Canvas, view: View, seat: int, name: str, note: str, is_lit: bool) -> None:
    x, y = _plate_place(view, seat)
    left = x - _PLATE_WIDTH / 2
    canvas.put(panel(_PLATE_WIDTH, 44, 10, PLATE, GOLD if is_lit else None, 2), x, y)
    canvas.write(name, left + 12, y - 9, 16, align=0, bold=True)
    canvas.write(note, left + 12, y + 10, 15, PALE, align=0)
    if teams := view.rules.teams:
        canvas.put(panel(62, 16, 8, TEAM_COLOURS[teams[seat]]), left + 164, y - 21)
        canvas.write(f"Team {teams[seat]}", left + 164, y - 21, 12, PLATE, bold=True)
    if seat == view.dealer:
        size, x = (26, left - 17) if view.rules.num_players < 10 else (20, left - 11)  # there the plates are close
        canvas.put(panel(size, size, size // 2, WHITE), x, y)
        canvas.write("D", x, y, 16, PLATE, bold=True)


def _draw_score(canvas: Canvas, view: View, seat: int, just_scored: int | None) -> None:
    x, y = _plate_place(view, seat)
    right = x + _PLATE_WIDTH / 2 - 12
    canvas.write(str(view.scores[seat]), right, y if just_scored is None else y - 8, 20, align=1, bold=True)
    if just_scored is not None:
        canvas.write(f"{just_scored:+}", right, y + 11, 14, GOLD, align=1)


def _draw_hand(canvas: Canvas, view: View, seat: int) -> None:
    known = view.known_hands[seat]
    canvas.fan([*[None] * (view.cards_left[seat] - len(known)), *known], *seat_place(view.rules, seat))
