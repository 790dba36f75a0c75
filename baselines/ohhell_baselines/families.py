"""Registers what plays each of our families."""

from ohhell_baselines.neural import row_features, trick_features, wizard_features
from ohhell_baselines.neural.belief import tricks as trick_tells
from ohhell_baselines.neural.belief import wizard as wizard_tells
from ohhell_baselines.neural.cards import card_features
from ohhell_baselines.neural.profiles.families import TRICK_PROFILES, WIZARD_PROFILES
from ohhell_baselines.neural.row_options import row_options_as_met
from ohhell_baselines.neural.trick_options import pay_of_a_miss, trick_options_as_met
from ohhell_baselines.registry import Players, register_players
from ohhell_baselines.scripted.rows import greedy as row_greedy
from ohhell_baselines.scripted.rows import heuristic as row_heuristic
from ohhell_baselines.scripted.tricks import greedy as trick_greedy
from ohhell_baselines.scripted.tricks import heuristic as trick_heuristic
from ohhell_baselines.scripted.wizard import greedy as wizard_greedy
from ohhell_baselines.scripted.wizard import heuristic as wizard_heuristic
from ohhell_baselines.search import rows, tricks, wizard

_TRICK_SIZES = ("hand_sizes", "ranks_per_suit", "num_suits", "num_players")

register_players(
    "tricks",
    Players(
        greedy=trick_greedy.choose,
        heuristic=trick_heuristic.choose,
        search=tricks.SEARCH,
        card_features=(
            card_features(trick_features),
            card_features(trick_features, "relative-v3", trick_features.describe_wide),
        ),
        tells=trick_tells.TELLS,
        profiles=TRICK_PROFILES,
        has_bids=True,
        options_as_met=trick_options_as_met,
        pay_of_a_miss=pay_of_a_miss,
        size_options=_TRICK_SIZES,
    ),
)
register_players(
    "wizard",
    Players(
        greedy=wizard_greedy.choose,
        heuristic=wizard_heuristic.choose,
        search=wizard.SEARCH,
        card_features=(card_features(wizard_features),),
        tells=wizard_tells.TELLS,
        profiles=WIZARD_PROFILES,
        has_bids=True,
        options_as_met=trick_options_as_met,
        pay_of_a_miss=pay_of_a_miss,
        size_options=_TRICK_SIZES,
    ),
)
register_players(
    "rows",
    Players(
        greedy=row_greedy.choose,
        heuristic=row_heuristic.choose,
        search=rows.SEARCH,
        card_features=(card_features(row_features),),
        options_as_met=row_options_as_met,
    ),
)
