"""From the points of the rounds that a batch plays to what the learner is paid for them."""

import numpy as np
import torch
from numpy.typing import NDArray

from ohhell_baselines.neural.scales import reward_scale
from ohhell_env import Rules, Step
from ohhell_env.api.rewards import Results, RewardLike
from ohhell_env.core.rules import sides_of
from ohhell_env.kernels.compile import Index

Floats = NDArray[np.float64]

LEAST_STAKE = 0.1  # keeps the reward for an upset bounded
_LUCK, _LUCK_WEIGHTS = np.polynomial.hermite_e.hermegauss(15)  # for the mean over one normal draw


def win_chances(rules: Rules, scores: Floats, spread: Floats) -> Floats:
    """The chance of each seat's side to end on top, if the points to come are independent and normal with that spread.

    `scores` ends in seats, and `spread` has its other axes. With a spread of 0, the match is decided.
    """
    by_side = scores[..., [seats[0] for seats in sides_of(rules)]]
    gaps = (by_side[..., :, None] - by_side[..., None, :]) / np.maximum(spread, 1e-9)[..., None, None]
    beats = torch.special.ndtr(torch.from_numpy(gaps[..., None] + _LUCK)).numpy()
    sides = np.arange(by_side.shape[-1])
    beats[..., sides, sides, :] = 1
    chances = beats.prod(axis=-2) @ _LUCK_WEIGHTS
    chances = (chances / chances.sum(axis=-1, keepdims=True))[..., rules.teams or sides]
    return np.where(spread[..., None] > 0, chances, rules.win_shares(scores))


class ScoreSheet:
    """Follows a batch that pays "score", or the user's own reward. `whole_matches` makes each match one episode."""

    def __init__(
        self, rules: Rules, num_games: int, reward: RewardLike, margin_share: float = 0, *, whole_matches: bool = False
    ) -> None:
        self._rules, self._reward, self._margin_share, self._whole_matches = rules, reward, margin_share, whole_matches
        self.rounds = np.zeros(num_games, np.int64)  # how many each game has finished
        self._lines: list[tuple[Index, Index, NDArray[np.generic]]] = []

    def note_rounds(self, games: Index, results: Results) -> None:
        """For `batch.advance`."""
        self._note(games, results["rewards"])

    def note_step(self, step: Step) -> None:
        """For `batch.step`, whose move may be the last of a round."""
        if len(games := np.flatnonzero(step.round_over)):
            self._note(games, step.rewards[games])

    def _note(self, games: Index, points: NDArray[np.generic]) -> None:
        self._lines.append((games, self.rounds[games], points))
        self.rounds[games] += 1

    def episodes(self) -> tuple[Index, NDArray[np.float32]]:
        """By game, round and seat: a number for the seat's episode, and what it is paid from there to its end."""
        points = np.zeros((len(self.rounds), self.rounds.max() + 1, self._rules.num_players))
        for games, rounds, scored in self._lines:
            points[games, rounds] = scored
        rewards, numbers = self._rewards(points), np.arange(points.size).reshape(points.shape)
        if self._whole_matches:
            rewards, numbers = rewards[:, ::-1].cumsum(axis=1)[:, ::-1], np.broadcast_to(numbers[:, :1], points.shape)
        return numbers, rewards.astype(np.float32)

    def _rewards(self, points: Floats) -> Floats:
        """Each has a spread of about 1 a round."""
        if self._reward not in ("margin", "win"):
            return points / reward_scale(self._rules, self._reward)
        sides = len(sides_of(self._rules))
        margins = self._rules.margins(points) / reward_scale(self._rules)
        if self._reward == "margin":
            return margins
        # The win itself is too rare a signal. The changes in its chance add up to it, and come with every round.
        scores = points.cumsum(axis=1) - points  # before each round; the last line is after them all
        rounds_left = self._rounds_left(points, scores)
        chances = win_chances(self._rules, scores, self._spread(points) * np.sqrt(rounds_left))
        changes = np.diff(chances, axis=1, append=chances[:, -1:])
        usual_change = np.sqrt((sides - 1) / sides**2 / max(self.rounds.mean(), 1))
        win_share = (1 - self._margin_share) / usual_change
        paid: Floats = win_share * changes + self._margin_share * margins
        if not self._whole_matches:
            # Scaling by what was at stake as a round began changes no best move, and lets a lopsided match teach too.
            at_stake = np.sqrt(chances * (1 - chances).clip(0) / np.maximum(rounds_left, 1)[..., None])
            paid /= np.maximum(win_share * at_stake + self._margin_share, LEAST_STAKE)
        return paid

    def _spread(self, points: Floats) -> float:
        """Of a seat's points in one round, as these games were played."""
        played = points[np.arange(points.shape[1]) < self.rounds[:, None]]
        return float(np.sqrt(played.var(axis=1, ddof=1).mean())) if len(played) else 0.0

    def _rounds_left(self, points: Floats, scores: Floats) -> Floats:
        """As they could be reckoned before each round, that one included."""
        rules, finished = self._rules, np.arange(points.shape[1])
        left = np.broadcast_to(rules.num_rounds - finished if rules.episode == "match" else 1, scores.shape[:2])
        if target := rules.target_score:
            pace = scores[:, -1].max(axis=1).mean() / max(self.rounds.mean(), 1)
            left = np.minimum(left, (target - scores.max(axis=2)) / max(pace, 1e-9))
        return np.where(finished < self.rounds[:, None], np.maximum(left, 1.0), 0.0)
