"""`ohhell positions`"""

import json
import shutil
import tempfile
from pathlib import Path

from ohhell_baselines.graded_positions import graded_views
from ohhell_cli.terminal.flags import GameFlag, OverwriteFlag, RuleFlags
from ohhell_cli.terminal.reports import progress_bar
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.plumbing.files import check_outputs, output_path, writing_atomically
from ohhell_env.plumbing.refusals import BadValueError


def positions(
    out: Path | None = None,
    game: GameFlag = "oh_hell",
    rule: RuleFlags = (),
    count: int = 1000,
    seed: int = 0,
    agent: str = "heuristic",
    samples: int = 256,
    position_alone: bool = False,
    overwrite: OverwriteFlag = False,
) -> None:
    """Save single decisions with the value of every move, to train a language model on.

    Args:
        out: The file to write, with a JSON object on each line.
        count: How many positions to save.
        seed: Decides the deals and all draws. Use another for the positions that you test on.
        agent: Plays the matches, and plays on after each move that is tried.
        samples: How many deals each move is tried on.
        position_alone: Leave the rules out of the prompts.
    """
    rules, tried = rules_from_flags(game, rule), 0
    if out is None:
        raise BadValueError("name the file to write with --out, as in --out positions.jsonl")
    check_outputs(out, overwrite=overwrite)
    with progress_bar("Valuing", count) as advance, tempfile.TemporaryFile(dir=out.parent) as rows:
        for _, row in graded_views(rules, count, seed, agent, samples, not position_alone):
            tried += 1
            if row:
                rows.write(f"{json.dumps(row)}\n".encode())
                advance(1)
        rows.seek(0)
        with writing_atomically(path := output_path(out, overwrite=overwrite)) as file:
            shutil.copyfileobj(rows, file)
    print(f"Saved {count:,} positions in {path}. The choice mattered in {count / tried:.0%} of the {tried:,} tried")
