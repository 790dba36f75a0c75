"""`ohhell rate`"""

import contextlib
import sys
from json import dumps
from pathlib import Path
from typing import Annotated, Any

import ohhell_baselines
from ohhell_baselines import Rating
from ohhell_baselines.rating.scores import built_in_ratings
from ohhell_cli.terminal.arguments import Flag
from ohhell_cli.terminal.reports import print_table, progress_bar, with_interval
from ohhell_env.plumbing.refusals import BadValueError


def rate(
    agent: tuple[str, ...] = (),
    /,
    suite: Annotated[str | None, Flag("oh_hell|family")] = None,
    size: Annotated[str | None, Flag("small|full")] = None,
    seed: int | None = None,
    record: Annotated[Path | None, Flag("FOLDER")] = None,
    check: Annotated[Path | None, Flag("FOLDER")] = None,
    json: bool = False,
) -> None:
    """Give an agent one score on a fixed suite, on a scale where random has 0 and neural has 100.

    Args:
        agent: The agent to rate: a built-in name, the folder of a training run, a weights file, or module:attribute.
        suite: By default oh_hell, the classic game against three opponents. family adds other games and house rules.
        size: By default small, which asks for few decisions. full gives the score to 1 either way.
        seed: Gives other deals than the suite's own, with the same expected score.
        record: A folder for the rounds and the score. The same command again resumes.
        check: Work out the score in this folder again, without its agent, and fail unless the rounds bear it out.
        json: Print JSON in place of the table.
    """
    given: dict[str, Any] = {"suite": suite, "size": size, "seed": seed, "record": record}
    given = {name: value for name, value in given.items() if value is not None}
    if (agent or given) if check else len(agent) != 1:
        raise BadValueError("name one agent to rate, or else give --check a folder and no other setting")
    with contextlib.ExitStack() as stack:
        bars = []

        def start(rounds: int, most_decisions: int) -> None:
            work = "Checking" if check else "Playing"
            print(f"{work} {rounds:,} rounds, with {most_decisions:,} decisions at most.", file=sys.stderr)
            bars.append(stack.enter_context(progress_bar(work, rounds)))

        stack.enter_context(contextlib.redirect_stdout(sys.stderr))  # an agent may print as it loads
        progress: dict[str, Any] = {"on_start": start, "on_progress": lambda rounds: bars[0](rounds)}
        if check:
            rating = ohhell_baselines.check_rating(check, **progress)
        else:
            rating = ohhell_baselines.rate(agent[0], **given, **progress)
    if json:
        print(dumps(rating.to_dict() | {"built_in": built_in_ratings(rating.suite)}))
        return
    _print_rating(rating)
    if check:
        print(f"The rounds in {check} bear this out.")


def _shown(figure: Any, form: str) -> str:
    return with_interval(figure[0], figure[1], form)


def _print_rating(rating: Rating) -> None:
    own: dict[str, Any] = {"score": (rating.score, rating.score_interval), "rows": rating.row_scores}
    others = built_in_ratings(rating.suite)
    columns = [own, *others.values()]
    rows = [[name, *(_shown(each["rows"][name], "z.0f") for each in columns)] for name in rating.rows]
    rows.append(["Score", *(_shown(each["score"], "z.1f") for each in columns)])
    title = f"{rating.agent} on {rating.suite}, version {rating.suite_version}, beside the built-in agents"
    names = [name if each["size"] == rating.size else f"{name} ({each['size']})" for name, each in others.items()]
    print_table(title, ["Opponent or table", rating.agent, *names], rows)
    reused = f", of which {rating.reused:,} were reused" * bool(rating.reused)
    print(
        f"Size {rating.size}, seed {rating.seed}: {sum(each.deals for each in rating.rows.values()):,} deals and "
        f"{rating.decisions:,} decisions{reused}. {rating.illegal_moves:,} moves were replaced. Intervals are 95%."
    )
