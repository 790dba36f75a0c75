"""What `exploit` and `solve` share."""

from typing import Annotated

from ohhell_baselines import Exploitability
from ohhell_cli.terminal.arguments import Flag
from ohhell_cli.terminal.reports import game_name, network_lines, print_table

PointsFlag = Annotated[str, Flag("margin|score", help="margin is a seat's score less the mean of the others'.")]
GigabytesFlag = Annotated[float, Flag(help="A game that needs more memory than this is refused at once.")]


def print_gains(title: str, result: Exploitability) -> None:
    rows = [
        [str(seat), f"{value:z.4f}", f"{value + gain:z.4f}", f"{gain:.4f}"]
        for seat, (value, gain) in enumerate(zip(result.values, result.gains, strict=True))
    ]
    print_table(title, ["Seat", "Value", "Best response", "Gain"], rows)
    print(f"NashConv: {result.nash_conv:.6g} points of {result.points} a round")
    print(
        *network_lines(result.networks),
        f"{game_name(result.rules)}, {result.rules.num_players} players: {result.information_states:,} information "
        f"states with a choice, {result.deals:,} deals, {result.endings:,} endings",
        sep="\n",
    )
