"""Every field of the row games' two encodings, worked out from a reference match."""

from reference.cards import of_suit, rank, suit
from reference.features import marks, padded, partners, seats_from, squash


def laid_by(round, seat):
    return [move for player, move in round.history if player == seat and move != "pass"]


def absolute(match, seat):
    round, deck, seats = match.round, match.deck, seats_from(match, seat)
    turns = {move: turn for turn, (_, move) in enumerate(round.history, 1)}
    passers = [player for player, move in round.history if move == "pass"]
    own_draws = [number for number, player in enumerate(passers, 1) if player == seat]
    drawn = dict(zip(round.drawn[seat], own_draws, strict=False))
    return {
        "hand": marks(deck, round.hands[seat]),
        "playable": marks(deck, match.fitting(round.table)),
        "played_by": [marks(deck, laid_by(round, other)) for other in seats],
        "passed_on": [marks(deck, round.last_forced_pass[other]) for other in seats[1:]],
        "turn": [turns.get(card, 0) / 1024 for card in deck],
        **({"drawn": [drawn.get(card, 0) / 32 for card in deck]} if match.num_players == 2 else {}),
        "dealer": marks(seats, [round.dealer]),
        "starter": marks(seats, [round.history[0][0] if round.history else round.player]),
        "to_move": marks(seats, [] if round.is_over else [round.player]),
        "cards_left": [len(round.hands[other]) / len(deck) for other in seats],
        "passes": [squash(round.passes[other], 8) for other in seats],
        "score": [squash(match.scores[other], 100) for other in seats],
        "turns": [len(round.history) / 1024],
        "pass_streak": [squash(round.passes_in_a_row, match.num_players)],
        "stock": [len(round.stock) / 32],
        "round": [squash(round.number, match.num_rounds)],
        **({"partner": partners(match, seat)} if match.teams else {}),
    }


def places(match, letter):
    """A suit's cards over 14 places, with the rank that opens as near to place 6 as it can be."""
    cards = of_suit(match.deck, letter)
    rows = [[None] * gap + cards + [None] * (14 - len(cards) - gap) for gap in range(15 - len(cards))]
    return min(rows, key=lambda row: abs(row.index(rank(match.opener) + letter) - 6))


def suit_slots(match, seat):
    """The longest and highest holdings first. Ties go to the higher row, then to the one opened later."""
    round = match.round

    def priority(letter):
        from_the_top, laid = places(match, letter)[::-1], of_suit(round.table, letter)
        holding = marks(from_the_top, round.hands[seat])
        return sum(holding), holding, marks(from_the_top, laid), round.table.index(laid[0]) if laid else -1

    return sorted(match.suits, key=priority, reverse=True)


def relative_moves(match, seat):
    """The move that each relative action id stands for, or None."""
    return [card for letter in suit_slots(match, seat) for card in places(match, letter)] + ["pass"]


def relative(match, seat):
    round, seats = match.round, seats_from(match, seat)
    rows = [places(match, letter) for letter in suit_slots(match, seat)]
    grid = [card for row in rows for card in row]
    hand, fitting = round.hands[seat], match.fitting(round.table)
    sizes, middle = match.dealt_sizes(round.dealer), places(match, suit(match.opener)).index(match.opener)

    def passed_on(other, cards):
        return any(card in fitting and card in round.last_forced_pass[other] for card in cards)

    def by_seat_and_suit(feature):
        return padded([[feature(other, row) for row in rows] for other in seats])

    ours = min(len(round.hands[other]) for other in match.side(seat))
    theirs = min(len(round.hands[other]) for other in seats if other not in match.side(seat))
    teams = {"partner": padded(partners(match, seat)), "team_lead": [squash(ours - theirs, 2)]}
    return (teams if match.teams else {}) | {
        "hand": marks(grid, hand),
        "unseen": marks(grid, [card for card in match.deck if card not in hand + round.table]),
        "playable": marks(grid, fitting),
        "passed_low": by_seat_and_suit(lambda other, row: passed_on(other, row[: middle + 1])),
        "passed_high": by_seat_and_suit(lambda other, row: passed_on(other, row[middle:])),
        "opened": by_seat_and_suit(lambda other, row: row[middle] in laid_by(round, other)),
        "played": by_seat_and_suit(lambda other, row: squash(sum(marks(row, laid_by(round, other))), 2)),
        "seated": padded([1 for _ in seats]),
        "cards_left": padded([squash(len(round.hands[other]), 4) for other in seats]),
        "lead": padded([squash(len(hand) - len(round.hands[other]), 2) for other in seats]),
        "passes": padded([squash(round.passes[other], 8) for other in seats]),
        "double_ante": padded([match.scoring == "chips" and sizes[other] < max(sizes) for other in seats]),
        "stock": [len(round.stock) / 32],
        "pass_streak": [squash(round.passes_in_a_row, match.num_players)],
        "free_pass": [match.free_pass and match.free_passes != 0, round.has_a_choice(seat)],
        "scoring": marks(
            ["points", "points_penalty", "chips", "wins"], [match.scoring.replace("pips", "points_penalty")]
        ),
    }
