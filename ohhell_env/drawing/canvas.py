"""The felt, where things go on it, and the ways to put them there. A place is the centre of a thing."""

import math
from collections.abc import Sequence

from PIL import Image

from ohhell_env.core.rules import Rules, deck_of
from ohhell_env.drawing.shapes import CARD_HEIGHT, CARD_WIDTH, card_back, card_face, lettering, panel

WIDTH, HEIGHT = 1024, 704  # multiples of 16, which video encoders want
FELT, DARK_FELT, PLATE, WHITE, PALE, GOLD = "#1d6646", "#19593d", "#10382a", "#f6f3e8", "#a9cdb9", "#f5c84c"
HEADER_HEIGHT = 44
MIDDLE = (512, 374)
LEFT_CORNER, RIGHT_CORNER = (110, 650), (900, 650)

# Clockwise from seat 0, each as (x, y, the room for its cards).
_BOTTOM, _TOP = (512, 650, 560), (512, 144, 290)
_LEFT, _RIGHT = (154, 398, 290), (870, 398, 290)
_TOP_PAIR = (290, 144, 420), (734, 144, 420)
_TOP_THREE = (200, 144, 290), _TOP, (824, 144, 290)
_LEFT_PAIR, _RIGHT_PAIR = ((154, 484, 290), (154, 318, 290)), ((870, 318, 290), (870, 484, 290))
_BOTTOM_PAIR = (646, 650, 220), (378, 650, 220)
_SEATS = {
    2: ((512, 650, 680), (512, 144, 960)),
    3: (_BOTTOM, *_TOP_PAIR),
    4: (_BOTTOM, _LEFT, (512, 144, 560), _RIGHT),
    5: (_BOTTOM, _LEFT, *_TOP_PAIR, _RIGHT),
    6: (_BOTTOM, _LEFT, *_TOP_THREE, _RIGHT),
    7: (_BOTTOM, *_LEFT_PAIR, *_TOP_PAIR, *_RIGHT_PAIR),
    8: (_BOTTOM, *_LEFT_PAIR, *_TOP_THREE, *_RIGHT_PAIR),
    9: (*_BOTTOM_PAIR, *_LEFT_PAIR, *_TOP_THREE, *_RIGHT_PAIR),
    10: (*_BOTTOM_PAIR, *_LEFT_PAIR, *((x, 144, 220) for x in (142, 394, 646, 898)), *_RIGHT_PAIR),
}
TEAM_COLOURS = ("#6cb4ff", "#ff9b63", "#d79bff", "#8fe08a", "#ff8fb3")


def seat_place(rules: Rules, seat: int) -> tuple[float, float, int]:
    """Where a seat's cards lie, and their room."""
    x, y, room = _SEATS[rules.num_players][seat]
    return _in_direction_of_play(rules, x), y, room


def trick_place(rules: Rules, seat: int) -> tuple[float, float]:
    """On a ring in the middle, on the side of the seat."""
    place = seat - 0.5 * (_SEATS[rules.num_players][0] in _BOTTOM_PAIR)
    angle, radius = math.tau * place / rules.num_players, min(62 + 8 * rules.num_players, 132)
    return _in_direction_of_play(rules, MIDDLE[0] - 1.15 * radius * math.sin(angle)), MIDDLE[1] + radius * math.cos(
        angle
    )


def _in_direction_of_play(rules: Rules, x: float) -> float:
    """The games of the Spanish deck go round counter-clockwise."""
    return WIDTH - x if deck_of(rules).is_spanish else x


class Canvas:
    def __init__(self) -> None:
        self.image = Image.new("RGB", (WIDTH, HEIGHT), FELT)
        self.image.paste(PLATE, (0, 0, WIDTH, HEADER_HEIGHT))
        self.put(panel(420, 364, 18, DARK_FELT), *MIDDLE)

    def put(self, part: Image.Image, x: float, y: float, *, align: float = 0.5) -> None:
        """With `align` 0 or 1, `x` is the left or the right edge."""
        self.image.paste(part, (int(x - align * part.width), int(y - part.height / 2)), part)

    def write(
        self, text: str, x: float, y: float, size: int, colour: str = WHITE, *, align: float = 0.5, bold: bool = False
    ) -> None:
        self.put(lettering(text, size, colour, bold=bold), x, y, align=align)

    def card(self, name: str | None, x: float, y: float, *, marked: bool = False) -> None:
        """None is a card face down."""
        if marked:
            self.put(panel(CARD_WIDTH + 8, CARD_HEIGHT + 8, 9, GOLD), x, y)
        self.put(card_back() if name is None else card_face(name), x, y)

    def fan(self, names: Sequence[str | None], x: float, y: float, room: int, *, marked: str | None = None) -> None:
        step = min(23, (room - CARD_WIDTH) // max(len(names) - 1, 1))
        for place, name in enumerate(names):
            is_marked = name is not None and name == marked
            self.card(name, x + step * (place - (len(names) - 1) / 2), y, marked=is_marked)

    def corner(
        self, place: tuple[int, int], title: str, names: Sequence[str | None], *, marked: str | None = None
    ) -> None:
        x, y = place
        self.write(title, x, y - 60, 15, PALE)
        self.fan(names, x, y, 210, marked=marked)
