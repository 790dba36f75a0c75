"""The render modes that the environments share."""

from typing import Any

from ohhell_env.api.game import Game, match_of
from ohhell_env.core.rules import Rules, checked_seat
from ohhell_env.plumbing.checks import one_of

RENDER_MODES = ["human", "ansi", "rgb_array"]
RENDER_FPS = 2


def checked_render_mode(mode: object) -> str | None:
    return None if mode is None else one_of("render_mode", mode, RENDER_MODES)


def checked_render_seat(rules: Rules, seat: object) -> int | str:
    """A seat, "mover" for the seat whose turn it is, or "all" to show every hand."""
    return one_of("render_seat", seat, ("mover", "all")) if isinstance(seat, str) else checked_seat(rules, seat)


def position_text(game: Game, seat: int | None) -> str:
    """The position from a seat's view, or with all hands shown for None."""
    lines = [str(game if seat is None else game.view(seat))]
    # The move that ends a round also deals the next, so its outcome would never be seen.
    if match_of(game).finished and (game.current_player is None or not match_of(game).open_view().history):
        ending = match_of(game).open_view(match_of(game).finished[-1])
        moves = ", ".join(f"{move} (seat {mover})" for mover, move in ending.history[-game.rules.num_players :])
        points = ", ".join(map(str, match_of(game).last_points))
        lines.insert(0, f"Round {ending.round + 1} ended with {moves}. Points by seat: {points}\n")
    if game.is_over:
        lines.append(f"Won by {' and '.join(f'seat {winner}' for winner in game.winners)}.")
    return "\n".join(lines)


def render(game: Game, mode: str | None, render_seat: int | str) -> Any:
    seat = render_seat if isinstance(render_seat, int) else None if render_seat == "all" else game.current_player or 0
    if mode == "rgb_array":
        from ohhell_env.render.pictures import picture

        return picture(game, seat)
    if mode == "human":
        print(position_text(game, seat), end="\n\n")
    return position_text(game, seat) if mode == "ansi" else None
