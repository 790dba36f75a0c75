"""`ohhell evaluate`"""

from json import dumps
from pathlib import Path

import ohhell_baselines
from ohhell_cli.terminal.flags import (
    AdjustFlag,
    AgainstFlag,
    AlikeFlag,
    GameFlag,
    OnIllegalFlag,
    OverwriteFlag,
    PartnerFlag,
    RuleFlags,
    SeedFlag,
    WeightsFlag,
    agents_from,
)
from ohhell_cli.terminal.reports import opponents_of, print_method, print_table, progress_bar, span_of, with_partner
from ohhell_env.engine.presets import rules_from_flags


def evaluate(
    agent: str,
    /,
    against: AgainstFlag = ("heuristic",),
    game: GameFlag = "oh_hell",
    rule: RuleFlags = (),
    matches: int = 200,
    seed: SeedFlag = None,
    num_threads: int = 1,
    record: Path | None = None,
    resume: bool = False,
    json: bool = False,
    partner: PartnerFlag = None,
    weights: WeightsFlag = (),
    alike: AlikeFlag = 0,
    on_illegal: OnIllegalFlag = "raise",
    overwrite: OverwriteFlag = False,
    adjust: AdjustFlag = False,
) -> None:
    """Measure one agent against opponents. Its margin is its score less the mean of the other seats' scores.

    Args:
        agent: The agent to measure: random, greedy, heuristic, search, neural, champion, the folder of a training
            run, a weights file, or your own code as module:attribute.
        matches: How many matches to deal. Each is played once from every seat. Those plays make one sample.
        num_threads: How many threads play. The result is the same for any number.
        record: A file to write the matches to, which `ohhell replay` reads.
        resume: Keep every decision beside the record as it is made, and do not ask again for those that are there.
        json: Print JSON in place of the table.
    """
    rules = rules_from_flags(game, rule)
    with progress_bar("Playing", matches) as advance:
        result = ohhell_baselines.evaluate(
            agent,
            agents_from("--against", against, weights),
            rules,
            partner=partner,
            alike=alike,
            matches=matches,
            seed=seed,
            num_threads=num_threads,
            record=record,
            overwrite=overwrite,
            resume=resume,
            on_progress=advance,
            on_illegal=on_illegal,
            adjust=adjust,
        )
    if json:
        print(dumps(result.to_dict()))
        return
    kinds, intervals = result.adjusted_by_kind or {}, result.adjusted_by_kind_interval or {}
    figures = [
        ("Margin a round", result.margin, result.margin_interval, "+.2f"),
        ("Adjusted margin", result.adjusted_margin, result.adjusted_margin_interval, "+.2f"),
        *((f"  of which {kind}", gain, intervals[kind], "+.2f") for kind, gain in kinds.items()),
        ("Points a round", result.points, result.points_interval, ".2f"),
        ("Bids made", result.bids_made, result.bids_made_interval, ".1%"),
        ("Matches won", result.wins, result.wins_interval, ".1%"),
    ]
    rows = [
        [name, f"{mean:{form}}", span_of(interval, form)] for name, mean, interval, form in figures if mean is not None
    ]
    print_table(
        f"{agent}{with_partner(result)} against {opponents_of(result, against)}", ["", "Mean", "Interval"], rows
    )
    print_method([result])
