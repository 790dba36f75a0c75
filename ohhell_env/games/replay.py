"""The earlier positions of a match."""

from collections.abc import Iterator

from ohhell_env.games.game import Game, finished_rounds, game_from_states


def positions(game: Game) -> Iterator[tuple[Game, int, str]]:
    """Plays a match again, giving (position, seat, move) before each move. The position is one Game, moving on."""
    position = Game(game.rules, seed=0, deals=game.deals)
    for seat, move in game.history:
        yield position, seat, move
        position.step(move)


def end_of_round(game: Game, index: int) -> Game:
    """A finished round just after its last move. Play never stops there, since that move also deals the next."""
    count = range(len(finished_rounds(game)))[index] + 1
    return game_from_states(game.rules, finished_rounds(game)[:count], finished_rounds(game)[index])
