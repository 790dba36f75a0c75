"""What each number of tricks would pay, from a view and a function of the bid and the tricks."""

from itertools import pairwise

from reference.features import squash
from reference.profiles import side_of


def features(view, formula, unit):
    def pay(bid, tricks):
        return formula(bid, min(max(tricks, 0), view.hand_size))

    def scaled(points):
        return 4 * squash(points / unit, 4)

    def bid_of(seat):
        return sum(view.bids[each] or 0 for each in side_of(view.rules, seat))

    def endings(seat):
        taken, left = view.team_tricks[seat], view.hand_size - sum(view.tricks)
        return [pay(bid_of(seat), taken + further) for further in range(left + 1)]

    def further(seat, size):
        pays = [] if seat is None or view.bids[seat] is None else [pay(0, 0), *endings(seat)]
        return ([scaled(after - before) for before, after in pairwise(pays)] + [0] * size)[:size]

    def of_a_bid(own):
        if f"bid {own}" not in view.legal_moves:
            return [0] * 7
        bid = bid_of(view.seat) + own
        misses = [pay(bid, tricks) for tricks in (0, bid - 2, bid - 1, bid + 1, bid + 2, view.hand_size)]
        return [scaled(pay(bid, bid) - pay(0, 0)), *(scaled(points - pay(bid, bid)) for points in misses)]

    choice = [0] * 4
    if view.bids[view.seat] is not None:
        pays, made = endings(view.seat), pay(bid_of(view.seat), bid_of(view.seat))
        best = squash(pays.index(max(pays)), 3)
        choice = [best, int(max(pays) > made), scaled(max(pays) - min(pays)), scaled(pays[-1] - pays[0])]
    others = [(view.seat + place) % view.rules.num_players for place in range(1, view.rules.num_players)]
    shown = [*others[:2], *others[2:][-1:], None, None][:3]
    bids = [number for own in range(10) for number in of_a_bid(own)]
    return [*bids, *further(view.seat, 9), *choice, *(number for seat in shown for number in further(seat, 5))]
