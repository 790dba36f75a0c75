"""Tables and progress bars for the commands that measure agents."""

import contextlib
from collections.abc import Callable, Iterator, Sequence

from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from ohhell_baselines import Evaluation
from ohhell_env.plumbing.text import printable


def with_interval(mean: float, interval: tuple[float, float] | None, form: str = "+.2f") -> str:
    reach = "" if interval is None else f" ± {(interval[1] - interval[0]) / 2:{form.lstrip('+')}}"
    return f"{mean:{form}}{reach}"


def span_of(interval: tuple[float, float] | None, form: str = "+.2f") -> str:
    return f"{interval[0]:{form}} to {interval[1]:{form}}" if interval else "-"


def table_of(result: Evaluation, *, is_mixed: bool) -> str:
    return result.against if is_mixed else f"{result.rules.num_players - 1} x {result.against}"


def print_illegal_moves(results: Sequence[Evaluation]) -> None:
    for each in results:
        if each.illegal_moves or each.opponents_illegal_moves:
            counts = f"{each.illegal_moves:,} by {each.agent}, and {each.opponents_illegal_moves:,} by {each.against}"
            print(printable(f"Illegal moves replaced: {counts}"))


def method_of(result: Evaluation) -> str:
    return (
        f"{result.rules.preset}, {result.rules.num_players} players, seed {result.seed}: {result.matches:,} matches "
        f"({result.deals:,} deals), each played from every seat. Intervals are 95%."
    )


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
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function that advances the bar. It shows on a terminal only, on standard error."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=total)
        yield lambda steps: bar.advance(task, steps)
