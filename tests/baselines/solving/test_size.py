"""A game is refused by the memory that it would need, before any of that is asked for."""

import pytest

import ohhell_env as oh
from ohhell_baselines import exploitability, solve
from ohhell_baselines.solving import best_response
from ohhell_baselines.solving.size import MAX_ENDINGS, estimated_size
from ohhell_cli import main


@pytest.mark.parametrize(
    "options",
    [
        {"num_players": 2, "num_suits": 3, "ranks_per_suit": 3, "hand_sizes": [2, 1]},
        {"num_players": 2, "num_suits": 2, "ranks_per_suit": 3, "hand_sizes": [3]},
        {"num_players": 3, "num_suits": 2, "ranks_per_suit": 3, "hand_sizes": [2], "must_head": True},
    ],
)
def test_the_estimate_of_the_information_states_is_close(options):
    rules = oh.make_rules(**options)
    assert 0.85 < estimated_size(rules).states / exploitability("random", rules).information_states < 1.5


def test_a_game_with_few_enough_endings_but_too_many_states_is_refused_at_once(monkeypatch):
    monkeypatch.setattr(best_response, "play_all", lambda deals: pytest.fail("it began to build the tree"))
    rules = oh.make_rules(num_players=2, num_suits=2, ranks_per_suit=5, hand_sizes=[5, 5, 4])
    assert estimated_size(rules).endings < MAX_ENDINGS
    for call in (lambda: solve(rules), lambda: exploitability("random", rules)):
        with pytest.raises(ValueError, match=r"needs about \d+\.\d GB of memory, and max_gigabytes .* is 4"):
            call()


@pytest.mark.parametrize("command", [["solve"], ["exploit", "random"]])
def test_the_limit_can_be_set(command, capsys):
    tiny = ["--rule=num_players=2", "--rule=num_suits=2", "--rule=ranks_per_suit=3", "--rule=hand_sizes=1"]
    assert main([*command, *tiny, "--max-gigabytes=0.1"]) == 2
    assert "GB of memory" in capsys.readouterr().err
