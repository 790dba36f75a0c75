"""`ohhell collect`"""

from pathlib import Path
from typing import Annotated

import numpy as np

import ohhell_baselines
from ohhell_cli.terminal.arguments import Flag
from ohhell_cli.terminal.flags import GameFlag, OverwriteFlag, RuleFlags, WeightsFlag, agents_from
from ohhell_cli.terminal.reports import progress_bar
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.plumbing.files import check_outputs, output_path, writing_atomically
from ohhell_env.plumbing.refusals import BadValueError


def collect(
    agents: tuple[str, ...],
    /,
    out: Path | None = None,
    game: GameFlag = "oh_hell",
    rule: RuleFlags = (),
    matches: int = 100,
    seed: int = 0,
    encoding: str = "absolute",
    reward: Annotated[str, Flag("score|margin|win|MODULE:FUNCTION")] = "score",
    features: Annotated[str | None, Flag("MODULE:FUNCTION")] = None,
    weights: WeightsFlag = (),
    overwrite: OverwriteFlag = False,
) -> None:
    """Play agents against each other, and save every move as a row of NumPy arrays.

    Args:
        agents: One agent for all the seats, or one for each seat. With --weights, each seat is drawn from them.
        out: The .npz file to write, which `numpy.load` reads.
        matches: How many matches to play.
        seed: Decides the deals and the agents' random choices.
        encoding: The form of the observations and the action ids: absolute, relative or match.
        reward: What a round pays.
        features: A function of your own, from views to numbers that are appended to the observations.
    """
    rules, seated = rules_from_flags(game, rule), agents_from("AGENTS", agents, weights)
    if out is None:
        raise BadValueError("name the file to write with --out, as in --out moves.npz")
    check_outputs(out, overwrite=overwrite)
    with progress_bar("Playing", matches) as advance:
        data = ohhell_baselines.collect(
            seated,
            rules,
            matches=matches,
            seed=seed,
            encoding=encoding,
            reward=reward,
            features=features,
            on_progress=advance,
        )
    with writing_atomically(path := output_path(out, overwrite=overwrite)) as file:
        np.savez_compressed(file, **data.to_dict())  # type: ignore[arg-type]
    print(f"Saved {len(data.action):,} moves of {matches:,} matches in {path}")
