"""The profiles of opponents, from a list of each round's decisions, by card names."""

FADING, DOUBT, NUM_TRAITS = 0.92, 3, 21


def yes(holds):
    return 1 if holds else -1


def clipped(number):
    return min(max(number, -2), 2)


def marks_of_a_bid(made, careful, plain):
    over_careful, over_plain = (int(made[4:]) - int(other[4:]) for other in (careful, plain))
    marks = [clipped(over_careful), yes(over_careful), yes(abs(over_careful) > 1), clipped(over_plain), yes(over_plain)]
    return dict(enumerate(marks, 3))


def marks_of_a_card(view, card, careful, plain, ranks):
    def strength(name):
        return name[-1] == view.trump, ranks.index(name[:-1])

    def beats(name):
        def power(each):
            return each[-1] == view.trump, each[-1] == view.table[0][-1], ranks.index(each[:-1])

        return bool(view.table) and all(power(name) > power(each) for each in view.table)

    needed = view.bids[view.seat] - view.tricks[view.seat]
    case = 2 * bool(view.table) + (needed > 0)
    higher = (strength(card) > strength(careful)) - (strength(card) < strength(careful))
    marks = {8: yes(card != careful), 9: yes(card != plain), 10: yes(card not in (careful, plain))}
    marks |= {13 + case: yes(card != careful), 17 + case: 2 * higher}
    if len({beats(each) for each in view.legal_moves}) == 2 and needed >= 0:
        marks |= {12: yes(not beats(card))} if needed else {11: yes(beats(card))}
    return marks


def profile(rounds, seat, ranks):
    """A round is its line of the sheet, and (view, move, heuristic's move, greedy's move) for each decision."""
    weighted = [[] for _ in range(NUM_TRAITS)]
    for age, (line, decisions) in enumerate(reversed(rounds)):
        over = line.tricks[seat] - line.bids[seat]
        marks = [{0: 1, 1: yes(over == 0), 2: clipped(over)}]
        for view, *moves in decisions:
            if view.seat == seat and len(view.legal_moves) > 1:
                is_bid = view.phase == "bidding"
                marks.append(marks_of_a_bid(*moves) if is_bid else marks_of_a_card(view, *moves, ranks))
        for trait, mark in (pair for each in marks for pair in each.items()):
            weighted[trait].append((mark, FADING**age))
    return [sum(m * w for m, w in pairs) / (sum(w for _, w in pairs) + DOUBT) for pairs in weighted]


def features(rounds, viewer, num_players, ranks):
    others = [profile(rounds, (viewer + place) % num_players, ranks) for place in range(1, num_players)]
    second = others[1] if num_players > 2 else [0] * NUM_TRAITS
    return [*others[0], *second, *others[-1], *(sum(each) / len(others) for each in zip(*others, strict=True))]
