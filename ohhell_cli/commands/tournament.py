"""`ohhell tournament`"""

import contextlib
import os
import re
from json import dumps
from pathlib import Path
from typing import Annotated, Any

import ohhell_baselines
from ohhell_baselines import Evaluation
from ohhell_cli.commands.exports import csv_of, heat_map_of
from ohhell_cli.terminal.arguments import Flag
from ohhell_cli.terminal.flags import GameFlag, OnIllegalFlag, OverwriteFlag, RuleFlags, SeedFlag, agents_from
from ohhell_cli.terminal.outputs import write_output
from ohhell_cli.terminal.reports import print_method, print_table, progress_bar, with_interval
from ohhell_env import __version__
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.plumbing.checks import import_extra, shown
from ohhell_env.plumbing.files import check_outputs
from ohhell_env.plumbing.refusals import BadValueError


def tournament(
    agents: tuple[str, ...] = ("random", "greedy", "heuristic", "neural"),
    /,
    game: GameFlag = "oh_hell",
    rule: RuleFlags = (),
    matches: int = 200,
    seed: SeedFlag = None,
    num_threads: int = 1,
    cross_play: bool = False,
    against: Annotated[tuple[str, ...], Flag("AGENT")] = (),
    breakdown: bool = False,
    json: bool = False,
    csv: Path | None = None,
    heat_map: Path | None = None,
    on_illegal: OnIllegalFlag = "raise",
    overwrite: OverwriteFlag = False,
) -> None:
    """Measure every agent against a table filled with each of the others, and rank them.

    Args:
        agents: The agents: built-in names, folders of training runs, weights files, or module:attribute. NAME=AGENT
            gives one a name of your own.
        matches: How many matches to deal for each pair. Each is played once from every seat.
        num_threads: How many threads play. The result is the same for any number.
        cross_play: In teams, measure each agent with each as its partner, and not as its opponent.
        against: With --cross-play, one agent for the other teams, or one for each of their seats. By default heuristic.
        breakdown: Also print margins by hand size and bidding position. JSON and CSV always have them.
        json: Print JSON in place of the tables.
        csv: A CSV file to write the figures to.
        heat_map: A PNG file to draw the margins in. Needs the plot extra.
    """
    rules = rules_from_flags(game, rule)
    if heat_map:
        import_extra("matplotlib", "plot")
    check_outputs(csv, heat_map, overwrite=overwrite)
    if against and not cross_play:
        raise BadValueError("--against is for --cross-play: in a tournament, the agents meet each other")
    named = _by_name(agents)
    total, names = matches * len(named) * (len(named) - 1 + cross_play), tuple(named)
    results: list[Evaluation] = []
    settings: dict[str, Any] = {"matches": matches, "seed": seed, "num_threads": num_threads, "on_illegal": on_illegal}
    try:
        with progress_bar("Playing", total) as advance:
            settings |= {"game": rules, "on_progress": advance, "on_result": results.append}
            if cross_play:
                ohhell_baselines.cross_play(named, agents_from("--against", against or ["heuristic"], ()), **settings)
            else:
                ohhell_baselines.tournament(named, **settings)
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
                    outputs.callback(lambda: write_output(heat_map, heat_map_of(names, results), overwrite=overwrite))
                _print_results(names, results, json=json, breakdown=breakdown)


def _by_name(agents: tuple[str, ...]) -> dict[str, str]:
    named: dict[str, str] = {}
    for agent in agents:
        match = None if os.path.exists(agent) else re.fullmatch(r"([\w .-]+)=(.+)", agent)
        name, source = match.groups() if match else (agent, agent)
        if name in named:
            raise BadValueError(f"{shown(name)} is in the tournament twice")
        named[name] = source
    return named


def _print_results(agents: tuple[str, ...], results: list[Evaluation], *, json: bool, breakdown: bool) -> None:
    is_whole = results[0].partner is None and len(results) == len(agents) * (len(agents) - 1)
    ranks = ohhell_baselines.rank(results) if is_whole else []
    if json:
        ranking = [each._asdict() for each in ranks] or None
        report = {"agents": agents, "results": [result.to_dict() for result in results], "ranking": ranking}
        print(dumps(report | {"package_version": __version__}))
        return
    cells = {
        (each.agent, each.partner or each.against): with_interval(each.margin, each.margin_interval) for each in results
    }
    rows = [[agent, *(cells.get((agent, against), "") for against in agents)] for agent in agents]
    table = (
        f"with the column's as partner, against {results[0].against}"
        if results[0].partner
        else "at a table of the column's"
    )
    print_table(f"Margin a round of each row's agent, {table}", ["", *agents], rows)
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
        print_table(title, ["", *(result.partner or result.against for result in own)], rows)
