"""`ohhell evaluate`"""

import contextlib
import sys
from json import dumps
from pathlib import Path

import ohhell_baselines
from ohhell_cli.terminal.flags import GameFlag, RuleFlags
from ohhell_cli.terminal.reports import method_of, print_table, progress_bar
from ohhell_env.engine.presets import rules_from_flags


def evaluate(
    agent: str,
    /,
    against: str = "heuristic",
    game: GameFlag = "oh_hell",
    rule: RuleFlags = (),
    matches: int = 200,
    seed: int = 0,
    num_threads: int = 1,
    record: Path | None = None,
    json: bool = False,
) -> None:
    """Seats one agent among copies of another, and measures it.

    Args:
        agent: random, greedy, heuristic, search, neural, a run's folder, a weights file, or module:attribute.
        against: The agent in every other seat.
        matches: How many seeds to play. Each is played from every seat, and is one sample.
        seed: The same seed gives the same result.
        num_threads: The result is the same for any number.
        record: A new file to write the matches to.
        json: Print JSON in place of the table.
    """
    rules = rules_from_flags(game, rule)
    # What a user's agent prints must not spoil the JSON.
    with progress_bar("Playing", matches) as advance, contextlib.redirect_stdout(sys.stderr):
        result = ohhell_baselines.evaluate(
            agent,
            against,
            rules,
            matches=matches,
            seed=seed,
            num_threads=num_threads,
            record=record,
            on_progress=advance,
        )
    if json:
        print(dumps(result.to_dict()))
        return
    figures = [
        ("Margin a round", result.margin, result.margin_interval, "+.2f"),
        ("Points a round", result.points, result.points_interval, ".2f"),
        ("Bids made", result.bids_made, result.bids_made_interval, ".1%"),
        ("Matches won", result.wins, result.wins_interval, ".1%"),
    ]
    rows = [
        [name, f"{mean:{form}}", f"{interval[0]:{form}} to {interval[1]:{form}}" if interval else "-"]
        for name, mean, interval, form in figures
        if mean is not None
    ]
    print_table(f"{agent} against {rules.num_players - 1} x {against}", ["", "Mean", "Interval"], rows)
    print(method_of(result))
