"""Features, rewards, named parts and partners in the trainer, and `load_network`."""

from dataclasses import dataclass, field

import numpy as np
import pytest
import torch

import ohhell_env as oh
from cli.table.serving import Seat, connected, is_over
from nets import Reader, Small
from ohhell_baselines import collect, evaluate
from ohhell_baselines.neural.user_network import built
from ohhell_cli import main
from ohhell_training import TrainConfig, load_network, read_config, train
from own_ideas import bids_the_parity, counted, made_bids, missed_bids, reversed_count, round_is_odd
from pages import ROOT
from runs import learner_for, play, weights_of
from walks import positions

QUICK = {"num_rounds": 256, "decisions": 12_000, "learning_rate": 0.01}


def views_along(rules, seed=0):
    game = oh.Game(rules, seed=seed)
    return oh.Views.of([game.view(game.current_player) for _ in positions(game) if not game.is_over])


def test_the_network_uses_a_feature_that_the_encoding_lacks(tiny):
    rule = ["hand_sizes=1,1", "hook=off", "episode=match"]
    run = train(tiny(features=round_is_odd, reward=bids_the_parity, rule=rule, **QUICK))
    rules = oh.make_rules(hand_sizes=[1, 1], hook=False)
    data = collect(oh.load_agent(run, rules, features=round_is_odd), rules, matches=20)
    is_bid = data.action >= 52
    assert (data.action[is_bid] - 52 == data.round[is_bid]).mean() > 0.95


def test_the_reward_changes_what_is_learnt_and_evaluation_still_gives_points(tiny):
    runs = [train(tiny(f.__name__, reward=f, rule=["hand_sizes=2"], **QUICK)) for f in (made_bids, missed_bids)]
    making, missing = (evaluate(run, "random", hand_sizes=[2], matches=100) for run in runs)
    assert making.bids_made > 0.5 > 0.15 > missing.bids_made
    assert making.points > 5
    assert oh.load_agent(runs[0]).predict(views_along(making.rules)).values is None


def test_a_run_with_both_is_trained_resumed_evaluated_and_served_from_the_command_line(tmp_path, capsys):
    own, run = ["--features", "own_ideas:counted", "--reward", "own_ideas:made_bids"], str(tmp_path / "run")
    small = ["--num-rounds", "32", "--width", "8", "--eval-matches", "4", "--num-threads", "1"]
    assert main(["train", *own, *small, "--decisions", "500", "--out", run]) == 0
    assert f"evaluate {run}:features=own_ideas:counted" in capsys.readouterr().out

    assert main(["train", "--out", run, "--resume", "--decisions", "1500"]) == 2
    assert f"add {' '.join(own)}" in capsys.readouterr().err
    before = weights_of(run)
    assert main(["train", *own, "--out", run, "--resume", "--decisions", "1500"]) == 0
    assert weights_of(run) != before

    assert main(["evaluate", run]) == 2
    assert f"load it as {run}:features=own_ideas:counted" in capsys.readouterr().err
    agent = f"{run}:features=own_ideas:counted"
    assert main(["evaluate", agent, "--matches", "2"]) == 0
    with connected(agent, rules=oh.make_rules(hand_sizes=[2])) as client:
        label = client.post("form", json={"preset": "oh_hell"}).json()["agent"]
        assert "run" in label
        Seat(client, [None, label, label, label]).play_until(is_over)


def test_a_run_refuses_other_functions_than_its_own(tiny):
    run = train(tiny(features=counted, reward=made_bids, decisions=1))
    with pytest.raises(
        ValueError, match="4 features of own_ideas:counted, and own_ideas:reversed_count now gives other"
    ):
        oh.load_agent(run, features=reversed_count)
    with pytest.raises(ValueError, match="trained on 4 features, and own_ideas:counted gives 5 at this table"):
        oh.load_agent(run, oh.make_rules(num_players=5), features=counted)
    with pytest.raises(ValueError, match="was trained without features"):
        oh.load_agent("neural", features=counted)
    with pytest.raises(ValueError, match="reward was made_bids, not missed_bids"):
        train(tiny(features=counted, reward=missed_bids, resume=True))

    def edited(views):
        return 2 * counted(views)

    edited.__name__ = "counted"
    with pytest.raises(ValueError, match="the features function now gives other numbers"):
        train(tiny(features=edited, reward=made_bids, resume=True))


@pytest.mark.parametrize("line", ['features = "own_ideas:counted"', 'reward = "x.py:f"', 'partner = ["mine:agent"]'])
def test_a_file_that_names_such_code_is_refused(tmp_path, line):
    (tmp_path / "config.toml").write_text(line)
    with pytest.raises(ValueError, match=f"a file never causes an import.*--{line.split()[0]}"):
        read_config(tmp_path / "config.toml")


def test_new_features_and_a_later_encoding_start_out_unheard(tiny):
    first = train(tiny("first"))
    later = learner_for(tiny(init=str(first), features=counted, encoding="match-v2"))
    views = views_along(oh.make_rules(hand_sizes=[4]))
    expected = oh.load_agent(first).predict(views).probabilities
    assert np.allclose(later.agent(views.rules).predict(views).probabilities, expected, atol=1e-5)


def test_any_network_gets_the_parts_that_it_names_and_its_critic_the_true_hands(tiny):
    config = tiny(network=Reader, width=None, depth=None, rule=["hand_sizes=3,3"], decisions=1000)
    inputs = play(learner_for(config), 16).inputs
    hands = inputs.parts["hands"].view(-1, 4, 52)
    assert torch.equal(hands[:, 0], inputs.observations[:, :52])
    assert (hands[:, 1:].sum(dim=1) <= inputs.observations[:, 52:104]).all() and hands[:, 1:].any()
    assert inputs.parts["profiles"].any()

    run, views = train(config), views_along(oh.make_rules(hand_sizes=[3, 3]))
    network = load_network(run, network=Reader)
    assert network.module.tells.any()
    assert network(*network.inputs(views))[1] is None
    assert_same_probabilities(network, oh.load_agent(run, network=Reader), views)


@pytest.mark.parametrize(
    ("parts", "game", "cause"),
    [
        ({"reads": ("hands",)}, "oh_hell", "a policy never sees the true hands"),
        ({"reads": ("tell",)}, "oh_hell", "Did you mean 'tells'"),
        ({"reads": "cards"}, "oh_hell", "reads must be a list"),
        ({"reads": ("tells",)}, "sevens", "this game and encoding have only cards, advice, hands"),
        ({"critic_reads": ("hands",)}, "oh_hell", "needs a method critic"),
    ],
)
def test_parts_that_cannot_be_given_are_refused(tiny, parts, game, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        train(tiny(network=type("Asking", (Small,), parts), width=None, depth=None, game=game))


def test_a_network_keeps_its_own_setting_named_sizes():
    class Layered(Small):
        def __init__(self, layout, sizes=(8, 8)):
            super().__init__(layout)
            self.layers = sizes

    assert built(Layered, oh.Batch("oh_hell", 1).layout, {"cards": 3}).layers == (8, 8)


def assert_same_probabilities(network, agent, views):
    with torch.no_grad():
        logits, values = network(*network.inputs(views))
    expected, (rows, actions) = agent.predict(views), np.nonzero(views.legal_actions)
    chances = logits.softmax(dim=1).numpy()[rows, views[rows].from_absolute(actions, network.encoding)]
    assert abs(chances - expected.probabilities[rows, actions]).max() < 1e-4
    assert expected.values is None or np.allclose(values, expected.values, atol=1e-2)


@pytest.mark.parametrize(
    "options",
    [{}, {"game": "pocha"}, {"game": "sevens", "teams": 2}, {"game": "wizard"}, {"num_players": 9}],
    ids=str,
)
def test_a_shipped_network_as_a_module_has_the_agents_probabilities(options):
    rules = oh.make_rules(**options)
    assert_same_probabilities(load_network("neural", rules), oh.load_agent("neural", rules), views_along(rules))


def test_a_stored_run_with_features_loads_and_can_be_fine_tuned_and_saved(tmp_path):
    run, views = ROOT / "tests" / "samples" / "weights-v4", views_along("oh_hell_short")
    with pytest.raises(ValueError, match="reversed_count now gives other numbers"):
        load_network(run, features=reversed_count)
    with pytest.raises(ValueError, match=r"call load_network.*features='own_ideas:counted'"):
        load_network(run)
    network = load_network(run, features=counted)
    assert_same_probabilities(network, oh.load_agent(run, features=counted), views)

    network(*network.inputs(views))[0].log_softmax(dim=1)[0, 59].backward()
    torch.optim.SGD(network.parameters(), 0.5, maximize=True).step()
    network.save(tmp_path / "tuned")
    tuned = oh.load_agent(tmp_path / "tuned", features=counted)
    assert_same_probabilities(network, tuned, views)
    assert views.rules.moves[tuned.choose(views[0])] == "bid 7"


@pytest.mark.parametrize(("own", "number"), [(None, np.nan), (None, np.inf), (Small, np.nan)])
def test_weights_that_could_not_be_played_never_replace_a_file(tiny, own, number):
    path = train(tiny(network=own, width=None, depth=None, decisions=1)) / "weights.safetensors"
    network, before = load_network(path, network=own), path.read_bytes()
    next(network.parameters()).data[0] = number
    with pytest.raises(ValueError, match=r"is not written: the network's .*weight holds numbers that are not finite"):
        network.save(path, overwrite=True)
    assert path.read_bytes() == before


def test_a_network_that_has_lost_its_shape_is_not_saved(tmp_path):
    network = load_network("neural")
    network.module.value = torch.nn.Linear(3, 1)
    with pytest.raises(ValueError, match="is not written: its tensors do not fit"):
        network.save(tmp_path / "cut")


def test_a_network_in_bfloat16_is_saved_exactly(tmp_path):
    network = load_network("neural").bfloat16()
    network.save(tmp_path / "small")
    saved = load_network(tmp_path / "small").state_dict()
    assert all(torch.equal(saved[name], each.float()) for name, each in network.state_dict().items())


class Seats:
    def __init__(self):
        self.seen = set()

    def choose(self, view):
        self.seen.add((view.id >> 4, view.seat))
        return view.legal_actions[0]


def test_the_learner_partners_itself_or_agents_of_a_pool_which_may_be_objects(tiny):
    rival, partner, rule = Seats(), Seats(), ["teams=0,0,1,1", "hand_sizes=3"]
    alone = play(learner_for(tiny(rule=rule, opponents=[rival])), 40)
    assert len(rival.seen) == 80
    rival.seen.clear()
    paired = play(learner_for(tiny(rule=rule, opponents=[rival], partner={partner: 1, "self": 0})), 40)
    assert len(partner.seen) == 40
    assert all((match, seat ^ 2) in rival.seen for match, seat in partner.seen)
    assert 1.6 < len(alone.actions) / len(paired.actions) < 2.4

    settings = {"rule": rule, "partner": [partner, "past"], "reward": "win"}
    train(tiny(**settings, decisions=100))
    with pytest.raises(ValueError, match="a file never causes an import"):
        train(tiny(resume=True))
    train(tiny(**settings, resume=True, decisions=200))
    with pytest.raises(ValueError, match="a partner needs teams"):
        TrainConfig(partner="neural")


@dataclass
class Unhashable(oh.Agent):
    moves: int = field(default=0, compare=False)

    def choose(self, view):
        self.moves += 1
        return view.legal_actions[0]


def test_opponents_that_are_equal_dataclasses_each_get_their_seats(tiny):
    rivals = [Unhashable(), Unhashable()]
    train(tiny(opponents=rivals, rule="hand_sizes=3", decisions=1))
    assert min(each.moves for each in rivals) > 30


def test_a_run_of_a_released_table_says_why_it_cannot_play_in_teams(tiny):
    with pytest.raises(ValueError, match=r"relative encoding does not show teams\. To adapt it, train with --init"):
        oh.load_agent(train(tiny(decisions=1)), oh.make_rules(teams=2))
