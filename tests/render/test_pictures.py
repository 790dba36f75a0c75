"""Pictures: their size, what they show, and what they must not."""

import io
import re
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from PIL import Image, ImageSequence

import ohhell_env as oh
from ohhell_env.api.replay import end_of_round, positions
from ohhell_env.core.rules import deck_of
from ohhell_env.drawing.shapes import card_face
from ohhell_env.render.pictures import animation, picture
from recording import played

SHAPE = (704, 1024, 3)


def places_of(card, frame):
    """Each (x, y) at which the strip that names the card can be seen."""
    strip = np.asarray(card_face(card))[7:41, 4:16, :3]
    # One row through the suit sign finds the few places that are worth comparing.
    starts = (found.start() // 3 for found in re.finditer(re.escape(strip[25].tobytes()), frame.tobytes()))
    corners = ((start % SHAPE[1], start // SHAPE[1] - 25) for start in starts)
    return [(x, y) for x, y in corners if np.array_equal(frame[y : y + 34, x : x + 12], strip)]


def shown_cards(game, seat):
    frame = picture(game, seat)
    return {card for card in deck_of(game.rules).names if places_of(card, frame)}


@pytest.mark.parametrize("players", range(2, 8))
@pytest.mark.parametrize("preset", ["oh_hell", "sevens"])
def test_every_card_of_the_largest_hands_can_be_read(preset, players):
    options = {"hand_sizes": [min(17, 52 // players)]} if preset == "oh_hell" else {}
    game = played(preset, moves=2 * players - 1, num_players=players, **options)
    held = {card for seat in range(players) for card in game.hand(seat)}
    assert shown_cards(game, None) - {getattr(game.view(0), "turned", None)} == held | set(game.view(0).table)


@pytest.mark.parametrize("players", range(3, 7))
def test_every_card_of_wizard_can_be_read_and_the_wizards_look_alike(players):
    game = played("wizard", moves=2 * players - 1, num_players=players, hand_sizes=[60 // players])
    frame = picture(game, None)
    assert len(shown_cards(game, None)) == 60
    assert len(places_of("W1", frame)) == len(places_of("J1", frame)) == 4


@pytest.mark.parametrize("preset", oh.PRESETS)
def test_frames_keep_their_size_to_the_end(preset):
    env = oh.env(preset, render_mode="rgb_array")
    env.reset(seed=0)
    for frame in (env.render(), picture(played(preset, moves=30), None), picture(played(preset), 1)):
        assert (frame.shape, frame.dtype, frame.flags.writeable) == (SHAPE, np.uint8, True)


@pytest.mark.parametrize(
    ("preset", "options"),
    [
        ("oh_hell", {"hand_sizes": [1, 2], "num_players": 3, "forehead": True, "bidding": "hidden"}),
        ("pocha", {"hand_sizes": [2, 2], "ranks_per_suit": 2, "tie_break": "shared"}),  # the dealer shows a card
        ("cinquillo", {"num_players": 2, "num_rounds": 2}),
        ("wizard", {"hand_sizes": [1, 2, 1], "ranks_per_suit": 1, "num_players": 3, "forehead": True}),
    ],
)
def test_a_seats_picture_does_not_depend_on_what_is_hidden(preset, options):
    game = played(preset, **options)
    stride = len(game.history) // 20 + 1
    for turn, (position, _, _) in enumerate(positions(game)):
        if turn % stride == 0:
            assert np.array_equal(picture(position, 1), picture(position.resample(1, seed=turn), 1))


def test_a_seat_does_not_see_the_cards_that_were_left_in_the_last_round():
    ending = end_of_round(played("sevens", num_rounds=1), 0)
    assert shown_cards(ending, 0) == {*ending.hand(0), *ending.view(0).table}


@pytest.mark.parametrize(("preset", "side"), [("oh_hell", -1), ("sevens", -1), ("pocha", 1), ("cinquillo", 1)])
def test_spanish_games_go_round_the_other_way(preset, side):
    game = played(preset, moves=0)
    [(x, _)] = places_of(game.hand(1)[0], picture(game, None))
    assert np.sign(x - SHAPE[1] / 2) == side


@pytest.mark.parametrize("moves", [8, 9, 12, 14])
def test_a_finished_trick_can_be_seen_after_the_next_lead_and_the_next_deal(moves):
    game = played(hand_sizes=[2, 1], moves=moves)
    trick = [card for _, card in game.history[moves // 4 * 4 - 4 :][:4]]
    assert shown_cards(game, 0) >= set(trick)


def test_an_animation_shows_each_position_and_each_rounds_end():
    game = played("pocha", num_players=3, hand_sizes=[1, 1], tie_break="shared")
    names = ["Íñigo", "\x1b[2J\n玩家", "W" * 500]
    expected = [picture(position, None, names) for position, _, _ in positions(game)] + [picture(game, None, names)]
    expected.insert(6, picture(end_of_round(game, 0), None, names))
    with Image.open(io.BytesIO(animation(game, names))) as gif:
        for frame, wanted in zip(ImageSequence.Iterator(gif), expected, strict=True):
            assert (np.abs(np.asarray(frame.convert("RGB"), np.int16) - wanted) > 48).mean() < 1e-4


def test_record_video_writes_a_film(tmp_path):
    from moviepy import VideoFileClip

    env = gymnasium.make("ohhell_env:OhHell-v0", opponents="random", hand_sizes=[2], render_mode="rgb_array")
    env = gymnasium.wrappers.RecordVideo(env, str(tmp_path / "videos"))
    observation, _ = env.reset(seed=0)
    for _ in range(3):
        observation, *_ = env.step(observation["action_mask"].argmax())
    env.close()
    [film] = (tmp_path / "videos").glob("*.mp4")
    with VideoFileClip(film) as clip:
        assert (clip.size, clip.n_frames) == ([1024, 704], 4)


def test_without_pillow_the_extra_is_named():
    code = "import sys; sys.modules['PIL'] = None; import ohhell_env.render.pictures"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install ".[render]"' in result.stderr
