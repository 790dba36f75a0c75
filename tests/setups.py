"""The tables that the tests sit at: a fixed list, and strategies that draw every option."""

from typing import NamedTuple

import pytest
from hypothesis import strategies as st

import ohhell_env as oh
from reference import ROW_PRESETS, new_match
from reference.trick_features import COEFFICIENT_NAMES
from reference.tricks import FORMULAS, SCORINGS

TABLE_SIZES = {
    "oh_hell": (2, 10),
    "oh_hell_short": (2, 10),
    "pocha": (3, 8),
    "podrida": (3, 10),
    "cinquillo": (2, 6),
    "sevens": (2, 7),
    "fan_tan": (2, 7),
    "wizard": (3, 6),
}
ENCODINGS = ("absolute", "relative")


class Setup(NamedTuple):
    preset: str
    options: dict

    @property
    def rules(self):
        return oh.make_rules(self.preset, **self.options)

    def reference(self, first_deal):
        match = new_match(self.preset, **self.options)
        match.deal(first_deal)
        return match

    def shortened(self):
        """The same table over two rounds: in the trick games, the largest hand and then one card."""
        if self.preset in ROW_PRESETS:
            return self.but(num_rounds=2)
        return self.but(hand_sizes=[self.rules.max_hand, 1])

    def but(self, **options):
        return Setup(self.preset, self.options | options)

    def __str__(self):
        return "-".join([self.preset, *(f"{name}={value}" for name, value in self.options.items())])


TABLES = [Setup(preset, {"num_players": size}) for preset, sizes in TABLE_SIZES.items() for size in sizes] + [
    Setup("oh_hell", {"bidding": "hidden"}),
    Setup("oh_hell", {"forehead": True, "num_players": 7}),
    Setup("oh_hell", {"teams": 2, "bidding": "secret", "forehead": True}),
    Setup("podrida", {"teams": [2, 0, 2, 1, 0, 0, 2, 1, 1], "num_players": 9}),
    Setup("wizard", {"teams": 2, "hook_leader_only": True, "ranks_per_suit": 8, "num_wizards": 2, "num_jesters": 2}),
    Setup("fan_tan", {"teams": 3, "num_players": 6}),
    Setup("wizard", {"bidding": "hidden", "forehead": True, "num_suits": 2, "ranks_per_suit": 3}),
    Setup("cinquillo", {"free_pass": True, "free_passes": 1}),
    Setup("sevens", {"free_pass": True, "free_passes": 2, "num_players": 2}),
]
every_table = pytest.mark.parametrize("setup", [setup.shortened() for setup in TABLES], ids=map(str, TABLES))
both_encodings = pytest.mark.parametrize("encoding", ENCODINGS)

seeds = st.integers(0, 2**64 - 1)
_episodes = st.sampled_from(["match", "match", "round"])


def _some_of(**options):
    """Each option is set half of the time, so that defaults are tested too."""
    drawn = st.fixed_dictionaries({name: st.tuples(st.booleans(), values) for name, values in options.items()})
    return drawn.map(lambda pairs: {name: value for name, (is_set, value) in pairs.items() if is_set})


@st.composite
def _seats(draw, preset):
    """The number of players, and in a third of the tables some teams, however they sit."""
    fewest, most = TABLE_SIZES[preset]
    if draw(st.integers(0, 2)):
        return {"num_players": draw(st.integers(fewest, most))}
    shapes = [(count, size) for count in range(2, 6) for size in range(2, 6) if count * size <= most]
    count, size = draw(st.sampled_from(shapes))
    return {"num_players": count * size, "teams": draw(st.just(count) | st.permutations([*range(count)] * size))}


@st.composite
def trick_setups(draw, presets=("oh_hell", "oh_hell_short", "pocha", "podrida")):
    preset = draw(st.sampled_from(presets))
    options = draw(_seats(preset))
    players = options["num_players"]
    if preset == "wizard":
        options |= draw(_some_of(num_wizards=st.integers(0, 4), num_jesters=st.integers(0, 4)))
    if draw(st.booleans()):
        suits = options["num_suits"] = draw(st.integers(1, 4))
        options["ranks_per_suit"] = draw(st.integers(-(-players // suits), 10 if preset == "pocha" else 13))
    plain = new_match(preset, **options)
    duties = st.just(False) if preset == "wizard" else st.booleans()
    trumps = st.sampled_from([*plain.suits, "none", "turned"])
    largest = min(20 if preset == "wizard" else 17, len(plain.deck) // players)
    sizes = st.sampled_from([1, largest]) | st.integers(1, largest)
    options |= draw(
        _some_of(
            schedule=st.sampled_from(["down_up", "up_down", "down", "up", "pocha", "full"]),
            max_hand=sizes,
            hand_sizes=st.lists(sizes, min_size=1, max_size=4),
            episode=_episodes,
            trump=st.just("turned") | st.lists(trumps, min_size=1, max_size=5),
            full_deal_trump=st.sampled_from(["dealer_card", "none"]),
            hook=st.booleans(),
            hook_from=st.integers(1, 4),
            hook_leader_only=st.sampled_from([True, False]),
            high_three=st.booleans(),
            target_score=st.integers(1, 60),
            bidding=st.sampled_from(["hidden", "secret", "in_turn"]),
            forehead=st.sampled_from([True, False]),
            must_head=duties,
            must_trump=duties,
            head_after_ruff=st.booleans(),
            scoring=st.sampled_from([*FORMULAS, *SCORINGS])
            | st.fixed_dictionaries(dict.fromkeys(COEFFICIENT_NAMES, st.integers(-1000, 1000))),
            double_suit=st.sampled_from(plain.suits),
            sweep_bonus=st.sampled_from([True, False]),
            tie_break=st.sampled_from(["extra_rounds", "shared"]),
        )
    )
    if options.get("bidding", "in_turn") != "in_turn":
        options = {name: value for name, value in options.items() if not (value is True and name.startswith("hook"))}
    if options.get("hook_leader_only"):
        options.pop("hook", None)
    return Setup(preset, options)


@st.composite
def row_setups(draw):
    preset = draw(st.sampled_from(ROW_PRESETS))
    options = _some_of(
        num_rounds=st.integers(1, 3),
        target_score=st.integers(1, 3),
        episode=_episodes,
        opening=st.sampled_from(["card", "any"]),
        free_pass=st.sampled_from([True, False]),
        free_passes=st.integers(0, 3),
        opening_card=st.sampled_from(new_match(preset).deck),
        ace_high=st.booleans(),
        scoring=st.sampled_from(["points", "points_penalty", "chips", "wins", "pips"]),
    )
    return Setup(preset, draw(_seats(preset)) | draw(options))


wizard_setups = trick_setups(["wizard"])
any_setups = trick_setups() | row_setups() | wizard_setups
