"""What plays each family of games. It is all that the shared code of this package knows of one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ohhell_env import Rules
from ohhell_env.kernels.compile import Array, Struct
from ohhell_env.plumbing.refusals import BadValueError

Policy = Callable[[Struct, Struct, int], int]  # a kernel: (rules, the mover's view, a random key) -> action
# (rules, a view, moves, a key, the first sample's number, outcomes by sample and move, weights by sample)
Rollouts = Callable[[Array, Array, Array, int, int, Array, Array], None]


class Search(NamedTuple):
    moves_to_try: Callable[[Array, Array], int]  # a subset of a view's `legal`; each stands for those up to the next
    roll_out: Rollouts
    samples: int  # the default budget


class CardFeatures(NamedTuple):
    """What our network is told about each card of its hand, from the `relative` observation."""

    encoding: str  # the version that it reads. It also reads any encoding that begins with that one
    size: int
    read_hands: Callable[[Array, Array, Array], int]  # each as a set of actions, and its size. Returns the total
    describe: Callable[[Array, Array, Array, Array], None]


class Tells(NamedTuple):
    """The kernels of neural/belief, for one family."""

    size: int  # features for each card
    describe: Callable[[Array, Array, Array, Array, Array], None]
    tally: Callable[[Array, Array, Array, Array, Array, Array], None]


@dataclass(frozen=True, kw_only=True)
class Players:
    """Every part is optional: `random`, users' agents, the arena and trained runs need none of them."""

    greedy: Policy | None = None
    heuristic: Policy | None = None  # the trainer measures its runs against it
    search: Search | None = None  # it needs `heuristic` too
    card_features: tuple[CardFeatures, ...] = ()
    tells: Tells | None = None
    profiles: Callable[..., None] | None = None  # the kernel of neural/profiles
    has_bids: bool = False  # if so, a network may read the stakes
    # Options that a network meets as other values than they are written: see neural/familiarity.py.
    options_as_met: Callable[[Any], dict[str, list[Any]]] = lambda rules: {}
    pay_of_a_miss: Callable[[Any], int] = lambda rules: -1  # at best, beside the made bid: -1 less, 0 as much, 1 more
    size_options: tuple[str, ...] = ()  # those that make a game small enough to solve


_PLAYERS: dict[str, Players] = {}


def register_players(family: str, players: Players) -> None:
    _PLAYERS[family] = players


def players_of(family: str) -> Players:
    return _PLAYERS.get(family) or Players()


def part_for(rules: Rules, agent: str) -> Any:
    """The part of the family's `Players` that is named after this agent."""
    if not (part := getattr(players_of(rules.family), agent)):
        raise BadValueError(f"{agent} cannot play {rules.preset}, since nothing is registered for its family")
    return part
