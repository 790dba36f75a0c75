"""The measured rates as a picture."""

from typing import Any

from matplotlib.figure import Figure

from ohhell_cli.terminal.outputs import png_of


def chart_of(report: dict[str, Any], ours: list[str], peers: list[str]) -> bytes:
    names = [name for name in ours + peers if name in report["rates"]]
    names.sort(key=lambda name: report["rates"][name]["median"])
    figure = Figure(figsize=(8, 1.2 + 0.4 * len(names)), dpi=110, layout="constrained")
    axes = figure.subplots()
    for place, name in enumerate(names):
        rate = report["rates"][name]
        spread = [[rate["median"] - rate["low"]], [rate["high"] - rate["median"]]]
        bar = axes.barh(place, rate["median"], xerr=spread, color="#1f6f54" if name in ours else "#a9b0b6")
        axes.bar_label(bar, [f"{rate['median']:,.0f}"], padding=4)
    axes.set_yticks(range(len(names)), [report["rates"][name]["label"] for name in names])
    axes.set(xscale="log", xlabel="Decisions a second on one core (log scale); ohhell-env is green")
    axes.set_xlim(right=8 * axes.get_xlim()[1])
    axes.spines[["top", "right"]].set_visible(False)
    return png_of(figure)
