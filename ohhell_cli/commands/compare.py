"""`ohhell compare`"""

from json import dumps

import ohhell_baselines
from ohhell_cli.terminal.flags import AgainstFlag, GameFlag, OnIllegalFlag, RuleFlags, WeightsFlag, opponents_from
from ohhell_cli.terminal.reports import opponents_of, print_method, print_table, progress_bar, span_of
from ohhell_env.engine.presets import rules_from_flags


def compare(
    a: str,
    b: str,
    /,
    against: AgainstFlag = ("heuristic",),
    game: GameFlag = "oh_hell",
    rule: RuleFlags = (),
    matches: int = 200,
    seed: int = 0,
    num_threads: int = 1,
    json: bool = False,
    weights: WeightsFlag = (),
    on_illegal: OnIllegalFlag = "raise",
) -> None:
    """Measure two agents on the same deals, seats and opponents, so that luck largely cancels in the difference.

    Args:
        a: The first agent: a built-in name, the folder of a training run, a weights file, or module:attribute.
        b: The second agent. Each difference is A's figure less B's.
        matches: How many matches to deal. Each is played once from every seat. Those plays make one sample.
        seed: Decides the deals and the agents' random choices. The same seed gives the same result.
        num_threads: How many threads play. The result is the same for any number.
        json: Print JSON in place of the table.
    """
    rules, opponents = rules_from_flags(game, rule), opponents_from(against, weights)
    with progress_bar("Playing", 2 * matches) as advance:
        result = ohhell_baselines.compare(
            a,
            b,
            opponents,
            rules,
            matches=matches,
            seed=seed,
            num_threads=num_threads,
            on_progress=advance,
            on_illegal=on_illegal,
        )
    if json:
        print(dumps(result.to_dict()))
        return
    sides = (result.a, result.b)
    figures = [(each.agent, each.margin, each.margin_interval, each.wins, each.wins_interval) for each in sides]
    paired = result.difference, result.difference_interval, result.wins_difference, result.wins_difference_interval
    rows = [
        [name, f"{margin:+.2f}", span_of(margins), f"{wins:.1%}", span_of(shares, ".1%")]
        for name, margin, margins, wins, shares in [*figures, ("Difference, paired", *paired)]
    ]
    title = f"Against {opponents_of(result.a, against)}"
    print_table(title, ["", "Margin a round", "Interval", "Matches won", "Interval"], rows)
    print_method(sides)
