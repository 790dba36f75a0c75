"""Both encodings say what their layouts claim, and nothing about seat numbers, suit names or the match."""

import numpy as np
from hypothesis import example, given, settings

import ohhell_env as oh
from ohhell_env.families.tricks.options import round_shapes
from reference import row_features, trick_features, wizard_features
from reference.tricks import FORMULAS
from setups import ENCODINGS, Setup, any_setups, seeds
from walks import finished, sampled_seats

FEATURES = {"tricks": trick_features, "rows": row_features, "wizard": wizard_features}
ON_FOREHEADS = Setup("oh_hell", {"forehead": True, "bidding": "hidden", "hand_sizes": [1, 1, 2]})
WITH_A_SHOWN_CARD = Setup("pocha", {"hand_sizes": [10]})
WITH_MANY_WIZARDS = Setup(
    "wizard",
    {
        "num_suits": 2,
        "ranks_per_suit": 2,
        "hand_sizes": [1, 3, 2, 1],
        "forehead": True,
        "full_deal_trump": "dealer_card",
    },
)


def shortened(setup):
    return setup if "hand_sizes" in setup.options else setup.shortened()


@settings(max_examples=80)
@given(any_setups, seeds)
@example(ON_FOREHEADS, 0)
@example(WITH_A_SHOWN_CARD, 0)
@example(WITH_MANY_WIZARDS, 0)
@example(WITH_MANY_WIZARDS, 1)
@example(Setup("pocha", {"num_players": 8, "teams": 4, "hand_sizes": [5, 1], "forehead": True}), 0)
@example(Setup("oh_hell", {"num_players": 10, "hand_sizes": [5]}), 0)
@example(Setup("oh_hell", {"teams": 2, "bidding": "secret", "hand_sizes": [7]}), 0)
def test_every_field_is_what_the_reference_works_out(setup, seed):
    features = FEATURES[setup.rules.family]
    layouts = {encoding: oh.env(setup.rules, encoding=encoding).layout for encoding in ENCODINGS}
    for game, match, seat in sampled_seats(setup, seed, count=12):
        for encoding, layout in layouts.items():
            observation = game.observe(seat, encoding)
            fields, expected = layout.split(observation), getattr(features, encoding)(match, seat)
            assert fields.keys() == expected.keys()
            wrong = [name for name in fields if abs(fields[name].ravel() - np.ravel(expected[name])).max() > 1e-6]
            assert wrong == [], f"{encoding}, seat {seat}:\n{game}"
            assert observation.dtype == np.float32
            assert abs(observation).max() <= 1
            assert np.array_equal(game.view(seat).observe(encoding), observation)


@settings(max_examples=40)
@given(any_setups, seeds)
@example(ON_FOREHEADS, 0)
@example(WITH_MANY_WIZARDS, 0)
def test_relative_action_ids_name_the_moves_in_their_slots(setup, seed):
    env = oh.env(setup.rules, encoding="relative")
    env.reset(seed=seed)
    for game, match, _ in sampled_seats(setup, seed, count=8):
        if game.is_over:
            break
        for _, move in game.history[len(env.game.history) :]:
            env.step(env.from_absolute(game.action_id(move)))
        moves = FEATURES[game.rules.family].relative_moves(match, game.current_player)
        mask = env.last()[0]["action_mask"]
        assert mask.tolist() == [move in match.round.legal_moves() for move in moves]
        for action, move in enumerate(moves):
            if move is not None:
                assert game.move_name(env.to_absolute(action)) == move
                assert env.from_absolute(game.action_id(move)) == action


@settings(max_examples=30)
@given(any_setups, seeds)
def test_the_cards_played_can_be_read_back_in_order_from_the_absolute_encoding(setup, seed):
    rules = setup.rules
    layout, scale = oh.env(rules).layout, 1024 if rules.family == "rows" else 64
    for game, _, seat in sampled_seats(setup, seed, count=5):
        fields = layout.split(game.observe(seat))
        plays = {
            int(fields["turn"][card] * scale): ((seat + place) % rules.num_players, rules.moves[card])
            for place, card in zip(*fields["played_by"].nonzero(), strict=True)
        }
        seen = [move for move in game.view(seat).history if not move[1].startswith(("bid", "trump"))]
        assert plays == {turn: move for turn, move in enumerate(seen, 1) if move[1] != "pass"}


def replayed_observations(rules, deals, moves, encoding, first_seat=0):
    """Every seat's observation before each move."""
    game, seats = oh.Game(rules, seed=0, deals=deals), np.roll(range(rules.num_players), -first_seat)
    observations = []
    for move in moves:
        observations.append([game.observe(seat, encoding) for seat in seats])
        game.step(move)
    return np.array(observations)


def moves_of(game):
    return [move for _, move in game.history]


@settings(max_examples=25)
@given(any_setups.map(shortened), seeds)
def test_rotating_the_table_changes_nothing(setup, seed):
    rules = setup.rules
    game = finished(oh.Game(rules, seed=seed))
    rotated = [
        deal | {"dealer": (deal["dealer"] + 1) % rules.num_players, "hands": deal["hands"][-1:] + deal["hands"][:-1]}
        for deal in game.deals
    ]
    for encoding in ENCODINGS:
        assert np.array_equal(
            replayed_observations(rules, game.deals, moves_of(game), encoding),
            replayed_observations(
                rules.replace(teams=rules.teams and np.roll(rules.teams, 1)),
                rotated,
                moves_of(game),
                encoding,
                first_seat=1,
            ),
        )


@settings(max_examples=25)
@given(any_setups, seeds)
def test_renaming_the_suits_changes_nothing_in_the_relative_encoding(setup, seed):
    if isinstance(setup.rules, oh.TrickRules):
        rules = setup.but(num_suits=4, trump="turned", double_suit=None, forehead=False, episode="round").rules
    else:
        rules = setup.but(opening="any", episode="round").rules
    game = finished(oh.Game(rules, seed=seed))
    next_suit = str.maketrans("CDHSoceb", "DHSCcebo")

    def renamed(part):
        if isinstance(part, list):
            return [renamed(each) for each in part]
        has_a_suit = isinstance(part, str) and part[0] not in "bp"
        return part[:-1] + part[-1].translate(next_suit) if has_a_suit else part

    deal = {key: renamed(part) for key, part in game.deals[0].items()}
    assert np.array_equal(
        replayed_observations(rules, game.deals, moves_of(game), "relative"),
        replayed_observations(rules, [deal], renamed(moves_of(game)), "relative"),
    )


@settings(max_examples=25)
@given(any_setups.map(shortened), seeds)
def test_a_round_looks_the_same_alone_and_in_a_match_in_the_relative_encoding(setup, seed):
    rules = setup.but(episode="match", **{name: False for name in setup.options if name == "hook_leader_only"}).rules
    game = finished(oh.Game(rules, seed=seed))
    alone, last = rules.replace(episode="round"), game.sheet[-1]
    if isinstance(rules, oh.TrickRules):
        trump = "turned" if "turned" in game.deals[-1] else [last.trump]
        sizes = round_shapes(rules).hand_sizes if rules.scoring in tuple(FORMULAS) else [last.hand_size]
        alone = alone.replace(hand_sizes=sorted(sizes), trump=trump)
    moves = [move for _, move in game.view(0).history]
    assert np.array_equal(
        replayed_observations(rules, game.deals, moves_of(game), "relative")[-len(moves) :],
        replayed_observations(alone, game.deals[-1:], moves, "relative"),
    )


@given(any_setups)
@settings(max_examples=30)
def test_the_relative_layout_is_the_oldest_of_its_family_that_can_describe_the_table(setup):
    rules = setup.rules
    plainest = {"tricks": "oh_hell", "rows": "cinquillo", "wizard": "wizard"}[rules.family]
    version = 3 if rules.num_players > 7 else 2 if rules.teams else 1
    assert oh.env(rules, encoding="relative").layout == oh.env(plainest, encoding=f"relative-v{version}").layout
