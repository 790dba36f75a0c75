"""The earlier positions of a match."""

from collections.abc import Iterator

from ohhell_env.api.game import Game, game_of, match_of


def positions(game: Game) -> Iterator[tuple[Game, int, str]]:
    """Plays a match again, giving (position, seat, move) before each move. The position is one Game, moving on."""
    position = Game(game.rules, seed=0, deals=game.deals)
    for seat, move in game.history:
        yield position, seat, move
        position.step(move)


def end_of_round(game: Game, index: int) -> Game:
    return game_of(match_of(game).end_of_round(index))
