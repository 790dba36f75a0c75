"""`ohhell collect`"""

from pathlib import Path
from typing import Annotated

from ohhell_baselines.collecting import played_matches
from ohhell_cli.terminal.arguments import Flag
from ohhell_cli.terminal.flags import GameFlag, OverwriteFlag, RuleFlags, WeightsFlag, agents_from
from ohhell_cli.terminal.reports import progress_bar
from ohhell_env.agents.features import features_for
from ohhell_env.api.rewards import Reward
from ohhell_env.core.codec import Codec
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.plumbing.files import check_outputs
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_env.records.array_files import write_arrays
from ohhell_env.records.arrays import arrays_in_parts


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
    outputs = Codec(rules, encoding).name, Reward(reward), features_for(features, rules)
    with progress_bar("Playing", matches) as advance:
        parts = arrays_in_parts(played_matches(seated, rules, matches, seed, advance), *outputs)
        path, moves = write_arrays(out, parts, overwrite=overwrite)
    print(f"Saved {moves:,} moves of {matches:,} matches in {path}")
