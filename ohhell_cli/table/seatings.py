"""The ways to seat teams that the form offers."""

from typing import Any, NamedTuple

from ohhell_env.core.teams import checked_teams, is_listed
from ohhell_env.plumbing.checks import whole_number
from ohhell_env.plumbing.limits import MAX_PLAYERS


class Seating(NamedTuple):
    teams: int | list[int]  # as the option takes it
    num_teams: int
    side: str  # where your partners sit
    words: str


def seatings(players: int) -> list[Seating]:
    """From the smallest teams to the largest."""
    found = []
    for size in (size for size in range(2, players // 2 + 1) if players % size == 0):
        count = players // size
        teams = f"{count} pairs, partner" if size == 2 else f"{count} teams of {size}, partners"
        before = [(seat + size - 1) % players // size for seat in range(players)]
        found += [
            Seating(count, count, "spread", f"{teams} {'opposite' if size == 2 else 'evenly spread'}"),
            Seating([seat // size for seat in range(players)], count, "after", f"{teams} after you"),
            Seating(before, count, "before", f"{teams} before you"),
        ]
    return found


def carried_over(teams: Any, players: int) -> Any:
    """The seating most like one that may have been chosen for another number of players. None if they form no teams."""
    if teams in (None, "none") or (is_listed(teams) and len(teams) == players):
        return teams
    if is_listed(teams):
        count = len(set(checked_teams(teams, whole_number("the seats in teams", len(teams), 1, MAX_PLAYERS)) or ()))
        side = next((each.side for each in seatings(len(teams)) if each.teams == list(teams)), "spread")
    else:
        count, side = teams, "spread"
    alike = {each.num_teams: each.teams for each in seatings(players) if each.side == side}
    return next((seating for number, seating in alike.items() if number == count), next(iter(alike.values()), None))
