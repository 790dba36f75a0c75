"""The earlier positions of a match."""

from collections.abc import Iterator

import numpy as np

from ohhell_env.api.game import Game, game_of, match_of
from ohhell_env.core.family import family_of
from ohhell_env.core.structs import joined


def positions(game: Game) -> Iterator[tuple[Game, int, str]]:
    """Plays a match again, giving (position, seat, move) before each move. The position is one Game, moving on."""
    position = Game(game.rules, seed=0, deals=game.deals)
    for seat, move in game.history:
        yield position, seat, move
        position.step(move)


def end_of_round(game: Game, index: int) -> Game:
    return game_of(match_of(game).end_of_round(index))


def points_by_moves(game: Game, num_moves: int) -> list[list[int]]:
    """The points of each finished round, if it is played again from its deal. The match has had `num_moves`."""
    match, loops = match_of(game), family_of(game.rules).loops
    if not match.finished:
        return []
    endings = joined([ending.tobytes() for ending in match.finished], match.single.struct)
    lengths, actions = np.empty(len(endings), np.int64), np.empty(num_moves, np.int64)
    states = np.empty(num_moves, endings.dtype)
    loops.replay(match.rules_array, endings, lengths, states, actions)
    last_moves = lengths.cumsum() - 1
    for move in last_moves.tolist():
        match.single.play(match.rules_array, states[move : move + 1], int(actions[move]))
    points: list[list[int]] = states["points"][last_moves, : game.rules.num_players].tolist()
    return points
