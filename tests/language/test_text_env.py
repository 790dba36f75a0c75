"""`TextEnv`: what it tells, what it pays, and what it does with bad replies."""

import copy
import pickle
import random
import re

import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from hypothesis import strategies as st

import ohhell_env as oh
from setups import any_setups, every_table, seeds

SHORT = {"hand_sizes": [3, 2]}


def turns(env, seed, **options):
    """Plays at random, and yields (text, reward, info) from the reset on."""
    chance, (text, info), is_over = random.Random(seed), env.reset(seed=seed, **options), False
    yield text, 0, info
    while not is_over:
        text, reward, is_over, is_cut, info = env.step(f"Well.\nMove: {chance.choice(info['legal_moves'])}")
        assert (is_over, is_cut) == (not info["legal_moves"], False)
        yield text, reward, info


def texts(env, seed, **options):
    return [text for text, _, _ in turns(env, seed, **options)]


@pytest.mark.parametrize("reward", ["score", "margin"])
@pytest.mark.parametrize("preset", oh.PRESETS)
def test_the_rewards_of_a_match_add_up_to_the_score_sheet(preset, reward):
    env = oh.TextEnv(preset, reward=reward)
    told, rewards, infos = zip(*turns(env, 1), strict=True)
    points = [line.points for line in env.game.sheet]
    paid = points if reward == "score" else env.rules.margins(points)
    assert sum(rewards) == pytest.approx(sum(line[env.seat] for line in paid))
    assert infos[-1]["score"] == env.game.scores[env.seat]
    assert all(len(info["legal_moves"]) > 1 for info in infos[:-1]) and all(map(env.observation_space.contains, told))


def moves_in(story, seat):
    """The cards and passes that a text tells of, as (seat, move)."""
    lists = re.findall(r"^(?:Trick \d+:|From turn \d+:|Then) ([^.]*)", story, re.MULTILINE)
    pairs = [move.replace("you", f"seat {seat}").split()[1:] for each in lists for move in each.split(", ")]
    return [(int(mover), move) for mover, move in pairs]


@settings(max_examples=60)
@given(any_setups, seeds)
def test_every_card_and_every_rounds_end_is_told_once_and_each_turn_is_up_to_date(setup, seed):
    env, story, total = oh.TextEnv(setup.shortened().rules, opponents="random"), "", 0
    for text, reward, info in turns(env, seed):
        story, total = f"{story}\n{text}", total + reward
        if not env.game.is_over:
            position = env.game.view(env.seat).describe(rules=False).splitlines()
            assert text.splitlines()[-2:] == position[-2:] and info["legal_moves"] == env.game.legal_moves()
            assert {line for line in position if not line.startswith("Trick")} <= set(story.splitlines())
    assert moves_in(story, env.seat) == [(seat, move) for seat, move in env.game.history if " " not in move]
    points = [re.findall(r"(-?\d+) for", line) for line in re.findall(r"Its points: (.*)", story)]
    assert [list(map(int, line)) for line in points] == [line.points for line in env.game.sheet]
    assert total == env.game.scores[env.seat]


class Replaying(oh.Agent):
    def __init__(self, moves):
        self.moves = iter(moves)

    def choose(self, view):
        return view.rules.moves.index(next(self.moves))


@every_table
def test_no_text_changes_when_hidden_cards_and_secret_bids_are_dealt_again(setup):
    rules, changed = setup.rules, 0
    for seed in range(3):
        env, told = oh.TextEnv(rules, seat=1, opponents="random"), []
        for text, _, _ in turns(env, seed):
            told.append(text)
            if env.game.view(1).round or env.game.is_over:
                break
            other = env.game.resample(1, seed)
            changed += other.deals[0] != env.game.deals[0]
            theirs = [move for seat, move in other.history if seat != 1]
            twin = oh.TextEnv(rules, seat=1, opponents=Replaying(theirs))
            again, _ = twin.reset(seed=seed + 9, options={"deals": other.deals})
            retold = [again]
            while len(twin.game.history) < len(other.history):
                retold.append(twin.step(other.history[len(twin.game.history)][1])[0])
            assert retold == told
            if len(told) == 4:
                break
    assert changed


def test_one_seed_fixes_the_deals_the_seat_and_the_opponents():
    options = SHORT | {"opponents": {"random": 1, "heuristic": 1}}
    used, stories = oh.TextEnv(**options), []
    for seed in range(6):
        stories.append(texts(used, seed))
        assert stories[-1] == texts(oh.TextEnv(**options), seed) == texts(used, seed)
    assert len({story[0][:14] for story in stories}) > 1 and len({tuple(story) for story in stories}) == 6


def test_the_rules_are_given_once_with_the_aim():
    env = oh.TextEnv(**SHORT, reward="win")
    story = "\n".join(texts(env, 0))
    assert "must follow suit" in env.instructions and "Your aim is to win." in env.instructions
    assert "suit" not in story and story.count("You are seat") == story.count("The match is over") == 1


def test_a_bad_reply_gets_the_reason_and_another_try_in_each_turn_and_then_forfeits():
    env, numbers = oh.TextEnv(**SHORT, seat=0), oh.SeatEnv(**SHORT, seat=0)
    (_, first), _ = env.reset(seed=0), numbers.reset(seed=0)
    text, reward, is_over, _, info = env.step("Move: AS")
    assert (reward, is_over, info) == (0, False, first) and "no card is played until all have bid" in text
    env.step(first["legal_moves"][0])
    assert not env.step("")[2]
    text, reward, is_over, _, info = env.step("")
    assert (is_over, info["illegal_move"], info["legal_moves"], env.illegal_moves) == (True, True, [], 1)
    assert reward == numbers.step(0)[1] < 0 and "forfeited" in text
    with pytest.raises(oh.IllegalMoveError, match="call reset"):
        env.step("Move: AS")


def test_a_bad_reply_may_be_an_error_or_be_replaced_evenly():
    env = oh.TextEnv(retries=0, on_illegal="raise")
    _, info = env.reset(seed=0)
    with pytest.raises(oh.IllegalMoveError, match="names no move"):
        env.step("Hm.")
    assert "illegal_move" not in env.step(info["legal_moves"][0])[4]
    env, played = oh.TextEnv(hand_sizes=[2], hook=False, retries=0, on_illegal="replace"), []
    for seed in [*range(20)] * 2:
        env.reset(seed=seed)
        text, _, _, _, info = env.step("Hm.")
        assert info["illegal_move"]
        played += re.findall(r"played for you: bid (\d)\.", text)
    assert (set(played), played[:20], env.illegal_moves) == (set("012"), played[20:], 40)


def hooked_deal():
    """Seat 0 deals one card to each, and has no choice once the others have bid 0."""
    return {"deals": [{"dealer": 0, "hands": [["2C"], ["3C"], ["4C"], ["5C"]], "turned": "AS"}]}


def test_an_episode_without_a_choice_still_has_a_turn_and_is_paid():
    env = oh.TextEnv(hand_sizes=[1], seat=0, opponents=lambda view: view.legal_moves[0], retries=0)
    (first, _, info), (last, reward, _) = turns(env, 0, options=hooked_deal())
    assert (info, reward) == ({"legal_moves": ["bid 0"], "score": 0}, 10)
    assert "Trick" not in first and "Seat 3 took it" in last
    env.reset(seed=0, options=hooked_deal())
    assert env.step("Hm.")[1:3] == (-1, True)


def test_a_first_round_without_a_choice_is_told_and_is_paid_with_the_first_move():
    env = oh.TextEnv(hand_sizes=[1, 3], seat=0, opponents=lambda view: view.legal_moves[0])
    (text, _, _), (_, reward, _), *_ = turns(env, 0, options=hooked_deal())
    assert "Its points: 10 for you" in text and "Round 2." in text and reward == 10


LONG = 200_000
ODD_REPLIES = [
    "\0\ud800♠️ é",
    "Move:" * LONG,
    "<answer>" * LONG,
    '"move":"\\' * LONG,
    "\\boxed{" * LONG,
    " " * 10 * LONG,
]
ODD_REPLIES += ["Move: bid " + "9" * LONG, "Move: " + '"[' * LONG, "Move: AS\n" + "a" * LONG + "<", ". " * LONG]


@pytest.mark.parametrize("reply", ODD_REPLIES, ids=range(len(ODD_REPLIES)))
def test_a_reply_of_any_length_or_content_gets_a_short_plain_answer(reply):
    env = oh.TextEnv()
    env.reset(seed=0)
    text = env.step(reply)[0]
    assert reply in env.action_space and text in env.observation_space
    assert text.startswith("Your reply was refused") and len(text) < 1000


@settings(max_examples=30)
@given(st.text())
def test_any_text_is_answered_in_the_observation_space(reply):
    env = oh.TextEnv(**SHORT)
    env.reset(seed=0)
    assert env.step(reply)[0] in env.observation_space


def test_what_is_not_text_or_comes_too_early_is_refused_and_costs_no_try():
    env = oh.TextEnv(retries=0)
    with pytest.raises(oh.IllegalMoveError, match="call reset"):
        env.step("Move: bid 0")
    _, info = env.reset(seed=0)
    with pytest.raises(TypeError, match="a reply must be text"):
        env.step(None)
    assert not env.step(info["legal_moves"][0])[2]
    for options, cause in (({"encoding": "relative"}, "takes no encoding"), ({"retries": -1}, "retries must be")):
        with pytest.raises(ValueError, match=cause):
            oh.TextEnv(**options)


def test_a_step_in_which_an_opponent_fails_after_a_forced_move_can_be_made_again():
    failures = []

    def opponent(view):
        if view.round and failures:
            raise failures.pop()
        return view.legal_moves[0]

    env = oh.TextEnv(hand_sizes=[1, 2], hook=False, opponents=opponent, seat=0)
    deals = {"deals": [hooked_deal()["deals"][0] | {"dealer": 1}]}
    env.reset(seed=0, options=deals)
    unbroken = env.step("bid 0")
    env.reset(seed=0, options=deals)
    failures.append(OSError())
    with pytest.raises(OSError):
        env.step("bid 0")
    assert env.step("bid 0") == unbroken


@pytest.mark.filterwarnings("ignore:.*not having a spec")
@pytest.mark.parametrize("preset", oh.PRESETS)
def test_it_passes_gymnasiums_checker(preset):
    check_env(oh.TextEnv(preset, teams=2))


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_the_original_does(copied):
    env = copied(oh.TextEnv(**SHORT, opponents="random"))
    _, info = env.reset(seed=3)
    while info["legal_moves"]:
        twin, reply = copied(env), info["legal_moves"][-1]
        result = twin.step(reply)
        assert env.step(reply) == result
        info = result[-1]
