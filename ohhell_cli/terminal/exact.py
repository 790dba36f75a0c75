"""What `exploit` and `solve` share."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Annotated

import tyro

from ohhell_baselines import Exploitability
from ohhell_cli.terminal.reports import print_table, progress_bar

PointsFlag = Annotated[
    str, tyro.conf.arg(metavar="margin|score", help="margin is a seat's score less the mean of the others'.")
]
_STEPS = 1_000_000


@contextlib.contextmanager
def bar_by_shares(label: str) -> Iterator[Callable[[float], None]]:
    """A progress bar that advances by shares of 1."""
    with progress_bar(label, _STEPS) as advance:
        yield lambda share: advance(round(share * _STEPS))


def print_gains(title: str, result: Exploitability) -> None:
    rows = [
        [str(seat), f"{value:z.4f}", f"{value + gain:z.4f}", f"{gain:.4f}"]
        for seat, (value, gain) in enumerate(zip(result.values, result.gains, strict=True))
    ]
    print_table(title, ["Seat", "Value", "Best response", "Gain"], rows)
    print(f"NashConv: {result.nash_conv:.6g} points of {result.points} a round")
    print(
        f"{result.rules.preset}, {result.rules.num_players} players: {result.information_states:,} information states "
        f"with a choice, {result.deals:,} deals, {result.endings:,} endings"
    )
