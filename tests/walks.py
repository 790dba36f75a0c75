"""Random play, through the engine alone or in step with the reference."""

import random

import ohhell_env as oh


def positions(game, seed=0):
    """Plays the game to its end at random. Yields it before every move, and once more when it is over."""
    chance = random.Random(seed)
    while not game.is_over:
        yield game
        game.step(chance.choice(game.legal_actions()))
    yield game


def finished(game, seed=0):
    *_, last = positions(game, seed)
    return last


def paired_positions(setup, seed):
    """Like `positions`, with the reference's match beside the game. The reference picks the moves."""
    game = oh.Game(setup.rules, seed=seed)
    match = setup.reference(game.deals[0])
    chance = random.Random(seed)
    reluctance = chance.choice([0, 0.7])  # even chances would hardly ever take a free pass all round the table
    while not match.is_over:
        if match.needs_deal:
            match.deal(game.deals[-1])
        yield game, match
        legal = sorted(match.round.legal_moves())
        move = "pass" if "pass" in legal and chance.random() < reluctance else chance.choice(legal)
        match.play(move)
        game.step(move)
    yield game, match


def sampled_seats(setup, seed, count):
    """About `count` of a match's positions, and its end, as (game, match, seat). Half are the mover's."""
    chance = random.Random(seed)
    length = sum(1 for _ in positions(oh.Game(setup.rules, seed=seed)))
    for game, match in paired_positions(setup, seed):
        if game.is_over or chance.random() * length < count:
            seat = chance.choice(match.seats)
            yield game, match, seat if game.is_over else chance.choice([seat, game.current_player])


def replayed(game, seed):
    """A new game with this one's deals so far and its moves, and another seed for the rest."""
    twin = oh.Game(game.rules, seed=seed, deals=game.deals)
    for _, move in game.history:
        twin.step(move)
    return twin


def env_turns(env, seed=0):
    """Plays a PettingZoo episode at random. Yields each agent before its step."""
    chance = random.Random(seed)
    for agent in env.agent_iter():
        yield agent
        observation, _, is_over, _, _ = env.last()
        env.step(None if is_over else chance.choice(observation["action_mask"].nonzero()[0]))


def random_actions(masks, generator):
    """One legal id for each row of a batch's masks."""
    return (generator.random(masks.shape) * masks).argmax(axis=1)
