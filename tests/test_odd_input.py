"""Whatever is passed to the public surface, it works or raises ValueError or TypeError, and the game is unharmed.

Bounds checks are on, so input that reached a kernel unchecked would show as an IndexError.
"""

import contextlib
import pickle
import random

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


def try_all(call):
    for value in odd_values():
        with contextlib.suppress(ValueError, TypeError):
            call(value)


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
    for call in (game.view, game.hand, game.observe, game.information_state, game.action_id, game.move_name):
        try_all(call)
    for call in (game.resample, view.resample, view.observe):
        try_all(call)
    for call in (game.information_key, game.play_out, view.read_move):
        try_all(call)
    try_all(lambda value: game.play_out(seed=value))
    try_all(lambda value: game.observe(0, value))
    try_all(lambda value: game.clone().step(value))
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
    for call in (batch.to_absolute, batch.from_absolute, batch.step, views.observe):
        try_all(call)
    try_all(lambda value: batch.step(step.action_mask.argmax(axis=1), where=value))
    for call in (batch.take, batch.game, batch.views, batch.play_out, batch.seat, views.__getitem__):
        try_all(call)
    for call in (oh.Views.of, oh.Batch.from_games, oh.Batch.from_views):
        try_all(call)
    try_all(lambda value: batch.seat("random", value))
    try_all(lambda value: oh.Batch.from_views(views, value, seed=value).play_out())
    for key in ("round", "scores"):
        try_all(lambda value, key=key: batch.take([0, 1, 2]).reset(standing={key: value}))
    try_all(lambda value: batch.reset(where=value))
    try_all(batch.reset)
    game = oh.Game(batch.rules, seed=0, slot=2)
    assert batch.reset(seed=0).player[2] == game.current_player
    assert batch.views()[2] == game.view(game.current_player)


@settings(max_examples=12)
@given(any_setups, seeds)
def test_an_environment(setup, seed):
    env = oh.env(setup.shortened().rules, encoding=random.Random(seed).choice(["absolute", "relative"]))
    env.reset(seed=seed)
    for call in (env.observe, env.observation_space, env.action_space, env.to_absolute, env.from_absolute, env.step):
        try_all(call)
    try_all(lambda value: env.reset(options={"deals": value}))
    try_all(lambda value: env.reset(options=value))
    try_all(env.reset)
    env.reset(seed=0)
    assert env.game.deals == oh.Game(env.rules, seed=0).deals


@pytest.mark.parametrize("preset", ["oh_hell", "cinquillo"])
def test_any_option_that_is_accepted_can_be_played(preset):
    for option in oh.make_rules(preset).to_dict().keys() - {"preset"}:
        for value in odd_values():
            try:
                rules = oh.make_rules(preset, **{option: value})
            except (ValueError, TypeError):
                continue
            assert len(finished(oh.Game(rules, seed=0, episode="round")).sheet) == 1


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
        try_all(lambda value, keyword=keyword: make(**{keyword: value}))
        with pytest.raises((ValueError, TypeError)):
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
                except (ValueError, TypeError):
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
    try_all(agent.choose)
    try_all(agent.act)
    try_all(agent.predict)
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
