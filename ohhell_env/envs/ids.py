"""The environments' ids. The version changes whenever a game's play, observations or rewards do."""

import gymnasium
import pettingzoo

from ohhell_env.engine.presets import PRESETS


def register_ids() -> None:
    """`OhHell-v0` and the like with Gymnasium, and `oh_hell-v0` and the like with PettingZoo."""
    for preset in PRESETS:
        gymnasium.register(
            f"{preset.title().replace('_', '')}-v0",
            entry_point="ohhell_env:SeatEnv",
            vector_entry_point="ohhell_env:SeatVectorEnv",
            kwargs={"game": preset},
            # The environment checks its own calls, and wrappers would hide `action_masks`.
            order_enforce=False,
            disable_env_checker=True,
        )
        pettingzoo.register("aec", f"{preset}-v0", "ohhell_env:env", kwargs={"game": preset})
