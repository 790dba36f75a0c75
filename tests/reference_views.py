"""Holds a seat's view to what the reference says that the seat knows."""

from reference.cards import of_suit


def trick_view(round, seat):
    sides = [round.match.side(other) for other in round.match.seats]
    bids = [[round.bid_known_to(seat, member) for member in side] for side in sides]
    return {
        "phase": round.phase,
        "hand_size": round.size,
        "trump": round.trump,
        "turned": round.turned,
        "bids": [round.bid_known_to(seat, other) for other in round.match.seats],
        "tricks": round.taken,
        "team_bids": [None if None in side else sum(side) for side in bids],
        "team_tricks": [sum(round.taken[member] for member in side) for side in sides],
        "leader": round.leader,
        "table": [card for _, card in round.table],
        "last_trick": round.past_tricks[-1] if round.past_tricks else [],
    }


def row_view(round, seat):
    match = round.match
    return {
        "phase": "over" if round.is_over else "playing",
        "table": round.table,
        "rows": {suit: in_deck_order(match, of_suit(round.table, suit)) for suit in match.suits},
        "playable": in_deck_order(match, match.fitting(round.table)),
        "passes": round.passes,
        "stock_left": len(round.stock),
        "drawn": round.drawn[seat],
    }


def in_deck_order(match, cards):
    return sorted(cards, key=match.deck.index)


def assert_same_view(game, match, seat):
    round, view = match.round, game.view(seat)
    known = [in_deck_order(match, round.cards_known_to(seat, other)) for other in match.seats]
    expected = (row_view if game.rules.family == "rows" else trick_view)(round, seat) | {
        "seat": seat,
        "partners": [other for other in match.side(seat) if other != seat],
        "dealer": round.dealer,
        "round": len(match.rounds) - 1,
        "current_player": game.current_player,
        "scores": game.scores,
        "hand": known[seat],
        "known_hands": known,
        "cards_left": list(map(len, round.hands)),
        "history": round.history_known_to(seat),
        "legal_moves": game.legal_moves() if seat == game.current_player else [],
    }
    assert {name: getattr(view, name) for name in expected} == expected
    assert game.hand(seat) == in_deck_order(match, round.hands[seat])
