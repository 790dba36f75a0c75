"""People publish results against these agents, so their moves never change. A stronger player gets a new name.

Each file holds what the agents choose at every turn of one match, which random moves keep varied. To pin a new table:

    RECORD_MOVES=1 pytest tests/baselines/test_released_moves.py
"""

import json
import os
from pathlib import Path

import pytest

import ohhell_env as oh
from ohhell_baselines import evaluate

FOLDER = Path(__file__).parents[1] / "samples" / "moves"
AGENTS = ("greedy", "heuristic", "search", "neural")
TABLES = {preset: oh.make_rules(preset) for preset in oh.PRESETS} | {
    "wizard": oh.make_rules("wizard", hand_sizes=[1, 2, 3, 4, 5, 6, 15]),
    "oh_hell_blind": oh.make_rules("oh_hell", num_players=7, hand_sizes=[1, 7, 1], bidding="hidden", forehead=True),
    "pocha_for_three": oh.make_rules("pocha", num_players=3, hand_sizes=[12, 5], double_suit="o", sweep_bonus=True),
    "sevens_for_two": oh.make_rules("sevens", num_players=2, free_pass=True, ace_high=True),
}
SEARCH_EVERY = 5  # turns, since it is a thousand times slower than the others


def choices_along_a_match(rules):
    """A line for each turn with a choice: the round, the seat, the move made, and each agent's."""
    game, lines = oh.Game(rules, seed=1), []
    agents = {name: oh.load_agent(name, rules, seed=1) for name in ("random", *AGENTS)}
    while not game.is_over:
        view = game.view(game.current_player)
        move = view.legal_moves[0]
        if len(view.legal_moves) > 1:
            asked = [name for name in agents if name != "search" or len(lines) % SEARCH_EVERY == 0]
            chosen = {name: game.move_name(agents[name].choose(view)) for name in asked}
            move = chosen["heuristic" if len(lines) % 3 else "random"]
            lines.append(", ".join([f"{game.round} {view.seat} {move}", *(chosen.get(name, "-") for name in AGENTS)]))
        game.step(move)
    return [", ".join(["round seat move", *AGENTS]), *lines]


def pinned(name, lines):
    if os.environ.get("RECORD_MOVES") and not (FOLDER / name).exists():
        (FOLDER / name).write_text("\n".join(lines) + "\n")
    return (FOLDER / name).read_text().splitlines()


@pytest.mark.parametrize("table", TABLES)
def test_the_agents_choose_as_they_did(table):
    lines = choices_along_a_match(TABLES[table])
    assert lines == pinned(f"{table}.txt", lines)


@pytest.mark.parametrize("preset", ["pocha", "fan_tan"])
@pytest.mark.parametrize(("agent", "against"), [("random", "greedy"), ("search:samples=4", "random")])
def test_the_arena_gives_the_same_results_for_a_seed(preset, agent, against):
    short = {"hand_sizes": [3, 1]} if preset == "pocha" else {"num_rounds": 2}
    result = evaluate(agent, against, preset, matches=40, seed=7, **short)
    figures = [result.margin, *result.margin_interval, result.points, result.wins, result.bids_made]
    (line,) = pinned(f"arena_{preset}_{agent.partition(':')[0]}.txt", [json.dumps(figures)])
    assert figures == pytest.approx(json.loads(line), abs=1e-5)


@pytest.mark.parametrize("preset", ["oh_hell_short", "cinquillo"])
def test_an_environment_seats_and_moves_its_opponents_the_same_for_a_seed(preset):
    env, lines = oh.SeatEnv(preset, opponents={"random": 2, "greedy": 1}, episode="round"), []
    for seed in range(8):
        observation, _ = env.reset(seed=seed)
        while not env.game.is_over:
            observation, *_ = env.step(observation["action_mask"].argmax())
        lines.append(f"seat {env.seat}: " + ", ".join(move for _, move in env.game.history))
    assert lines == pinned(f"environment_{preset}.txt", lines)
