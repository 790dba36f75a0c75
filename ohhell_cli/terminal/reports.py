"""Tables and progress bars for the commands that measure and solve."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence

from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from ohhell_baselines import Evaluation, Exploitability
from ohhell_baselines.arena.entrants import house_rules_of
from ohhell_env import Rules
from ohhell_env.core.rules import sides_of
from ohhell_env.plumbing.printing import printable
from ohhell_env.plumbing.settings import assignment


def with_interval(mean: float, interval: tuple[float, float] | None, form: str = "+.2f") -> str:
    """An interval may be lopsided, and its longer side is shown."""
    reach = "" if interval is None else f" ± {max(interval[1] - mean, mean - interval[0]):{form.lstrip('+')}}"
    return f"{mean:{form}}{reach}"


def span_of(interval: tuple[float, float] | None, form: str = "+.2f") -> str:
    return f"{interval[0]:{form}} to {interval[1]:{form}}" if interval else "-"


def opponents_of(result: Evaluation, named: Sequence[str]) -> str:
    seats = sum(map(len, sides_of(result.rules)[1:]))
    return result.against if len(named) > 1 else f"{seats} x {result.against}"


def with_partner(result: Evaluation) -> str:
    return "" if result.partner is None else f", with {result.partner} as partner,"


@functools.lru_cache(maxsize=16)
def game_name(rules: Rules) -> str:
    """The preset, and the options that differ from it."""
    options = ", ".join(assignment(*each).replace(" = ", "=", 1) for each in house_rules_of(rules).items())
    return f"{rules.preset} ({options})" if options else rules.preset


def network_lines(networks: Mapping[str, str]) -> list[str]:
    """A run's name is its network already, and so is the end of its responder's."""
    unsaid = {name: network for name, network in networks.items() if network not in (name, name.split("to=", 1)[-1])}
    return [printable(f"The network of {name}: {network}") for name, network in unsaid.items()]


def method_of(results: Sequence[Evaluation]) -> str:
    """Says what played, and how, for results of the same rules and seeds."""
    first, in_self_play = results[0], [each for each in results if each.is_self_play]
    once = "once and scored from every seat, since one deterministic agent fills them all"
    lines = network_lines({name: network for each in results for name, network in each.networks.items()})
    if 0 < len(in_self_play) < len(results):
        pairs = ", ".join(f"{each.agent}{with_partner(each)} against {each.against}" for each in in_self_play)
        lines.append(printable(f"Self-play, in which each match is played only once: {pairs}"))
    places = "as every team" if first.rules.teams and first.partner is None else "from every seat"
    played = once if len(in_self_play) == len(results) else places
    method = (
        f"{game_name(first.rules)}, {first.rules.num_players} players, seed {first.seed}: {first.matches:,} matches "
        f"({first.deals:,} deals), each played {played}. Intervals are 95%."
    )
    return "\n".join([*lines, method])


def print_method(results: Sequence[Evaluation]) -> None:
    for each in results:
        if each.illegal_moves or each.opponents_illegal_moves:
            counts = f"{each.illegal_moves:,} by {each.agent}, and {each.opponents_illegal_moves:,} by {each.against}"
            print(printable(f"Illegal moves replaced: {counts}"))
        if each.calls:
            print(
                printable(f"{each.agent}: {each.decisions:,} decisions, {each.calls:,} calls, {each.retries:,} retries")
            )
        if each.reused:
            print(f"{each.reused:,} decisions were reused from the file")
    print(method_of(results))


def _plain(text: str) -> Text:
    """Users' names are shown as they are, never read as markup or as terminal controls."""
    return Text(printable(text))


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    table = Table(header_style="bold")
    for place, name in enumerate(header):
        table.add_column(_plain(name), justify="right" if place else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(_plain, row))
    console = Console()
    if not console.is_terminal:
        console.width = 1000  # a file or a pipe has no edge to wrap at
    console.print(_plain(title), style="bold", soft_wrap=True)
    console.print(table)


@contextlib.contextmanager
def progress_bar(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Gives a function that advances the bar, which shows on a terminal only, on standard error.

    What a user's agent prints meanwhile goes there too, so that it cannot spoil the JSON.
    """
    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=total)
        with contextlib.redirect_stdout(sys.stderr):
            yield lambda steps: bar.advance(task, steps)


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
