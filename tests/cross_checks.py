"""Public calls on one position, each held to a slower way to the same answer. The soak makes them too.

Every check takes a game, a seat and a seed, and leaves the game as it was.
"""

import pickle

import numpy as np

import ohhell_env as oh
from ohhell_env.openspiel import load_game
from ohhell_env.records.record import parse_record, record_line


def facts_of(game):
    return game.scores, game.sheet, game.history, game.deals, game.legal_moves(), game.winners


def check_copies(game, seat, seed):
    before, batch = facts_of(game), pickle.loads(pickle.dumps(oh.Batch.from_games([game, game], history=True)))
    for twin in (game.clone(), pickle.loads(pickle.dumps(game)), batch.take([1, 0, 1]).game(2)):
        assert facts_of(twin) == before
        assert (twin.view(seat), twin.view(seat).sheet) == (game.view(seat), game.sheet)
        if not twin.is_over:
            twin.step(twin.legal_actions()[seed % len(twin.legal_actions())])
    assert facts_of(game) == before


def check_views_and_keys(game, seat, seed):
    view, batch = game.view(seat), oh.Batch.from_games([game], history=True)
    views = batch.views(seat)
    assert (views[0], views[0].earlier_rounds) == (view, view.earlier_rounds)
    for encoding in ("absolute", "relative"):
        assert game.observe(seat, encoding).tolist() == views.observe(encoding)[0][0].tolist()
    assert game.information_key(seat) == view.information_key()
    assert batch.information_keys().tolist() == [game.information_key(game.current_player or 0)]


def samples_of(game, seat, seed):
    view = game.view(seat)
    return [game.resample(seat, seed), view.resample(seed), oh.Batch.from_views([view], 2, seed, history=True).game(1)]


def check_samples(game, seat, seed):
    view = game.view(seat)
    for sample in samples_of(game, seat, seed):
        assert (sample.view(seat), sample.information_key(seat)) == (view, view.information_key())
        assert sample.observe(seat).tolist() == view.observe().tolist()
        assert [len(sample.hand(other)) for other in range(game.rules.num_players)] == view.cards_left


def check_play_outs(game, seat, seed):
    if game.is_over:
        return
    agent, by_hand, batch = oh.load_agent("heuristic", game.rules), game.clone(), oh.Batch.from_games([game])
    while by_hand.round == game.round and not by_hand.is_over:
        by_hand.step(agent.choose(by_hand.view(by_hand.current_player)))
    assert game.play_out(agent) == batch.play_out(agent)[0].tolist() == by_hand.sheet[-1].points
    assert game.play_out("random", seed) == batch.play_out("random", seed)[0].tolist()


def typed_by(game, seat):
    """What the seat would type."""
    view, deal = game.view(seat), game.deals[-1]
    moves = game.history[sum(len(each.history) for each in view.earlier_rounds[: game.round]) :]
    scores = (
        [score - points for score, points in zip(view.scores, game.sheet[-1].points, strict=True)]
        if game.is_over
        else view.scores
    )
    typed = {"seat": seat, "dealer": view.dealer, "hand": deal["hands"][seat], "turned": deal.get("turned")}
    typed["standing"] = {"round": deal.get("round", view.round), "scores": scores}
    typed["moves"] = [move if (mover, move) in view.history else "bid ?" for mover, move in moves]
    if isinstance(view, oh.RowView):
        return typed | {"drawn": view.drawn, "starter": moves[0][0] if moves else view.current_player}
    if game.rules.forehead and view.hand_size == 1:
        typed["known_hands"] = {other: hand for other, hand in enumerate(deal["hands"]) if other != seat}
        typed["hand"] = [] if view.phase in ("trump", "bidding") else typed["hand"]
    return typed


def check_typed_view(game, seat, seed):
    if game.round < game.rules.num_rounds:  # a standing cannot name a tie-break
        typed, real = oh.make_view(game.rules, **typed_by(game, seat)), game.view(seat)
        assert (typed, typed.legal_moves) == (real, real.legal_moves)
        assert typed.observe().tolist() == real.observe().tolist()


def check_record(game, seat, seed):
    assert facts_of(parse_record(record_line(game)).game) == facts_of(game)


def check_open_spiel(game, seat, seed):
    is_a_round_alone = not getattr(game.rules, "hook_leader_only", False)
    if game.round < game.rules.num_rounds and is_a_round_alone:  # the OpenSpiel game has no tie-break, and no scores
        view = game.view(seat)
        state = load_game(game.rules).state_behind(view, seed)
        for each in (state, state.clone(), state.resample_from_infostate(seat, np.random.default_rng(seed).random)):
            assert each.view(seat).information_state() == view.information_state()
            assert each.legal_actions(seat) == view.legal_actions


CHECKS = [
    check_copies,
    check_views_and_keys,
    check_samples,
    check_play_outs,
    check_typed_view,
    check_record,
    check_open_spiel,
]
