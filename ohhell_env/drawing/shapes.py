"""Panels, lettering and cards, as small images with smooth edges. Each is drawn once and kept."""

import functools

from PIL import Image, ImageDraw, ImageFont

from ohhell_env.core.cards import KIND_OF
from ohhell_env.drawing.suits import INK, suit_sign

CARD_WIDTH, CARD_HEIGHT = 60, 84
_FINE = 4  # Pillow's shapes have hard edges, so they are drawn this much larger and scaled down
_PAPER, _CARD_EDGE, _CORNER = "#fdfbf4", "#6f7770", 6


@functools.cache
def panel(
    width: int, height: int, radius: int, fill: str | None, edge: str | None = None, line: int = 1
) -> Image.Image:
    image = Image.new("RGBA", (width * _FINE, height * _FINE))
    box = (0, 0, image.width - 1, image.height - 1)
    ImageDraw.Draw(image).rounded_rectangle(box, radius * _FINE, fill, edge, line * _FINE)
    return image.reduce(_FINE)


@functools.lru_cache(maxsize=1024)
def lettering(text: str, size: int, colour: str, *, bold: bool = False) -> Image.Image:
    """Its middle is the middle of a capital letter, whatever the text, so that words line up."""
    font = ImageFont.load_default(size * _FINE)
    stroke = max(1, size // 9) if bold else 0  # the font that comes with Pillow has one weight
    image = Image.new("RGBA", (int(font.getlength(text)) + 2 * _FINE, 2 * size * _FINE))
    baseline = (_FINE, round(1.35 * size * _FINE))
    ImageDraw.Draw(image).text(baseline, text, colour, font, anchor="ls", stroke_width=stroke)
    return image.reduce(_FINE)


@functools.cache
def card_face(name: str) -> Image.Image:
    """The left strip names the card, since that is all that shows in a hand."""
    rank, suit = name[:-1].replace("T", "10"), KIND_OF.get(name, name[-1])
    index = lettering(rank, 19, INK[suit], bold=True)
    index = index.resize((min(index.width, 18), index.height), Image.Resampling.LANCZOS)
    image = panel(CARD_WIDTH, CARD_HEIGHT, _CORNER, _PAPER, _CARD_EDGE).copy()
    image.alpha_composite(index, (10 - index.width // 2, 0), (0, 6))
    image.alpha_composite(suit_sign(suit, 16), (2, 24))
    image.alpha_composite(suit_sign(suit, 34), (22, 43))
    return image


@functools.cache
def card_back() -> Image.Image:
    image = panel(CARD_WIDTH, CARD_HEIGHT, _CORNER, _PAPER, _CARD_EDGE).copy()
    image.alpha_composite(panel(CARD_WIDTH - 8, CARD_HEIGHT - 8, 3, "#8a2f3c"), (4, 4))
    image.alpha_composite(panel(CARD_WIDTH - 16, CARD_HEIGHT - 16, 2, None, "#c9808a"), (8, 8))
    image.alpha_composite(panel(20, 20, 10, None, "#c9808a", 2), (CARD_WIDTH // 2 - 10, CARD_HEIGHT // 2 - 10))
    return image
