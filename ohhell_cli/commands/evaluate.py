"""`ohhell evaluate`"""

from json import dumps
from pathlib import Path

import ohhell_baselines
from ohhell_cli.terminal.flags import (
    AgainstFlag,
    GameFlag,
    OnIllegalFlag,
    OverwriteFlag,
    RuleFlags,
    WeightsFlag,
    opponents_from,
)
from ohhell_cli.terminal.reports import opponents_of, print_method, print_table, progress_bar, span_of
from ohhell_env.engine.presets import rules_from_flags


def evaluate(
    agent: str,
    /,
    against: AgainstFlag = ("heuristic",),
    game: GameFlag = "oh_hell",
    rule: RuleFlags = (),
    matches: int = 200,
    seed: int = 0,
    num_threads: int = 1,
    record: Path | None = None,
    json: bool = False,
    weights: WeightsFlag = (),
    on_illegal: OnIllegalFlag = "raise",
    overwrite: OverwriteFlag = False,
) -> None:
    """Measure one agent against opponents. Its margin is its score less the mean of the other seats' scores.

    Args:
        agent: The agent to measure: random, greedy, heuristic, search, neural, champion, the folder of a training
            run, a weights file, or your own code as module:attribute.
        matches: How many matches to deal. Each is played once from every seat. Those plays make one sample.
        seed: Decides the deals and the agents' random choices. The same seed gives the same result.
        num_threads: How many threads play. The result is the same for any number.
        record: A file to write the matches to, which `ohhell replay` reads.
        json: Print JSON in place of the table.
    """
    rules = rules_from_flags(game, rule)
    with progress_bar("Playing", matches) as advance:
        result = ohhell_baselines.evaluate(
            agent,
            opponents_from(against, weights),
            rules,
            matches=matches,
            seed=seed,
            num_threads=num_threads,
            record=record,
            overwrite=overwrite,
            on_progress=advance,
            on_illegal=on_illegal,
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
        [name, f"{mean:{form}}", span_of(interval, form)] for name, mean, interval, form in figures if mean is not None
    ]
    print_table(f"{agent} against {opponents_of(result, against)}", ["", "Mean", "Interval"], rows)
    print_method([result])
