"""A whole match as an animated GIF."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from ohhell_env.api.game import Game
from ohhell_env.api.replay import end_of_round, positions
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_env.render.pictures.frame import picture

MAX_ANIMATED_MOVES = 10_000
_MOVE_MS, _ROUND_MS = 700, 2500
_UNCHANGED = 255  # the transparent entry of each frame's palette


def animation(game: Game, players: Sequence[str] | None = None) -> bytes:
    """All hands are shown. It is made a frame at a time, since Pillow's own `save` holds them all in memory."""
    if (moves := len(game.history)) > MAX_ANIMATED_MOVES:
        raise BadValueError(f"the match has {moves:,} moves, and the limit for an animation is {MAX_ANIMATED_MOVES:,}")
    parts: list[bytes] = []
    previous = None
    for position, duration in _scenes(game):
        frame = picture(position, None, players)
        if previous is None:
            parts += GifImagePlugin.getheader(Image.new("P", frame.shape[1::-1]), info={"loop": 0})[0]
        parts += GifImagePlugin.getdata(
            _changes(previous, frame), duration=duration, transparency=_UNCHANGED, disposal=1, include_color_table=True
        )
        previous = frame
    return b"".join([*parts, b";"])


def _scenes(game: Game) -> Iterator[tuple[Game, int]]:
    """Each position to show, and for how many milliseconds."""
    shown_round = 0
    for position, _, _ in positions(game):
        if position.round > shown_round:
            yield end_of_round(game, shown_round), _ROUND_MS
            shown_round += 1
        yield position, _MOVE_MS
    if game.round > shown_round:  # an unfinished match that stops at a fresh deal
        yield end_of_round(game, shown_round), _ROUND_MS
    yield game, 2 * _ROUND_MS


def _changes(previous: NDArray[np.uint8] | None, frame: NDArray[np.uint8]) -> Image.Image:
    """The pixels that differ, in a palette of their own. The rest are transparent, which keeps the file small."""
    differs = np.ones(frame.shape, np.bool_) if previous is None else frame != previous
    changed = differs[..., 0] | differs[..., 1] | differs[..., 2]
    changed[0, 0] = True  # an image of no pixels has no palette
    colours = Image.fromarray(frame[changed][np.newaxis]).quantize(_UNCHANGED)
    entries = np.full(changed.shape, _UNCHANGED, np.uint8)
    entries[changed] = np.asarray(colours)[0]
    image = Image.fromarray(entries)
    image.putpalette(bytes(colours.getpalette() or ()).ljust(3 * 256, b"\0"))
    return image
