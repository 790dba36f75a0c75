"""Records as arrays must be what the environment shows and pays."""

import numpy as np
import pytest

import ohhell_env as oh
from recording import SAMPLE, played


def transitions_in_the_environment(game, encoding, reward):
    """For each seat, [observation, mask, action, reward] for each of its moves."""
    env = oh.env(game.rules, encoding=encoding, reward=reward)
    env.reset(seed=0, options={"deals": game.deals})
    by_seat = [[] for _ in env.possible_agents]
    for seat, move in game.history:
        seen, action = env.last()[0], env.from_absolute(game.action_id(move))
        by_seat[seat].append([seen["observation"], seen["action_mask"], action, 0.0])
        env.step(action)
        for rows, paid in zip(by_seat, env.rewards.values(), strict=True):
            if paid:
                rows[-1][3] += paid
    return by_seat


@pytest.mark.parametrize("reward", ["score", "margin", "win"])
@pytest.mark.parametrize("encoding", ["absolute", "relative"])
@pytest.mark.parametrize(
    ("preset", "options"),
    [
        ("pocha", {"hand_sizes": [1, 4, 1], "bidding": "hidden"}),
        ("fan_tan", {"num_players": 2, "num_rounds": 2}),
        ("wizard", {"teams": 2, "num_suits": 2, "ranks_per_suit": 2}),
    ],
)
def test_arrays_equal_the_environment(preset, options, encoding, reward):
    games = [played(preset, seed, **options) for seed in range(2)]
    arrays = oh.records_to_arrays(games, encoding=encoding, reward=reward)
    episodes = [
        (match, seat, rows)
        for match, game in enumerate(games)
        for seat, rows in enumerate(transitions_in_the_environment(game, encoding, reward))
    ]
    expected = [(*row, row is rows[-1], False, seat, match) for match, seat, rows in episodes for row in rows]
    for name, actual, column in zip(arrays._fields[:8], arrays[:8], zip(*expected, strict=True), strict=True):
        np.testing.assert_allclose(actual, np.array(column), rtol=1e-6, err_msg=name)


@pytest.mark.parametrize("preset", oh.PRESETS)
def test_no_reward_is_lost(tmp_path, preset):
    game = played(preset)
    oh.write_records(tmp_path / "match.jsonl", [game])
    arrays = oh.records_to_arrays(tmp_path / "match.jsonl")
    assert np.bincount(arrays.seat, arrays.reward).tolist() == game.scores


def test_an_unfinished_match_is_truncated_and_keeps_what_it_was_paid():
    game = played("pocha", hand_sizes=[1, 2], moves=10)
    arrays = oh.records_to_arrays([played("pocha", hand_sizes=[1, 2], moves=0), game])
    assert (arrays.terminated.sum(), arrays.truncated.sum(), set(arrays.match)) == (0, 4, {1})
    assert np.bincount(arrays.seat, arrays.reward).tolist() == game.scores


def test_only_the_relative_encoding_mixes_rules():
    games = [played("sevens", moves=5), played("sevens", moves=5, ace_high=True)]
    assert len(oh.records_to_arrays(games, encoding="relative").action) == 10
    with pytest.raises(ValueError, match="match 1 differs from match 0 in ace_high"):
        oh.records_to_arrays(games)
    with pytest.raises(ValueError, match="share no encoding"):
        oh.records_to_arrays(SAMPLE, encoding="relative")


def test_no_moves_is_an_error():
    with pytest.raises(ValueError, match="no moves"):
        oh.records_to_arrays([])


def counts_rounds(views):
    return np.array([[view.seat, len(view.sheet), sum(view.scores), len(view.hand)] for view in views])


@pytest.mark.parametrize(
    "games",
    [
        lambda: [played("oh_hell", 0, hand_sizes=[2, 3]), played("pocha", 1, 19, hand_sizes=[2, 3], num_players=5)],
        lambda: [played("wizard", 2, 31, num_suits=2, ranks_per_suit=2), played("wizard", 0, 0)],
        lambda: [played("cinquillo", 3, 100, num_players=2)],
    ],
)
def test_each_row_has_the_true_hands_the_reward_to_go_and_its_place_in_the_match(games):
    records = [oh.Record(game, list("abcde")[: game.rules.num_players]) for game in games()]
    data, expected = oh.records_to_arrays(records, encoding="relative", features=counts_rounds), []
    for match, record in enumerate(records):
        game, seats = record.game, record.game.rules.num_players
        env = oh.env(game.rules, encoding="relative", features=counts_rounds)
        env.reset(seed=0, options={"deals": game.deals})
        for seat, move in game.history:
            hands = np.zeros(data.hands.shape[1:], bool)
            for place in range(seats):
                held = [game.action_id(card) for card in env.game.hand((seat + place) % seats)]
                hands[place, env.from_absolute(held)] = True
            to_go, seen = game.scores[seat] - env.game.scores[seat], env.last()[0]["observation"]
            expected.append((match, seat, env.game.round, env.game.round < len(game.sheet), hands, to_go, seen))
            env.step(env.from_absolute(game.action_id(move)))
    expected.sort(key=lambda row: row[:2])
    _, seat, rounds, _, hands, to_go, seen = map(np.array, zip(*expected, strict=True))
    ends = [row[3] and row[:3] != later[:3] for row, later in zip(expected, [*expected[1:], ()], strict=True)]
    assert (data.round.tolist(), data.round_over.tolist()) == (rounds.tolist(), ends)
    assert (data.returns.tolist(), data.player.tolist()) == (to_go.tolist(), ["abcde"[each] for each in seat])
    assert np.array_equal(data.hands, hands)
    assert np.array_equal(data.observation, seen)
