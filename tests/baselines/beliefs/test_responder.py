"""`responder`, and the lower bound that it gives."""

import functools
import json
import pickle

import numpy as np
import pytest

import ohhell_env as oh
from beliefs import every_game, exact_margin
from ohhell_baselines import Responder, evaluate, exploitability
from ohhell_cli import main
from ohhell_cli.terminal.reports import network_lines
from ohhell_env.agents.loading import AgentSpec, names_code

TWO = {"num_players": 2, "num_suits": 3, "ranks_per_suit": 2, "hand_sizes": [2]}
THREE = {"num_players": 3, "num_suits": 2, "ranks_per_suit": 3, "hand_sizes": [2], "bidding": "hidden"}
QUICK = ["--lower-bound", "--rule", "hand_sizes=[2,2]", "--matches", "3", "--samples", "4"]


@pytest.mark.parametrize(("options", "to"), [(TWO, "heuristic"), (TWO, "greedy"), (TWO, "random"), (THREE, "greedy")])
def test_it_gains_most_of_what_the_exact_best_response_does_and_never_more(options, to):
    @functools.cache
    def respond(view):
        """One move for each view, so that the mean over the deals is a policy's exact value."""
        return agent.choose(view)

    rules, gains = oh.make_rules("oh_hell", **options), []
    agent = Responder(rules, 0, 64, to)
    responder, target = oh.load_agent(respond), oh.load_agent(to, rules)
    for seat in range(rules.num_players):
        table = [responder if other == seat else target for other in range(rules.num_players)]
        gains.append(exact_margin(every_game(rules), table, seat))
    best = np.mean(exploitability(to, rules).gains)
    assert 0.5 < 0.8 * best < np.mean(gains) <= best + 1e-6


def test_at_full_size_it_beats_the_agent_that_it_knows():
    result = evaluate(Responder(samples=64, to="greedy"), "greedy", hand_sizes=[6], matches=12, adjust=True)
    assert result.adjusted_margin_interval[0] > 1.8  # which is what `heuristic` has


@pytest.mark.parametrize("to", ["heuristic", "random", "variation:random_cards=0.5"])
def test_its_move_depends_on_its_view_and_its_seed_alone(to):
    batch = oh.Batch(num_games=12, seed=0, hand_sizes=[3])
    step = batch.reset()
    for _ in range(6):
        step = batch.step(step.action_mask.argmax(axis=1))
    agent = Responder(seed=1, samples=4, to=to)
    twin = pickle.loads(pickle.dumps(agent))
    assert agent.act(batch.views()).tolist() == [twin.act(batch.views()[[row]])[0] for row in range(12)]


def test_to_takes_the_rest_of_the_text():
    text = "responder:samples=8,to=variation:of=search:samples=2,overbids=0.5"
    assert AgentSpec.parse(text).options == {"samples": "8", "to": "variation:of=search:samples=2,overbids=0.5"}
    assert str(AgentSpec.parse(text)) == text
    assert AgentSpec.parse("mine:to=a,b=c").options == {"to": "a", "b": "c"}
    assert names_code("responder:to=variation:of=greedy,bids=stranger:move")
    assert isinstance(oh.load_agent("responder:samples=8,to=variation:of=greedy,overbids=0.5"), Responder)
    with pytest.raises(ValueError, match="draws deals at random"):
        oh.load_agent("responder:to=search")


def test_the_lower_bound_is_the_lower_end_of_the_responders_adjusted_margin(capsys):
    assert main(["exploit", "greedy", *QUICK, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    result = evaluate(
        "responder:samples=4,to=greedy", "greedy", hand_sizes=[2, 2], episode="round", matches=3, adjust=True
    )
    assert printed["gain"] == printed["adjusted_margin"] == result.adjusted_margin
    assert printed["gain_interval"] == list(result.adjusted_margin_interval)
    assert printed["gain_interval"][0] < printed["lower_bound"] == 0
    assert main(["exploit", "greedy", *QUICK]) == 0
    assert "no bound above 0" in capsys.readouterr().out
    longer = ["exploit", "greedy", "--lower-bound", "--rule", "hand_sizes=[3]", "--matches", "200", "--samples", "16"]
    assert main([*longer, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["lower_bound"] == printed["gain_interval"][0] > 0
    assert main(longer) == 0
    assert f"bound to report is {printed['lower_bound']:+.2f}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["heuristic"], "adjusted margin of responder:samples=4,to=heuristic"),
        (["greedy", "--rule", "teams=2"], "from every seat"),
        (["search:samples=2"], "plain margin of responder:samples=4,to=heuristic, since the agent"),
        (["variation:random_cards=0.5"], "plain margin"),
        (["greedy", "--rule", "hook_leader_only=true"], "since under hook_leader_only"),
    ],
)
def test_the_command_says_what_the_figure_is(arguments, words, capsys):
    assert main(["exploit", *arguments, *QUICK]) == 0
    printed = capsys.readouterr().out
    assert all(each in printed for each in ("one seat's gain", "may be higher", words))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "ohhell exploit --lower-bound"),
        (["--rule", "teams=2"], "ohhell exploit --lower-bound"),
        (["--matches", "5"], "--matches has no effect without --lower-bound"),
        (["--lower-bound", "--predict"], "--predict has no effect with --lower-bound"),
        (["--lower-bound", "--samples", "1"], "samples"),
    ],
)
def test_a_refusal_names_the_flag(flags, message, capsys):
    assert main(["exploit", "greedy", *flags]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(("command", "words"), [(["evaluate"], "of which bid"), (["compare", "random"], "Adjusted")])
def test_evaluate_and_compare_print_the_adjusted_margin(command, words, capsys):
    assert main([*command, "greedy", "--adjust", "--rule", "hand_sizes=2", "--matches", "3"]) == 0
    assert words in capsys.readouterr().out


def test_a_network_is_named_only_where_the_agents_name_does_not_say_it():
    networks = {"run": "run", "responder:to=run": "run", "responder:to=neural": "oh_hell"}
    assert network_lines(networks) == ["The network of responder:to=neural: oh_hell"]
