"""The vector environment as Stable-Baselines3's own type. Importing this module imports torch."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from ohhell_env.engine.presets import RulesLike
from ohhell_env.envs.seat import Observation
from ohhell_env.envs.seat_vector import SeatVectorEnv
from ohhell_env.plumbing.checks import import_extra, one_of
from ohhell_env.plumbing.refusals import BadTypeError, BadValueError

__all__ = ["SeatVecEnv"]

_VecEnv: Any = import_extra("stable_baselines3.common.vec_env", "sb3").VecEnv
_Indices = int | Iterable[int] | None


class SeatVecEnv(_VecEnv):  # type: ignore[misc]
    """A `VecEnv` that plays the same games as a `DummyVecEnv` of `SeatEnv`s, in one call a step.

    It takes the keywords of `SeatEnv`, and `num_threads`. `vector` is the `SeatVectorEnv` inside.
    """

    def __init__(self, game: RulesLike = "oh_hell", num_envs: int = 1, **options: Any) -> None:
        self.vector = SeatVectorEnv(game, num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        super().__init__(self.vector.num_envs, self.vector.single_observation_space, self.vector.single_action_space)
        self.metadata["render_fps"] = self.vector.metadata["render_fps"]

    def reset(self) -> Observation:
        options = self._options[0]
        if options.get("deals") is not None or any(each is not options and each != options for each in self._options):
            self._reset_options()
            raise BadValueError("fixed deals, and options for each game, need single environments, in a DummyVecEnv")
        observation, info = self.vector.reset(seed=self._seeds, options=options)
        self.reset_infos = [{"score": score} for score in info["score"].tolist()]
        self._reset_seeds()
        self._reset_options()
        return observation

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        observation, rewards, terminations, truncations, info = self.vector.step(self._actions)
        dones = terminations | truncations
        infos: list[dict[str, Any]] = [
            {"score": score, "TimeLimit.truncated": False} for score in info["score"].tolist()
        ]
        for game in np.flatnonzero(dones):
            infos[game]["score"] = int(info["final_info"]["score"][game])
            infos[game]["TimeLimit.truncated"] = not terminations[game]
            if "illegal_move" in info["final_info"] and info["final_info"]["illegal_move"][game]:
                infos[game]["illegal_move"] = True
            infos[game]["terminal_observation"] = info["final_obs"][game]
        return observation, rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        self.vector.close()

    def get_images(self) -> list[Any]:
        return list(self.vector.render()) if self.render_mode == "rgb_array" else [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: _Indices = None) -> list[Any]:
        """The games share their attributes, so each gives the vector's."""
        return [getattr(self.vector, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: _Indices = None) -> None:
        raise BadTypeError(f"cannot set {attr_name}: the options are fixed when a SeatVecEnv is made")

    def env_method(self, method_name: str, *args: Any, indices: _Indices = None, **keywords: Any) -> list[Any]:
        """Calls one of the two methods that give a result for each game."""
        results = getattr(self.vector, one_of("method", method_name, ("action_masks", "render")))(*args, **keywords)
        return [results[game] for game in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: _Indices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
