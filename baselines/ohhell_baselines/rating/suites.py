"""The suites. Papers cite them, so one never changes: a change is a new version beside it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ohhell_env import Rules, make_rules
from ohhell_env.plumbing.checks import one_of

SIZES = ("small", "full")
SUITE_SEED = 7_046_213_958_371  # nothing else deals these cards by default


class Row(NamedTuple):
    """A table at which single rounds are played. A lap is one round of each place in the schedule."""

    name: str
    game: str
    options: Mapping[str, Any]
    against: str
    scale: tuple[float, float]  # the margins of `random` and of `neural`, which score 0 and 100
    small: int  # laps, which are adjusted. More go where a decision tells more
    full: int  # laps, which are not
    partner: str | None = None
    samples: int = 512  # for a decision that is adjusted
    other_choices: int = 0  # the most in a round, beyond one for each card that is dealt

    @property
    def rules(self) -> Rules:
        return make_rules(self.game, episode="round", **self.options)

    def score(self, margin: float) -> float:
        return 100 * (margin - self.scale[0]) / (self.scale[1] - self.scale[0])


class Suite(NamedTuple):
    name: str
    version: int
    rows: tuple[Row, ...]


_CLASSIC = (
    Row("greedy", "oh_hell", {}, "greedy", (-3.71, 1.81), 10, 1300),
    Row("heuristic", "oh_hell", {}, "heuristic", (-5.03, 0.67), 8, 1300),
    Row("neural", "oh_hell", {}, "neural", (-5.27, 0.0), 9, 1300, samples=48),
)
_RELATIVES = (
    Row("pocha", "pocha", {}, "heuristic", (-15.95, 1.64), 3, 250),
    Row("wizard", "wizard", {}, "heuristic", (-39.84, 4.86), 2, 300, other_choices=1),
    Row("cinquillo", "cinquillo", {}, "heuristic", (-2.01, 0.16), 200, 23000),
    Row("six_seats", "oh_hell", {"num_players": 6}, "heuristic", (-5.66, 0.31), 3, 400),
    Row("pairs", "oh_hell", {"teams": 2}, "heuristic", (-3.15, 0.94), 8, 1000, partner="heuristic"),
    Row("no_hook", "oh_hell", {"hook": False}, "heuristic", (-4.98, 0.63), 3, 420),
    Row("hidden_bids", "oh_hell", {"bidding": "hidden", "hook": False}, "heuristic", (-5.31, 0.59), 3, 420),
    Row("no_trump", "oh_hell", {"trump": ["none"]}, "heuristic", (-4.22, 1.04), 3, 420),
    Row("duties", "oh_hell", {"must_head": True, "must_trump": True}, "heuristic", (-4.52, 0.57), 3, 420),
)
SUITES = (
    Suite("oh_hell", 1, _CLASSIC),
    Suite("family", 1, (*(row._replace(small=4, full=430) for row in _CLASSIC), *_RELATIVES)),
)


def suite_named(name: object) -> Suite:
    """A plain name stays with version 1, so that a command in a paper keeps its meaning."""
    known = {each.name if each.version == 1 else f"{each.name}-v{each.version}": each for each in SUITES}
    return known[one_of("suite", name, known)]
