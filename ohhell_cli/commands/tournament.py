"""`ohhell tournament`"""

import contextlib
from json import dumps
from pathlib import Path
from typing import Any

import ohhell_baselines
from ohhell_baselines import Evaluation
from ohhell_cli.commands.exports import csv_of, heat_map_of
from ohhell_cli.terminal.flags import GameFlag, OnIllegalFlag, OverwriteFlag, RuleFlags
from ohhell_cli.terminal.outputs import write_output
from ohhell_cli.terminal.reports import print_method, print_table, progress_bar, with_interval
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.plumbing.checks import import_extra
from ohhell_env.plumbing.files import check_outputs


def tournament(
    agents: tuple[str, ...] = ("random", "greedy", "heuristic", "neural"),
    /,
    game: GameFlag = "oh_hell",
    rule: RuleFlags = (),
    matches: int = 200,
    seed: int = 0,
    num_threads: int = 1,
    breakdown: bool = False,
    json: bool = False,
    csv: Path | None = None,
    heat_map: Path | None = None,
    on_illegal: OnIllegalFlag = "raise",
    overwrite: OverwriteFlag = False,
) -> None:
    """Measure every agent against a table filled with each of the others, and rank them.

    Args:
        agents: The agents: built-in names, folders of training runs, weights files, or module:attribute.
        matches: How many matches to deal for each pair. Each is played once from every seat.
        seed: Decides the deals and the agents' random choices. The same seed gives the same result.
        num_threads: How many threads play. The result is the same for any number.
        breakdown: Also print margins by hand size and bidding position. JSON and CSV always have them.
        json: Print JSON in place of the tables.
        csv: A CSV file to write the figures to.
        heat_map: A PNG file to draw the margins in. Needs the plot extra.
    """
    rules = rules_from_flags(game, rule)
    if heat_map:
        import_extra("matplotlib", "plot")
    check_outputs(csv, heat_map, overwrite=overwrite)
    total = matches * len(agents) * (len(agents) - 1)
    results: list[Evaluation] = []
    settings: dict[str, Any] = {"matches": matches, "seed": seed, "num_threads": num_threads, "on_illegal": on_illegal}
    try:
        with progress_bar("Playing", total) as advance:
            ohhell_baselines.tournament(agents, rules, on_progress=advance, on_result=results.append, **settings)
    except BaseException as error:
        if results:
            error.add_note(f"The {len(results)} of {total // matches} pairs that were finished are reported.")
        raise
    finally:
        if results:
            with contextlib.ExitStack() as outputs:  # each is tried, whichever of them fails
                if csv:
                    outputs.callback(lambda: write_output(csv, csv_of(results), overwrite=overwrite))
                if heat_map:
                    outputs.callback(lambda: write_output(heat_map, heat_map_of(agents, results), overwrite=overwrite))
                _print_results(agents, results, json=json, breakdown=breakdown)


def _print_results(agents: tuple[str, ...], results: list[Evaluation], *, json: bool, breakdown: bool) -> None:
    is_whole = len(results) == len(agents) * (len(agents) - 1)
    ranks = ohhell_baselines.rank(results) if is_whole else []
    if json:
        ranking = [each._asdict() for each in ranks] or None
        print(dumps({"agents": agents, "results": [result.to_dict() for result in results], "ranking": ranking}))
        return
    cells = {(each.agent, each.against): with_interval(each.margin, each.margin_interval) for each in results}
    rows = [[agent, *(cells.get((agent, against), "") for against in agents)] for agent in agents]
    print_table("Margin a round of each row's agent, at a table of the column's", ["", *agents], rows)
    if ranks:
        rows = [
            [f"{place}. {name}", with_interval(margin, interval)]
            for place, (name, margin, interval) in enumerate(ranks, 1)
        ]
        print_table("Ranking, by the mean margin over a table of each", ["", "Margin a round"], rows)
    if breakdown:
        _print_breakdowns(agents, results)
    print_method(results)


def _print_breakdowns(agents: tuple[str, ...], results: list[Evaluation]) -> None:
    for agent in agents:
        own = [result for result in results if result.agent == agent]
        rows = []
        for label, field in (("hand size", "margin_by_hand_size"), ("position", "margin_by_position")):
            columns = [getattr(result, field) for result in own]
            for part in sorted(set().union(*columns)):
                cells = [with_interval(*column[part]) if part in column else "" for column in columns]
                rows.append([f"{label} {part}", *cells])
        title = f"Margin of {agent}, by hand size and by position after the dealer"
        print_table(title, ["", *(result.against for result in own)], rows)
