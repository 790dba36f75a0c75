"""Teams, large tables and Wizard's options: the worked cases, and what is refused."""

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import ohhell_env as oh
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.openspiel import load_game
from walks import finished


def round_of(hands, moves, **options):
    """Without trump. Seat 0 bids and leads first, and a number is a bid."""
    cards = [hand.split() for hand in hands.split("|")]
    size = {"num_players": len(cards), "hand_sizes": [len(cards[0])], "trump": ["none"]}
    env = oh.env("oh_hell", **size, **options)
    env.reset(options={"deals": [{"dealer": len(cards) - 1, "hands": cards}]})
    for move in moves.split():
        env.step(env.game.action_id(f"bid {move}" if move.isdigit() else move))
    return list(env.rewards.values())


FIVE = (
    "2C 3C 4C 5C 6C | AC KC 2D 3D 4D | 7C 8C AD KD 5D | 9C TC 6D 7D QD",
    "2 1 0 1  2C AC 7C 9C  KC 8C TC 3C  2D AD 6D 4C  KD 7D 5C 3D  5D QD 6C 4D",
)


def test_a_team_makes_the_sum_of_its_bids():
    assert round_of(*FIVE) == [0, 0, 0, 11]
    assert round_of(*FIVE, teams=2) == [12, 0, 12, 0]
    assert round_of(*FIVE, teams=2, reward="margin") == [12, -12, 12, -12]
    assert round_of(*FIVE, teams=2, reward="win") == [1, -1, 1, -1]


@pytest.mark.parametrize("scoring", ["penalty", "10 + bid if off == 0 else -min(off, 3)"])
def test_a_teams_bid_above_the_hand_is_missed_by_the_whole_difference(scoring):
    played = "AC 2D | 2C 3D | 3C AD | 4C 4D", "2 0 2 0  AC 2C 3C 4C  2D 3D AD 4D"
    assert round_of(*played, teams=2, scoring=scoring) == [-2, 10, -2, 10]


def test_a_team_may_bid_all_thirty_of_its_cards_under_a_formula():
    game = oh.Game("wizard", seed=0, teams=2, hand_sizes=[15], scoring="-off ** 2")
    for _ in range(4):
        game.step("bid 15")
    line = finished(game).sheet[0]
    assert line.points[0] == -((30 - line.tricks[0] - line.tricks[2]) ** 2)


def test_margins_and_wins_are_those_of_the_teams():
    rules, points = oh.make_rules(num_players=6, teams=[0, 0, 1, 2, 1, 2]), [11, 11, 0, 10, 0, 10]
    assert rules.margins(points).tolist() == [6, 6, -10.5, 4.5, -10.5, 4.5]
    assert rules.win_shares([points, [3, 3, 0, 3, 0, 3]]).tolist() == [[1, 1, 0, 0, 0, 0], [0.5, 0.5, 0, 0.5, 0, 0.5]]
    assert rules.team_totals([1, 2, 3, 4, 5, 6]).tolist() == [3, 3, 8, 10, 8, 10]
    with pytest.raises(ValueError, match="partners always have the same points"):
        rules.margins([1, 2, 3, 4, 5, 6])


@pytest.mark.parametrize(
    ("bids", "scores", "allowed"),
    [([1, 0, 0], [0, 0, 0, 10], [0, 2]), ([1, 0, 0], [10, 0, 0, 10], [0, 1, 2]), ([1, 1, 0], [0, 0, 0, 10], [0, 1, 2])],
)
def test_hook_leader_only_binds_a_dealer_who_leads_alone_and_never_bars_zero(bids, scores, allowed):
    deal = {"dealer": 3, "hands": [["2C", "3C"], ["4C", "5C"], ["6C", "7C"], ["8C", "9C"]], "turned": "AS"}
    game = oh.Game("wizard", hook_leader_only=True, hand_sizes=[2], deals=[deal], standing={"scores": scores})
    for bid in bids:
        game.step(f"bid {bid}")
    assert game.legal_moves() == [f"bid {bid}" for bid in allowed]


@pytest.mark.parametrize("leader_only", [False, True])
def test_whether_that_hook_binds_is_part_of_the_information_state(leader_only):
    dealer = oh.Game("wizard", seed=0).view(0).dealer
    level, ahead = (
        oh.Game("wizard", seed=0, hook_leader_only=leader_only, standing={"scores": lead * (np.arange(4) == dealer)})
        for lead in (0, 10)
    )
    assert (level.information_state(0) != ahead.information_state(0)) == leader_only
    assert (level.information_key(0) != ahead.information_key(0)) == leader_only


def test_secret_bids_show_only_once_the_round_is_over_and_a_partners_too():
    low, high = (oh.Game("oh_hell", teams=2, bidding="secret", hand_sizes=[3], seed=0) for _ in range(2))
    partner = (low.current_player + 2) % 4
    low.step("bid 0")
    high.step("bid 3")
    while not low.is_over:
        assert (low.view(partner), str(low.view(partner))) == (high.view(partner), str(high.view(partner)))
        assert all(np.array_equal(low.observe(partner, e), high.observe(partner, e)) for e in ("absolute", "match"))
        move = low.legal_moves()[0]
        low.step(move), high.step(move)
    assert (low.view(partner).team_bids[partner], high.view(partner).team_bids[partner]) == (0, 3)


@pytest.mark.parametrize(
    ("preset", "options", "rounds", "largest"),
    [
        ("oh_hell", {"num_players": 8}, 11, 6),
        ("oh_hell_short", {"num_players": 10}, 9, 5),
        ("pocha", {"num_players": 7}, 15, 5),
        ("pocha", {"num_players": 8}, 16, 5),
        ("podrida", {"num_players": 10}, 18, 5),
        ("wizard", {"ranks_per_suit": 8, "num_wizards": 2, "num_jesters": 2}, 9, 9),
    ],
)
def test_the_rounds_of_the_new_tables(preset, options, rounds, largest):
    rules = oh.make_rules(preset, **options)
    assert (rules.num_rounds, rules.max_hand) == (rounds, largest)


@pytest.mark.parametrize(
    ("typed", "teams"),
    [
        ("2", (0, 1, 0, 1)),
        ("0,0,1,1", (0, 0, 1, 1)),
        ("[1, 0, 0, 1]", (1, 0, 0, 1)),
        ('"2"', (0, 1, 0, 1)),
        ("None", None),
    ],
)
def test_teams_as_people_type_them(typed, teams):
    rules = rules_from_flags("oh_hell", [f"teams={typed}"])
    assert rules.teams == teams
    assert oh.make_rules(rules.to_dict()) == rules


def test_a_number_of_teams_follows_the_number_of_players():
    assert oh.make_rules(teams=2).replace(num_players=6).teams == (0, 1, 0, 1, 0, 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"teams": 1}, "makes no two teams"),
        ({"teams": 0}, "makes no two teams"),
        ({"teams": [0, 0, 0, 0]}, "makes no two teams"),
        ({"teams": 3}, "teams of 2, 1, 1 seats"),
        ({"teams": 4}, "two seats or more"),
        ({"teams": 10**30}, "two seats or more"),
        ({"teams": [0, 1, 0]}, "lists 3 seats, but num_players is 4"),
        ({"teams": [1, 2, 1, 2]}, "numbered from 0"),
        ({"teams": True}, "whole number"),
        ({"num_players": 11}, "from 2 to 10"),
        ({"hook_leader_only": True, "hook": False}, "clashes with hook=False"),
        ({"hook_leader_only": True, "bidding": "hidden"}, "hook_leader_only=True clashes"),
        ({"hook": True, "bidding": "secret"}, "hook=True clashes with bidding='secret'"),
        ({"game": "wizard", "num_wizards": 5}, "num_wizards must be from 0 to 4"),
        ({"teams": 2, "encoding": "relative-v1"}, "does not show teams"),
        ({"num_players": 8, "encoding": "match-v2"}, "has room for 7 seats"),
        ({"partner": "random"}, "a partner needs teams"),
        ({"teams": 2, "partner": "random", "opponents": ["random"] * 3}, "each of the 2 seats of the other teams"),
    ],
)
def test_what_cannot_be_played_is_refused(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        oh.SeatEnv(**options)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("encoding", ["absolute", "relative"])
@pytest.mark.parametrize(
    "options",
    [
        {"teams": 2, "hand_sizes": [2, 1]},
        {"num_players": 10, "hand_sizes": [2, 1]},
        {"game": "cinquillo", "teams": 2, "num_rounds": 1},
    ],
    ids=str,
)
def test_the_libraries_own_checks_pass(options, encoding):
    api_test(oh.env(encoding=encoding, **options), 100)
    check_env(oh.SeatEnv(encoding=encoding, **options), skip_render_check=True)


def test_open_spiel_finds_a_game_in_teams_sound():
    import pyspiel

    pyspiel.random_sim_test(load_game(teams=2, hand_sizes=[2], scoring="penalty"), 5, serialize=False, verbose=False)


class Noting:
    def __init__(self):
        self.seats = set()

    def choose(self, view):
        self.seats.add(view.seat)
        return view.legal_actions[0]


@pytest.mark.parametrize("make", [oh.SeatEnv, oh.SeatVectorEnv])
def test_a_partner_takes_the_teams_other_seats_and_a_list_the_rest_in_order(make):
    partner, *rivals = (Noting() for _ in range(4))
    env = make(num_players=6, teams=[0, 1, 1, 0, 0, 1], seat=3, partner=partner, opponents=rivals, hand_sizes=[2])
    seen, _ = env.reset(seed=0)
    for _ in range(3):
        seen, *_ = env.step(seen["action_mask"].argmax(axis=-1))
    assert [agent.seats for agent in (partner, *rivals)] == [{0, 4}, {5}, {1}, {2}]


def test_the_text_and_the_prompt_say_who_is_with_whom():
    game = oh.Game(teams=[0, 0, 1, 1], seed=0, hand_sizes=[3])
    for _ in range(4):
        game.step("bid 1")
    assert "Seat 3 (you, team 1)" in str(game.view(3)).replace("dealer, ", "")
    assert "Team 1 bid 2, and has taken 0." in str(game.view(3))
    assert "Team 1 is seats 2 and 3." in game.view(3).describe()
