"""A tournament as a spreadsheet, and as a picture."""

import csv
import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from ohhell_baselines import Evaluation
from ohhell_cli.terminal.outputs import png_of
from ohhell_cli.terminal.reports import game_name, method_of, with_interval


def _as_text(name: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a name as a formula."""
    return f"'{name}" if name.lstrip()[:1] in ("=", "+", "-", "@") or name[:1] in ("\t", "\r") else name


def csv_of(results: list[Evaluation]) -> bytes:
    """A row for each figure of each pair. `part` is a hand size or a position."""
    text = io.StringIO()
    writer = csv.writer(text)
    header = ["agent", "against", "matches", "deals", "figure", "part", "mean", "low", "high"]
    writer.writerow([*header, "game", "agent_network", "against_network", "partner"])
    game = game_name(results[0].rules)
    for result in results:
        figures: list[tuple[Any, ...]] = [
            (name, "", getattr(result, name), getattr(result, f"{name}_interval"))
            for name in ("margin", "points", "bids_made", "wins")
        ]
        for name in ("margin_by_hand_size", "margin_by_position"):
            figures += [(name, part, *estimate) for part, estimate in getattr(result, name).items()]
        pair = [_as_text(result.agent), _as_text(result.against), result.matches, result.deals]
        networks = [_as_text(result.networks.get(name, "")) for name in (result.agent, result.against)]
        writer.writerows(
            [*pair, name, part, mean, *(interval or ("", "")), game, *networks, _as_text(result.partner or "")]
            for name, part, mean, interval in figures
            if mean is not None
        )
    return text.getvalue().encode(errors="replace")


def heat_map_of(agents: Sequence[str], results: list[Evaluation]) -> bytes:
    from matplotlib.figure import Figure

    size, extreme = len(agents), max(abs(result.margin) for result in results) or 1
    title = method_of(results).replace("$", r"\$")  # which would start a formula
    inches = max(2 + 1.3 * size, 7), 2 + 0.75 * size + 0.15 * title.count("\n")
    figure = Figure(figsize=inches, dpi=120, layout="constrained")
    axes = figure.subplots()
    margins = np.full((size, size), np.nan)
    for result in results:
        row, column = agents.index(result.agent), agents.index(result.partner or result.against)
        margins[row, column] = result.margin
        colour = "white" if abs(result.margin) > 0.6 * extreme else "black"
        label = with_interval(result.margin, result.margin_interval)
        axes.text(column, row, label, ha="center", va="center", color=colour)
    image = axes.imshow(margins, cmap="RdBu", vmin=-extreme, vmax=extreme, aspect="auto")
    axes.set_xticks(range(size), agents, parse_math=False)
    axes.set_yticks(range(size), agents, parse_math=False)
    opponents = results[0].against.replace("$", r"\$")
    columns = f"Its partner, against {opponents}" if results[0].partner else "In the opponents' seats"
    axes.set(xlabel=columns, ylabel="Agent")
    figure.suptitle(title, fontsize=8, wrap=True)
    figure.colorbar(image, label="Margin a round")
    return png_of(figure)
