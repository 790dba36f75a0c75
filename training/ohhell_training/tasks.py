"""What a run plays: under which rules, for how long, and against whom."""

import functools
from typing import NamedTuple

import numpy as np

from ohhell_baselines.neural.cards import shows_standing
from ohhell_baselines.neural.function_note import reward_trial
from ohhell_baselines.neural.trial_matches import trial_results
from ohhell_baselines.registry import players_of
from ohhell_env import Batch, Rules
from ohhell_env.agents.opponents import LoadedPool
from ohhell_env.api.rewards import RewardLike, is_users_own
from ohhell_env.core.rules import reads_standing
from ohhell_training.config import TrainConfig, episode_asked, rules_of
from ohhell_training.rewards import ScoreSheet


class Task(NamedTuple):
    """One set of rules to train under."""

    given: Rules
    played: Rules  # the same, with `episode` as the trainer plays it
    whole_matches: bool  # whether a move is also credited with later rounds

    @property
    def episodes(self) -> tuple[str, bool]:
        """How it is played, as a checkpoint keeps that."""
        return self.played.episode, self.whole_matches

    def with_episodes(self, episode: str, whole_matches: bool) -> "Task":
        return Task(self.given, self.given.replace(episode=episode), whole_matches)


def yardstick(rules: Rules) -> str:
    """The agent that a run is measured against."""
    return "heuristic" if players_of(rules.family).heuristic else "random"


def task_of(rules: Rules, *, needs_matches: bool) -> Task:
    episode = episode_asked(rules) or ("match" if needs_matches else "round")
    return Task(rules, rules.replace(episode=episode), episode_asked(rules) == "match")


def observes_standing(config: TrainConfig) -> bool:
    """Whether the built-in inputs or the built-in reward depend on the rounds so far."""
    return config.reward == "win" or config.profiles or shows_standing(config.encoding)


def tasks_for(config: TrainConfig) -> tuple[Task, ...]:
    """Matches are played wherever the standing may be read, so that rounds start from standings that are reached."""
    may_read = observes_standing(config) or config.features is not None or is_users_own(config.reward)
    return tuple(task_of(rules, needs_matches=may_read or bool(reads_standing(rules))) for rules in rules_of(config))


def credited_for(task: Task, reward: RewardLike) -> Task:
    """A user's reward that pays only as a match ends would teach no earlier round, unless it counted there too."""
    if not is_users_own(reward) or episode_asked(task.given):
        return task
    paid_before_the_end = reward_trial(reward, task.given).outputs()[~trial_results(task.given)["is_over"]]
    return task._replace(whole_matches=not paid_before_the_end.any())


def rules_to_evaluate(task: Task) -> Rules:
    """As they are played, unless that would keep one of them from binding."""
    return task.played.replace(episode="match") if reads_standing(task.given) else task.played


@functools.cache
def rounds_in_a_game(rules: Rules) -> float:
    """A match to a target score has no fixed length."""
    if rules.episode == "round" or not rules.target_score:
        return 1 if rules.episode == "round" else rules.num_rounds
    batch = Batch(rules, 64, seed=0, autoreset=False, history=False)
    sheet = ScoreSheet(rules, batch.num_games, "score")
    batch.seat("random", player="random")
    batch.reset()
    batch.advance(sheet.note_rounds)
    return float(sheet.rounds.mean())


def deal_batch(
    task: Task,
    config: TrainConfig,
    num_rounds: int,
    opponents: LoadedPool,
    partners: LoadedPool,
    generator: np.random.Generator,
    num_threads: int,
    *,
    reads_history: bool,
) -> tuple[Batch, ScoreSheet]:
    """About that many rounds. The learner has one seat, and each other is drawn by weight; None is the learner too."""
    batch = Batch(
        task.played,
        max(round(num_rounds / rounds_in_a_game(task.played)), 1),
        seed=int(generator.integers(2**63)),
        encoding=config.encoding,
        reward=config.reward if is_users_own(config.reward) else "score",
        features=config.features,
        autoreset=False,
        copy=False,
        num_threads=num_threads,
        history=reads_history,
    )
    batch.seat(opponents, partner=partners if task.played.teams else None, alike=config.opponents_alike)
    batch.reset()
    return batch, ScoreSheet(
        task.played, batch.num_games, config.reward, config.margin_share, whole_matches=task.whole_matches
    )
