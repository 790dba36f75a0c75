"""A recorded match for every preset pins its deals, text, points, observations and masks.

A change here is a new version of an environment or an encoding. When that is meant, record them again:

    RECORD_PLAYTHROUGHS=1 pytest tests/families/test_playthroughs.py
"""

import hashlib
import os
import textwrap
from pathlib import Path

import pytest

import ohhell_env as oh
from setups import ENCODINGS, TABLE_SIZES, Setup

FOLDER = Path(__file__).parents[1] / "samples" / "playthroughs"
SETUPS = {preset: Setup(preset, {}) for preset in TABLE_SIZES} | {
    "oh_hell_blind": Setup("oh_hell", {"num_players": 7, "hand_sizes": [1, 7], "bidding": "hidden", "forehead": True}),
    "oh_hell_tiny": Setup("oh_hell", {"num_players": 2, "num_suits": 2, "ranks_per_suit": 3, "trump": ["D", "none"]}),
    "podrida_doubled": Setup("podrida", {"num_players": 3, "hand_sizes": [17, 5], "double_suit": "S", "trump": ["S"]}),
    "sevens_for_two": Setup("sevens", {"num_players": 2, "free_pass": True, "ace_high": True}),
    "fan_tan_for_seven": Setup("fan_tan", {"num_players": 7, "num_rounds": 2}),
    "wizard_tiny": Setup("wizard", {"num_players": 3, "num_suits": 2, "ranks_per_suit": 2, "schedule": "down_up"}),
}


def play_round(envs):
    """Plays a round in an environment of each encoding. Returns its moves, and a digest of all that each showed."""
    game, moves = envs["absolute"].game, []
    digests = {encoding: hashlib.sha256() for encoding in envs}
    number = game.round
    while game.round == number and not game.is_over:
        legal = game.legal_actions()
        action = legal[(len(moves) + number) ** 2 // 3 % len(legal)]
        moves.append(f"{game.current_player}:{game.move_name(action).replace(' ', '_')}")
        for encoding, env in envs.items():
            for agent in env.agents:
                seen = env.observe(agent)
                digests[encoding].update((seen["observation"] + 0).tobytes() + seen["action_mask"].tobytes())
            env.step(env.from_absolute(action))
    return moves, {encoding: digest.hexdigest()[:16] for encoding, digest in digests.items()}


def playthrough(setup):
    envs = {encoding: oh.env(setup.rules, encoding=encoding) for encoding in ENCODINGS}
    lines = [repr(setup.rules)]
    for encoding, env in envs.items():
        env.reset(seed=0)
        fields = ", ".join(f"{field.name} {'x'.join(map(str, field.shape))}" for field in env.layout.fields)
        lines += textwrap.wrap(f"{encoding}: {env.layout.num_actions} actions; {fields}", 120, subsequent_indent="  ")
    game = envs["absolute"].game
    while not game.is_over:
        lines += ["", str(game)]
        moves, digests = play_round(envs)
        lines += textwrap.wrap(" ".join(moves), 120)
        lines += [f"Points {game.sheet[-1].points}; " + ", ".join(map(" ".join, digests.items()))]
    return "\n".join([*lines, "", str(game), f"Winners {game.winners}", ""])


@pytest.mark.parametrize("name", SETUPS)
def test_the_playthrough_is_as_recorded(name):
    path, text = FOLDER / f"{name}.txt", playthrough(SETUPS[name])
    if os.environ.get("RECORD_PLAYTHROUGHS"):
        path.write_text(text, encoding="utf-8")
    assert text.splitlines() == path.read_text(encoding="utf-8").splitlines()


def test_every_preset_has_a_playthrough():
    assert set(oh.PRESETS) <= {path.stem for path in FOLDER.iterdir()}
