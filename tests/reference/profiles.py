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


def side_of(rules, seat):
    return [
        other
        for other in range(rules.num_players)
        if other == seat or (rules.teams and rules.teams[other] == rules.teams[seat])
    ]


def marks_of_a_card(view, card, careful, plain, ranks):
    def kind(name):
        """Wizards are alike, and so are jesters."""
        return name[0] if name[:-1] in ("W", "J") and name[-1].isdigit() else name

    def strength(name):
        return {"J": (-1, 0), "W": (2, 0)}.get(kind(name)) or (name[-1] == view.trump, ranks.index(name[:-1]))

    def beats(name):
        led = next((each[-1] for each in [*view.table, name] if kind(each) != "J"), None)

        def power(each):
            return strength(each)[0], each[-1] == led and kind(each) == each, strength(each)[1]

        return bool(view.table) and all(power(name) > power(each) for each in view.table)

    needed = sum((view.bids[seat] or 0) - view.tricks[seat] for seat in side_of(view.rules, view.seat))
    case = 2 * bool(view.table) + (needed > 0)
    higher = (strength(card) > strength(careful)) - (strength(card) < strength(careful))
    unlike_careful, unlike_plain = kind(card) != kind(careful), kind(card) != kind(plain)
    marks = {8: yes(unlike_careful), 9: yes(unlike_plain), 10: yes(unlike_careful and unlike_plain)}
    marks |= {13 + case: yes(unlike_careful), 17 + case: 2 * higher}
    if len({beats(each) for each in view.legal_moves}) == 2 and needed >= 0:
        marks |= {12: yes(not beats(card))} if needed else {11: yes(beats(card))}
    return marks


def profile(rounds, seat, rules, ranks):
    """A round is its line of the sheet, and (view, move, heuristic's move, greedy's move) for each decision."""
    weighted = [[] for _ in range(NUM_TRAITS)]
    for age, (line, decisions) in enumerate(reversed(rounds)):
        over = sum(line.tricks[each] - line.bids[each] for each in side_of(rules, seat))
        marks = [{0: 1, 1: yes(over == 0), 2: clipped(over)}]
        for view, *moves in decisions:
            if view.seat == seat and len(view.legal_moves) > 1 and view.phase != "trump":
                is_bid = view.phase == "bidding"
                marks.append(marks_of_a_bid(*moves) if is_bid else marks_of_a_card(view, *moves, ranks))
        for trait, mark in (pair for each in marks for pair in each.items()):
            weighted[trait].append((mark, FADING**age))
    return [sum(m * w for m, w in pairs) / (sum(w for _, w in pairs) + DOUBT) for pairs in weighted]


def mean(profiles):
    return [sum(each) / len(profiles) for each in zip(*profiles, strict=True)]


def features(rounds, viewer, rules, ranks):
    seats = [(viewer + place) % rules.num_players for place in range(1, rules.num_players)]
    others = {seat: profile(rounds, seat, rules, ranks) for seat in seats}
    partners = [others[seat] for seat in seats if seat in side_of(rules, viewer)]
    opponents = [others[seat] for seat in seats if seat not in side_of(rules, viewer)]
    second = mean(partners) if partners else others[seats[1]] if len(seats) > 1 else [0] * NUM_TRAITS
    return [*others[seats[0]], *second, *others[seats[-1]], *mean(opponents)]
