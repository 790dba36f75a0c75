"""Whatever is passed to the public surface, the values that fit are taken, and the rest are refused with their cause.

Bounds checks are on, so input that reached a kernel unchecked would show as an IndexError.
"""

import pickle
import random
import re

import numpy as np
import pytest
import torch
from hypothesis import given, settings

import ohhell_env as oh
from setups import any_setups, seeds
from walks import finished

SIZE = 3


def read_only(array):
    array.flags.writeable = False
    return array


def dealt_batch():
    batch = oh.Batch(num_games=SIZE, seed=0)
    batch.reset()
    return batch


def odd_values():
    numbers = [0, 1, -1, 7, 53, 64, 127, 256, 2**31, 2**63 - 1, 2**63, -(2**63), 2**64, 10**5000, np.uint64(2**64 - 1)]
    scalars = [None, True, 1.0, np.nan, 1j, "", "AS", "\0", "relative", b"AS", object(), np.float32(2), np.array(3)]
    containers = [[], [0], [[0]] * SIZE, [0, [1], 2], [None] * SIZE, ["AS"] * SIZE, {}, {0: 1}, {1, 2, 3}, iter([0])]
    arrays = [
        *(np.full(SIZE, value) for value in (0, -1, 60, 2**62, 0.5, True, np.uint64(2**63))),
        *(np.zeros(shape, int) for shape in (0, SIZE + 1, (SIZE, 1), (1, SIZE))),
        read_only(np.ones(SIZE, bool)),
        np.zeros(SIZE, "i4,i4"),
    ]
    tensors = [torch.tensor(1), torch.tensor(True), torch.ones(SIZE, requires_grad=True), torch.ones(SIZE).long()]
    tensors += [torch.ones(SIZE, dtype=torch.bfloat16), torch.ones(SIZE, device="meta").long()]
    return [*numbers, *scalars, *containers, *arrays, *tensors]


def numbers_in(value, shape, kinds="iu"):
    """The value as a flat list, if it is a number or an array of that shape and kind."""
    if isinstance(value, torch.Tensor) and not value.is_meta and not value.is_floating_point():
        value = value.numpy()
    if type(value) is int and shape == ():
        return [value]
    fits = isinstance(value, np.ndarray | np.generic) and value.shape == shape and value.dtype.kind in kinds
    return value.ravel().tolist() if fits else []


def whole(low, high, shape=()):
    return lambda value: bool(found := numbers_in(value, shape)) and all(low <= each <= high for each in found)


def exactly(*wanted):
    return lambda value: any(type(value) is type(each) and value == each for each in wanted)


def either(*tests):
    return lambda value: any(test(value) for test in tests)


def are_ids(value):
    """Of any shape, or none at all."""
    shape = getattr(value, "shape", ())
    return shape == (0,) or whole(0, 256, shape)(value) or either(exactly([], [0]), COLUMN)(value)


def is_mask(value):
    return bool(numbers_in(value, (SIZE,), "b"))


NOTHING, NONE, COLUMN = exactly(), exactly(None), exactly([[0]] * SIZE)
SEED = "seed must be", either(NONE, whole(0, 2**64 - 1))
ENCODING = "unknown encoding", exactly("relative")
STANDING = "standing", exactly(None, {})
DEALS = "deals", exactly(None, [])
GAME = "the game must be a preset|unknown oh_hell option|unknown preset", exactly({})
NO_AGENT = "an agent is a name|unknown agent|the agent "
ILLEGAL = r"seat \d cannot "


def check(call, cause, takes=NOTHING, may_take=NOTHING):
    """`call` takes just the odd values that pass `takes`, and its error for each of the others matches `cause`.

    Whether it takes those that pass `may_take` depends on the position.
    """
    for place, value in enumerate(odd_values()):
        try:
            call(value)
        except (ValueError, TypeError) as error:
            assert not takes(value), f"odd value {place} is refused: {error}"
            assert re.search(cause, str(error)), f"odd value {place} is refused for another cause: {error}"
        else:
            assert takes(value) or may_take(value), f"odd value {place} is taken"


def played_a_little(game, seed):
    for _ in range(random.Random(seed).choice([0, 3, 10, 25, 5000])):
        if not game.is_over:
            game.step(game.legal_actions()[0])
    return game


@settings(max_examples=12)
@given(any_setups, seeds)
def test_a_game_and_its_views(setup, seed):
    game = played_a_little(oh.Game(setup.shortened().rules, seed=seed), seed)
    view, before = game.view(0), pickle.dumps(game)
    for call in (game.view, game.hand, game.observe, game.information_state, game.information_key, game.resample):
        check(call, "seat must be", whole(0, game.rules.num_players - 1))
    check(game.action_id, "a move|unknown move", exactly(*{"AS"}.intersection(game.rules.moves)), exactly("AS"))
    check(game.move_name, "the action id must be", whole(0, len(game.rules.moves) - 1))
    check(view.resample, *SEED)
    check(view.observe, *ENCODING)
    check(game.play_out, NO_AGENT)
    check(view.read_move, "a reply must be text|has no move to make|the reply names", may_take=exactly("AS"))
    check(lambda value: game.play_out(seed=value), *SEED)
    check(lambda value: game.observe(0, value), *ENCODING)
    is_legal = either(*(whole(action, action) for action in game.legal_actions()))
    check(lambda value: game.clone().step(value), f"{ILLEGAL}|a move|unknown move|is over", is_legal, exactly("AS"))
    assert pickle.dumps(game) == before


@settings(max_examples=12)
@given(any_setups, seeds)
@pytest.mark.filterwarnings("ignore:.*was played instead")
def test_a_batch_and_its_views(setup, seed):
    chance = random.Random(seed)
    options = {"encoding": chance.choice(["absolute", "relative"]), "on_illegal": chance.choice(["raise", "replace"])}
    batch = oh.Batch(setup.but(episode="round").rules, SIZE, seed=seed, autoreset=chance.random() < 0.5, **options)
    step = batch.reset()
    for _ in range(chance.randrange(60)):
        step = batch.step(step.action_mask.argmax(axis=1), where=[True, True, False])
    views = batch.views()
    is_a_row, seats = whole(-(2**63), 2**64, (SIZE,)), batch.rules.num_players
    for call in (batch.to_absolute, batch.from_absolute):
        check(call, r"actions must|game \d: ", may_take=either(is_a_row, whole(-(2**63), 2**64, (SIZE, 1)), COLUMN))
    check(batch.step, r"actions must|game \d: ", may_take=is_a_row)
    check(views.observe, *ENCODING)
    actions = step.action_mask.argmax(axis=1)
    check(lambda value: batch.step(actions, where=value), r"where must|game \d: ", may_take=either(NONE, is_mask))
    is_index = whole(-SIZE, SIZE - 1)
    picks_some = either(is_mask, exactly([0]), *(whole(-SIZE, SIZE - 1, (length,)) for length in (SIZE, SIZE + 1)))
    picks_none = either(exactly([]), lambda value: isinstance(value, np.ndarray) and value.shape == (0,))
    check(batch.take, "indexes must|out of range|the number of games to take", picks_some)
    check(batch.game, "the index", is_index)
    check(views.__getitem__, "index", either(is_index, picks_some, picks_none))
    is_seat = either(NONE, whole(0, seats - 1), whole(0, seats - 1, (SIZE,)))
    check(batch.views, "seat must", is_seat)
    check(batch.play_out, NO_AGENT)
    seats_nobody = either(NONE, lambda value: type(value) is list and value == [None] * (seats - 1))
    check(batch.seat, f"{NO_AGENT}|opponents|a set has no order|a pool|need autoreset=False", may_take=seats_nobody)
    for call in (oh.Views.of, oh.Batch.from_games, oh.Batch.from_views):
        check(call, "views|games")
    check(lambda value: batch.seat("random", value), "seat must|need autoreset=False", may_take=is_seat)
    check(lambda value: oh.Batch.from_views(views, value, seed=value).play_out(), "samples must be", whole(1, 256))
    is_round, is_scores = either(whole(0, 256), whole(0, 256, (SIZE,))), whole(-256, 256, (seats,))
    for key, fits in (("round", is_round), ("scores", is_scores)):
        check(
            lambda value, key=key: batch.take([0, 1, 2]).reset(standing={key: value}),
            "standing|episode=",
            may_take=fits,
        )
    check(lambda value: batch.reset(where=value), "where must", either(NONE, is_mask))
    check(batch.reset, *SEED)
    game = oh.Game(batch.rules, seed=0, slot=2)
    assert batch.reset(seed=0).player[2] == game.current_player
    assert batch.views()[2] == game.view(game.current_player)


@settings(max_examples=12)
@given(any_setups, seeds)
def test_an_environment(setup, seed):
    env = oh.env(setup.shortened().rules, encoding=random.Random(seed).choice(["absolute", "relative"]))
    env.reset(seed=seed)
    for call in (env.observe, env.observation_space, env.action_space):
        check(call, "unknown agent")
    for call in (env.to_absolute, env.from_absolute):
        check(call, "the action id must be|actions must|names no move", may_take=either(whole(0, 256), are_ids))
    check(env.step, f"{ILLEGAL}|move|action", may_take=either(whole(0, 256), exactly("AS")))
    check(lambda value: env.reset(options={"deals": value}), *DEALS)
    with pytest.warns(UserWarning, match="ignores the unknown option 0"):
        check(lambda value: env.reset(options=value), "options must be a mapping", exactly(None, {}, {0: 1}))
    check(env.reset, *SEED)
    env.reset(seed=0)
    assert env.game.deals == oh.Game(env.rules, seed=0).deals


@pytest.mark.parametrize("preset", ["oh_hell", "cinquillo"])
def test_any_option_that_is_accepted_can_be_played(preset):
    for option in oh.make_rules(preset).to_dict().keys() - {"preset"}:
        for value in odd_values():
            try:
                rules = oh.make_rules(preset, **{option: value})
            except (ValueError, TypeError) as error:
                assert re.search(f"{option}|{option.replace('_', ' ').removesuffix('s')}", str(error))
                continue
            assert len(finished(oh.Game(rules, seed=0, episode="round")).sheet) == 1


# For each argument: the cause that a refusal names, and the odd values that are taken.
ARGUMENTS = {
    "game": GAME,
    "seed": SEED,
    "deals": DEALS,
    "encoding": ENCODING,
    "standing": STANDING,
    **{name: (f"unknown {name}", NOTHING) for name in ("on_illegal", "reward")},
    **{name: (f"{name} must be", whole(0, 2**31)) for name in ("slot", "first_slot", "episode_number")},
    **{name: (f"{name} must be", whole(1, 256)) for name in ("num_games", "num_threads")},
    **{name: (f"{name} must be true or false", exactly(True)) for name in ("autoreset", "history")},
    **{name: (f"{name} must be", whole(0, 3)) for name in ("seat", "dealer")},
    "hand": ("hand must be|unknown card|dealt twice", NOTHING),
    "turned": ("'turned' is missing|unknown card|dealt twice", NOTHING),
    "moves": (r"moves must be a list|move \d", exactly([])),
    "known_hands": ("known_hands must map|a known hand must be", exactly(None, {})),
    "drawn": ("drawn|unknown card", exactly([])),
    "starter": ("starter", either(NONE, whole(1, 1))),
    "render_mode": ("unknown render_mode", NONE),
    "render_seat": ("seat must be|unknown render_seat", whole(0, 3)),
    "agent": (NO_AGENT, NOTHING),
}


@pytest.mark.parametrize(
    ("make", "keywords"),
    [
        (oh.Game, ["game", "seed", "deals", "on_illegal", "slot", "episode_number", "standing"]),
        (oh.Batch, ["game", "num_games", "seed", "encoding", "reward", "autoreset", "on_illegal", "num_threads"]),
        (oh.Batch, ["history", "standing", "first_slot"]),
        (
            lambda **typed: oh.make_view(**{"seat": 0, "dealer": 0, "hand": ["AS"], "turned": "2S"} | typed),
            ["game", "seat", "dealer", "hand", "turned", "moves", "standing", "known_hands", "drawn", "starter"],
        ),
        (oh.env, ["game", "reward", "encoding", "on_illegal", "render_mode", "render_seat"]),
        (oh.load_agent, ["agent"]),
    ],
)
def test_every_argument_of_a_constructor_is_checked(make, keywords):
    for keyword in keywords:
        check(lambda value, keyword=keyword: make(**{keyword: value}), *ARGUMENTS[keyword])
        with pytest.raises((ValueError, TypeError), match=ARGUMENTS[keyword][0]):
            make(**{keyword: 1.5})


@pytest.mark.parametrize(("preset", "options"), [("oh_hell", {}), ("cinquillo", {"num_players": 2})])
def test_any_deal_that_is_accepted_can_be_played(preset, options):
    rules = oh.make_rules(preset, episode="round", **options)
    deal = oh.Game(rules, seed=0).deals[0]
    for key in deal:
        for value in odd_values():
            for part in (value, [value] * rules.num_players, [[value]] * rules.num_players):
                try:
                    game = oh.Game(rules, deals=[deal | {key: part}])
                except (ValueError, TypeError) as error:
                    assert "deal" in str(error)
                    continue
                assert len(finished(game).sheet) == 1


@pytest.mark.parametrize(
    "agent",
    [
        "random",
        "greedy",
        "heuristic",
        lambda view: view.legal_actions[0],
        oh.PolicyAgent(lambda _, mask: mask.argmax()),
    ],
)
def test_an_agent_refuses_what_is_no_view_and_never_errs_under_other_rules(agent):
    agent = oh.load_agent(agent, "oh_hell", seed=0)
    check(agent.choose, "an agent chooses from game.view")
    check(agent.act, "an agent acts on batch.views")
    check(agent.predict, "an agent acts on batch.views")
    for rules in ("pocha", "cinquillo", oh.make_rules(num_players=7), oh.make_rules(num_suits=1, num_players=2)):
        batch = oh.Batch(rules, SIZE, seed=0)
        mask = batch.reset().action_mask
        try:
            actions = [*agent.act(batch.views())[:2], agent.choose(batch.views()[2])]
        except ValueError as error:
            assert "rows family" in str(error)
        else:
            assert mask[range(SIZE), actions].all()


@pytest.mark.parametrize(
    "form",
    [
        list,
        torch.tensor,
        read_only,
        lambda array: np.repeat(array, 2)[::2],
        lambda array: array[::-1].copy()[::-1],
        lambda array: array if array.dtype == bool else array.astype(">u2"),
    ],
    ids=["list", "tensor", "read-only", "strided", "reversed", "big-endian"],
)
def test_actions_and_where_may_come_in_any_form_of_array(form):
    batch, plain = dealt_batch(), dealt_batch()
    actions, where = np.array([52, 53, 54]), np.array([True, True, False])
    batch.step(form(actions), where=form(where))
    plain.step(actions, where=where)
    assert list(batch.views()) == list(plain.views())


@pytest.mark.parametrize(
    ("make", "step"),
    [
        (lambda: oh.Game(seed=0), lambda game: game.step(52) or game.history),
        (dealt_batch, lambda batch: batch.step([52] * SIZE).observation.tolist()),
    ],
)
def test_a_copy_unpickled_from_read_only_memory_plays_on_without_writing_there(make, step):
    original, buffers = make(), []
    data = pickle.dumps(original, protocol=5, buffer_callback=buffers.append)
    shared = [bytes(buffer.raw()) for buffer in buffers]
    twin = pickle.loads(data, buffers=shared)
    before = [bytearray(buffer) for buffer in shared]
    assert step(twin) == step(original)
    assert shared == before
