"""`ohhell compare`"""

from json import dumps

import ohhell_baselines
from ohhell_cli.terminal.flags import (
    AdjustFlag,
    AgainstFlag,
    AlikeFlag,
    GameFlag,
    OnIllegalFlag,
    PartnerFlag,
    RuleFlags,
    SeedFlag,
    WeightsFlag,
    agents_from,
)
from ohhell_cli.terminal.reports import opponents_of, print_method, print_table, progress_bar, span_of, with_partner
from ohhell_env.agents.loading import split_group
from ohhell_env.engine.presets import rules_from_flags


def compare(
    a: str,
    b: str,
    /,
    against: AgainstFlag = ("heuristic",),
    game: GameFlag = "oh_hell",
    rule: RuleFlags = (),
    matches: int = 200,
    seed: SeedFlag = None,
    num_threads: int = 1,
    json: bool = False,
    partner: PartnerFlag = None,
    weights: WeightsFlag = (),
    alike: AlikeFlag = 0,
    on_illegal: OnIllegalFlag = "raise",
    adjust: AdjustFlag = False,
) -> None:
    """Measure two agents on the same deals, seats and opponents, so that luck largely cancels in the difference.

    Args:
        a: The first agent: a built-in name, the folder of a training run, a weights file, or module:attribute.
            Several runs with + between them are a group, and the intervals then cover their training seeds too.
        b: The second agent or group. Each difference is A's figure less B's.
        matches: How many matches to deal. Each is played once from every seat. Those plays make one sample.
        num_threads: How many threads play. The result is the same for any number.
        json: Print JSON in place of the table.
    """
    rules, opponents = rules_from_flags(game, rule), agents_from("--against", against, weights)
    groups = split_group(a), split_group(b)
    with progress_bar("Playing", sum(map(len, groups)) * matches) as advance:
        result = ohhell_baselines.compare(
            groups[0] if groups[0][1:] else a,
            groups[1] if groups[1][1:] else b,
            opponents,
            rules,
            partner=partner,
            alike=alike,
            matches=matches,
            seed=seed,
            num_threads=num_threads,
            on_progress=advance,
            on_illegal=on_illegal,
            adjust=adjust,
        )
    if json:
        print(dumps(result.to_dict()))
        return
    sides = [each for side in (result.a, result.b) for each in (side if isinstance(side, list) else [side])]
    figures = [(each.agent, each.margin, each.margin_interval, each.wins, each.wins_interval) for each in sides]
    paired = result.difference, result.difference_interval, result.wins_difference, result.wins_difference_interval
    rows = [
        [name, f"{margin:+.2f}", span_of(margins), f"{wins:.1%}", span_of(shares, ".1%")]
        for name, margin, margins, wins, shares in [*figures, ("Difference, paired", *paired)]
    ]
    title = f"Against {opponents_of(sides[0], against)}{with_partner(sides[0])}".rstrip(",")
    header = ["", "Margin a round", "Interval", "Matches won", "Interval"]
    if adjust:
        adjusted = [(each.adjusted_margin, each.adjusted_margin_interval) for each in sides]
        adjusted.append((result.adjusted_difference, result.adjusted_difference_interval))
        header[3:3] = "Adjusted", "Interval"
        for row, (margin, interval) in zip(rows, adjusted, strict=True):
            row[3:3] = f"{margin:+.2f}", span_of(interval)
    print_table(title, header, rows)
    if result.limited_by:
        print(
            f"The difference's interval covers training seeds and deals. More {result.limited_by} would narrow it most."
        )
    print_method(sides)
