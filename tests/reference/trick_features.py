"""Every field of the trick games' two encodings, worked out from a reference match."""

import math

from reference.cards import of_suit, suit
from reference.features import has_later_version, marks, padded, partners, room_for, seats_from, squash

COEFFICIENT_NAMES = (
    "made",
    "made_per_bid",
    "made_per_bid_squared",
    "missed",
    "missed_per_trick",
    "missed_per_difference",
)
COEFFICIENTS = {
    "exact": (10, 1, 0, 0, 0, 0),
    "per_trick": (10, 1, 0, 0, 1, 0),
    "penalty": (10, 1, 0, 0, 0, -1),
    "squared": (10, 0, 1, 0, 0, 0),
    "pocha": (10, 5, 0, 0, 0, -5),
    "wizard": (20, 10, 0, 0, 0, -10),
}


def coefficients(scoring):
    """Those nearest to a formula are left open here, and have tests of their own."""
    if isinstance(scoring, str):
        return COEFFICIENTS.get(scoring, [math.nan] * 6)
    return [scoring[name] for name in COEFFICIENT_NAMES]


def plays(round):
    return [play for trick in [*round.past_tricks, round.table] for play in trick]


def played_by(round, seat):
    return [card for player, card in plays(round) if player == seat]


def shown_lacking(round, seat):
    """The cards that would have made one of the seat's plays illegal, had it held them."""
    lacking = set()
    for trick in [*round.past_tricks, round.table]:
        for turn, (player, played) in enumerate(trick):
            if player == seat:
                table = [card for _, card in trick[:turn]]
                lacking |= {card for card in round.match.deck if played not in round.legal_cards([played, card], table)}
    return lacking


def absolute(match, seat):
    round, deck, seats = match.round, match.deck, seats_from(match, seat)
    largest = max(match.hand_sizes)
    order = [card for _, card in plays(round)]
    bids = [round.bid_known_to(seat, other) for other in seats]
    known = [marks(deck, round.cards_known_to(seat, other)) for other in seats]
    return {
        "hand": known[0],
        **({"foreheads": known[1:]} if match.forehead else {}),
        "turned": marks(deck, [round.turned]),
        "table": marks(deck, [card for _, card in round.table]),
        "played_by": [marks(deck, played_by(round, other)) for other in seats],
        "turn": [(order.index(card) + 1) / 64 if card in order else 0 for card in deck],
        "trump": marks(match.suits, [round.trump]),
        "dealer": marks(seats, [round.dealer]),
        "leader": marks(seats, [round.leader]),
        "to_move": marks(seats, [] if round.is_over else [round.player]),
        "has_bid": [round.bids[other] is not None for other in seats],
        "bidding": [round.is_bidding],
        "bid": [0 if bid is None else (bid + 1) / (largest + 1) for bid in bids],
        "tricks": [round.taken[other] / largest for other in seats],
        "score": [squash(match.scores[other], 100) for other in seats],
        "hand_size": [round.size / largest],
        "round": [squash(round.number, len(match.hand_sizes))],
        **({"partner": partners(match, seat)} if has_later_version(match) else {}),
    }


def living_cards(round):
    """All but the collected tricks, and a turned card that lies on the deck."""
    gone = [card for trick in round.past_tricks for _, card in trick]
    if round.size * round.match.num_players < len(round.match.deck):
        gone.append(round.turned)
    return [card for card in round.match.deck if card not in gone]


def suit_slots(match, seat):
    """Trump, then the longest and strongest holdings. Ties go to more living cards, then to later play."""
    round, living = match.round, living_cards(match.round)
    hand, order = round.cards_known_to(seat, seat), [card for _, card in plays(round)]

    def priority(letter):
        from_the_top = of_suit(living, letter)[::-1]
        holding = marks(from_the_top, hand) + [False] * (13 - len(from_the_top))
        played = of_suit(order, letter)
        turn = order.index(min(played, key=match.strength)) if played else -1
        return letter == round.trump, sum(holding), holding, len(from_the_top), turn

    return sorted(match.suits, key=priority, reverse=True) + [None] * (4 - len(match.suits))


def relative_moves(match, seat):
    """The move that each relative action id stands for, or None."""
    living = living_cards(match.round)
    rows = [of_suit(living, letter) for letter in suit_slots(match, seat)]
    cards = [card for row in rows for card in [None] * (13 - len(row)) + row]
    return cards + [f"bid {bid}" if bid <= max(match.hand_sizes) else None for bid in range(18)]


def relative(match, seat):
    return _relative_cards(match, seat) | _relative_seats(match, seat) | _relative_rules(match)


def _relative_cards(match, seat):
    round, seats, slots = match.round, seats_from(match, seat), suit_slots(match, seat)
    living, grid = living_cards(round), relative_moves(match, seat)[:52]
    table = [card for _, card in round.table]
    hand, *shown = (round.cards_known_to(seat, other) for other in seats)
    seen = table + hand + [card for cards in shown for card in cards]
    unseen = [card for card in living if card not in seen]
    beating = [card for card in living if table and card not in table and round.winning_card([*table, card]) == card]
    lacking = {other: shown_lacking(round, other) for other in seats}
    played = {other: played_by(round, other) for other in seats}

    def height(card):
        if card in match.suitless:
            return 1
        return 1 - len(round.beating(of_suit(living, suit(card)), [card])) / 13

    def is_void(other, letter):
        return letter is not None and set(of_suit(match.deck, letter)) <= lacking[other]

    def capped(other, letter):
        return 0 if is_void(other, letter) else len(lacking[other].intersection(of_suit(living, letter))) / 13

    def heights(other, letter):
        return [height(card) for card in of_suit(played[other], letter)] or [0]

    def by_seat_and_suit(feature):
        return padded([[feature(other, letter) for letter in slots] for other in seats])

    return {
        "hand": marks(grid, hand),
        "unseen": marks(grid, unseen),
        "beating": marks(grid, beating),
        "led": [letter is not None and letter == round.suit_led(table) for letter in slots],
        "length": [squash(len(of_suit(hand, letter)), 3) for letter in slots],
        "unseen_length": [len(of_suit(unseen, letter)) / 13 for letter in slots],
        "void": by_seat_and_suit(is_void),
        "capped": by_seat_and_suit(capped),
        "played": by_seat_and_suit(lambda other, letter: squash(len(of_suit(played[other], letter)), 2)),
        "highest_played": by_seat_and_suit(lambda other, letter: max(heights(other, letter))),
        "lowest_played": by_seat_and_suit(lambda other, letter: min(heights(other, letter))),
        "shown_suit": padded([marks(slots, [suit(card) for card in cards]) for cards in [[], *shown]]),
        "shown_rank": padded([sum(map(height, cards)) for cards in [[], *shown]]),
        "dealt_share": [sum(card in unseen for cards in round.hands for card in cards) / max(len(unseen), 1)],
    }


def _relative_seats(match, seat):
    round, seats = match.round, seats_from(match, seat)
    owners = {card: owner for owner, card in round.table}
    bids = [round.bid_known_to(seat, other) for other in seats]
    side_bid = {other: sum(round.bid_known_to(seat, member) or 0 for member in match.side(other)) for other in seats}
    needs = [side_bid[other] - sum(round.taken[member] for member in match.side(other)) for other in seats]
    tricks_left = round.size - len(round.past_tricks)
    surplus = sum(max(need, 0) for need in needs) // len(match.side(seat)) - tricks_left
    winner = owners[round.winning_card(list(owners))] if owners else None
    teams = {
        "partner": padded(partners(match, seat)),
        "tricks": padded([squash(round.taken[other], 3) for other in seats]),
        "team_bid": [squash(side_bid[seat], 3)],
        "team_winning": [winner in match.side(seat)],
    }
    to_follow = match.num_players - 1 - seats_from(match, round.leader).index(seat)
    return {
        "seated": padded([1 for _ in seats]),
        "dealer": padded(marks(seats, [round.dealer])),
        "leader": padded(marks(seats, [round.leader])),
        "has_played": padded(marks(seats, owners.values())),
        "winning": padded(marks(seats, [winner])),
        "bid": padded([squash(bid or 0, 3) for bid in bids]),
        "needs": padded([squash(need, 3) for need in needs]),
        "need_class": padded(
            [
                [0] * 5 if bid is None else [need < 0, need == 0, need == 1, need == 2, need > 2]
                for bid, need in zip(bids, needs, strict=True)
            ]
        ),
        "hand_size": [round.size / 17],
        "tricks_left": [tricks_left > count for count in range(10)],
        "surplus": [squash(surplus, 3)],
        "surplus_class": [surplus <= -2, surplus == -1, surplus == 0, surplus == 1, surplus >= 2],
        "to_follow": [to_follow / (room_for(len(seats)) - 1)],
        "is_last": [to_follow == 0],
        "bidding": [round.is_bidding],
        **(teams if has_later_version(match) else {}),
    }


def _relative_rules(match):
    round = match.round
    made, *others = coefficients(match.scoring)
    duties = [match.must_head, match.must_trump, match.must_head and match.head_after_ruff]
    return {
        "no_trump": [round.trump is None],
        "play_rules": [round.is_hook_on, match.hidden, round.is_on_foreheads, *duties],
        "doubling": [
            round.trump is not None and round.trump == match.double_suit,
            match.sweep_bonus and round.size >= 5,
        ],
        "scoring": [squash(made, 10), *(squash(coefficient, 2) for coefficient in others)],
    }
