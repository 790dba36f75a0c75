"""The slow and obvious way to beliefs: list the deals that fit a view, and replay each with the agent."""

import itertools

import numpy as np

import ohhell_env as oh
from ohhell_env.core.rules import deck_of


class Unsure(oh.Agent):
    """Mostly `heuristic`, and otherwise any move."""

    draws_from_predict = True

    def __init__(self, rules, seed=0):
        self.usual, self.chance = oh.load_agent("heuristic", rules), np.random.default_rng(seed)

    def predict(self, views):
        legal = views.legal_actions
        even = legal / np.maximum(legal.sum(axis=1, keepdims=True), 1)
        return oh.Prediction(0.7 * self.usual.predict(views).probabilities + 0.3 * even, None)

    def act(self, views):
        chances = self.predict(views).probabilities
        return (chances / self.chance.exponential(size=chances.shape)).argmax(axis=1)

    def choose(self, view):
        return int(self.act(oh.Views.of([view]))[0])


def played(rules, agent, moves, seed):
    """A round of the agent against itself, after that many moves, or for a negative number that many before its end."""
    game, agent, games = oh.Game(rules, seed=seed), oh.load_agent(agent, rules, 0), []
    while not game.is_over and not game.round:
        games.append(game.clone())
        game.step(agent.choose(game.view(game.current_player)))
    return games[moves]


def secrets_of(game):
    return repr((game.deals[-1], game.history))


def every_deal(view, draws):
    """The even sampler has tests of its own. It has found every deal once each has come up several times."""
    even, found = oh.Batch.from_views([view], draws, seed=1), {}
    for game in map(even.game, range(draws)):
        found.setdefault(secrets_of(game), []).append(game)
    assert min(map(len, found.values())) > 2
    return [games[0] for games in found.values()]


def chances_of_moves(game, seat, agent):
    """That the agent gives each move of the other seats. Wizards count as one move, and so do jesters."""
    replay, chances = oh.Game(game.rules, deals=game.deals), []
    for mover, move in game.history:
        if mover != seat:
            row = agent.predict(oh.Views.of([replay.view(mover)])).probabilities[0]
            is_special = move[0] in "WJ" and move[1:].isdigit()
            alike = [each for each in replay.legal_moves() if is_special and each[0] == move[0] and each[1:].isdigit()]
            chances.append(sum(row[replay.action_id(each)] for each in alike or [move]))
        replay.step(move)
    return np.array(chances)


def posterior(games, seat, agent):
    """A chance for each of the games. Those with more than the fewest moves that have no chance get none."""
    chances = [chances_of_moves(game, seat, agent) for game in games]
    misses = np.array([np.count_nonzero(each == 0) for each in chances])
    weights = np.array([each[each > 0].prod() for each in chances]) * (misses == misses.min())
    return weights / weights.sum()


def every_game(rules):
    """Each deal of a small trick game, with seat 0 as the dealer."""

    def hands_from(cards, seats):
        for hand in itertools.combinations(cards, rules.max_hand) if seats else ():
            for others, left in hands_from([card for card in cards if card not in hand], seats - 1):
                yield [list(hand), *others], left
        if not seats:
            yield [], cards

    deals = hands_from(list(deck_of(rules).names), rules.num_players)
    fixed = ({"dealer": 0, "hands": hands, "turned": turned} for hands, left in deals for turned in left or [None])
    return oh.Batch.from_games([oh.Game(rules, deals=[deal]) for deal in fixed], history=False)


def exact_margin(batch, agents, seat):
    """The seat's mean margin over the batch's rounds, and over every way in which its seats' agents may play them."""
    weights, total = np.full(batch.num_games, 1 / batch.num_games), 0
    while True:
        views, movers = batch.views(), batch.observe().player
        chances = np.array([agent.predict(views).probabilities for agent in agents])[movers, np.arange(len(movers))]
        rows, moves = np.nonzero(chances)
        batch, weights = batch.take(rows), weights[rows] * chances[rows, moves]
        step = batch.step(moves)
        total += weights @ batch.rules.margins(step.rewards)[:, seat]
        if step.done.all():
            return total
        batch, weights = batch.take(~step.done), weights[~step.done]


def expected_margins(game, agent, move=None):
    """Of every seat, if the agent plays them all to the end of a match of one round."""
    if move is not None:
        (game := game.clone()).step(move)
    if game.is_over:
        return game.rules.margins(game.scores)
    chances = agent.predict(oh.Views.of([game.view(game.current_player)])).probabilities[0]
    return sum(chances[move] * expected_margins(game, agent, move) for move in np.flatnonzero(chances).tolist())
