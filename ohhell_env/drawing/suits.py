"""The signs of the suits, the wizard and the jester, drawn in a square that runs from -1 to 1, with y downward."""

import functools
import math
from collections.abc import Iterable

from PIL import Image, ImageDraw

Outline = list[tuple[float, float]]

_BLACK, _RED, _BLUE, _GREEN, _BRONZE, _GOLD = "#1d2129", "#c62834", "#22589e", "#2c7533", "#96620a", "#f0bb3c"
INK = {"C": _BLACK, "D": _RED, "H": _RED, "S": _BLACK, "o": _BRONZE, "c": _RED, "e": _BLUE, "b": _GREEN}
INK |= {"wizard": _BLUE, "jester": _GREEN}
_DRAWING_SIZE = 256  # Pillow's shapes have hard edges, so they are drawn large and scaled down


def _angles(count: int = 64) -> list[float]:
    return [math.tau * step / count for step in range(count)]


def _disc(x: float, y: float, radius: float) -> Outline:
    return [(x + radius * math.sin(angle), y - radius * math.cos(angle)) for angle in _angles()]


def _mirrored(*right_side: tuple[float, float]) -> Outline:
    return [*right_side, *((-x, y) for x, y in reversed(right_side))]


def _tilted(outline: Iterable[tuple[float, float]]) -> Outline:
    """Leans a long sign over, so that it fills its square."""
    sin, cos = math.sin(0.5), math.cos(0.5)
    return [(x * cos - y * sin, x * sin + y * cos) for x, y in outline]


_HEART = [
    (
        0.95 * math.sin(t) ** 3,
        -0.15 - (13 * math.cos(t) - 5 * math.cos(2 * t) - 2 * math.cos(3 * t) - math.cos(4 * t)) / 16,
    )
    for t in _angles()
]
_STEM = _mirrored((0.06, 0.1), (0.1, 0.55), (0.2, 0.8), (0.38, 0.96))
_STAR = [
    (radius * math.sin(angle), -radius * math.cos(angle))
    for angle, radius in zip(_angles(16), (0.54, 0.24) * 8, strict=True)
]
_BOWL = [(0.7 * math.cos(angle / 4), -0.72 + 0.92 * math.sin(angle / 4)) for angle in _angles(16)]

# Each sign is a stack of filled outlines, from the back.
_SIGNS: dict[str, list[tuple[str, Outline]]] = {
    "C": [
        (_BLACK, outline)
        for outline in (
            _disc(0, -0.52, 0.43),
            _disc(-0.5, 0.17, 0.43),
            _disc(0.5, 0.17, 0.43),
            _disc(0, 0, 0.25),
            _STEM,
        )
    ],
    "D": [(_RED, _mirrored((0, -1), (0.35, -0.47), (0.78, 0), (0.35, 0.47), (0, 1)))],
    "H": [(_RED, _HEART)],
    "S": [(_BLACK, [(0.92 * x, -0.2 - 0.86 * y) for x, y in _HEART]), (_BLACK, _STEM)],
    "o": [
        (_BRONZE, _disc(0, 0, 0.95)),
        (_GOLD, _disc(0, 0, 0.85)),
        (_BRONZE, _disc(0, 0, 0.68)),
        (_GOLD, _disc(0, 0, 0.62)),
        (_BRONZE, _STAR),
    ],
    "c": [
        (_RED, _mirrored(*_BOWL, (0.11, 0.55), (0.25, 0.72), (0.52, 0.82), (0.52, 0.96))),
        (_GOLD, _mirrored((0.78, -0.92), (0.72, -0.68))),
        (_GOLD, _disc(0, 0.36, 0.19)),
    ],
    "e": [
        (_BLUE, _tilted(_mirrored((0, -1.13), (0.2, -0.78), (0.2, 0.42)))),
        ("#a9c6ea", _tilted(_mirrored((0, -0.85), (0.04, -0.7), (0.04, 0.42)))),
        (_BRONZE, _tilted(_mirrored((0.54, 0.38), (0.54, 0.56), (0.1, 0.56), (0.1, 0.9)))),
        (_BRONZE, _tilted(_disc(0, 0.93, 0.17))),
    ],
    "b": [
        (_GREEN, _tilted(outline))
        for outline in (
            _mirrored((0.37, -0.68), (0.25, 0), (0.13, 0.6), (0.14, 0.93)),
            _disc(0, -0.69, 0.37),
            _disc(0, 0.93, 0.16),
            [(0.1, -0.3), (0.46, -0.36), (0.5, -0.2), (0.1, 0.05)],
            [(-0.1, 0), (-0.38, -0.02), (-0.42, 0.13), (-0.1, 0.35)],
        )
    ]
    + [("#8fc47f", _tilted(_disc(x, y, 0.08))) for x, y in ((-0.09, -0.72), (0.08, -0.38))],
    "wizard": [
        (_BLUE, _mirrored((0, -1), (0.55, 0.55), (1, 0.7), (0.95, 0.88), (0.4, 0.98))),
        (_GOLD, [(0.62 * x, 0.22 + 0.62 * y) for x, y in _STAR]),
    ],
    "jester": [
        (_RED, _mirrored((0, -0.8), (0.36, 0.1), (0.3, 0.6))),
        (_GREEN, _mirrored((0, 0.4), (0.35, -0.15), (0.84, -0.35), (0.58, 0.15), (0.58, 0.7))),
        (_BRONZE, _mirrored((0.64, 0.62), (0.64, 0.92))),
        *((_GOLD, _disc(x, y, 0.18)) for x, y in ((-0.81, -0.38), (0, -0.8), (0.81, -0.38))),
    ],
}


@functools.cache
def suit_sign(suit: str, size: int) -> Image.Image:
    image, half = Image.new("RGBA", (_DRAWING_SIZE, _DRAWING_SIZE)), _DRAWING_SIZE / 2
    for colour, outline in _SIGNS[suit]:
        ImageDraw.Draw(image).polygon([(half + half * x, half + half * y) for x, y in outline], colour)
    return image.resize((size, size), Image.Resampling.LANCZOS)
