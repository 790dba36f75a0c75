"""The same expectation as the plain margin, with less luck. benchmarks/beliefs.py has the long checks."""

import json
import warnings

import numpy as np
import pytest

import ohhell_env as oh
from beliefs import Unsure, every_game, exact_margin
from ohhell_baselines import GreedyAgent, compare, evaluate
from ohhell_baselines.arena.statistics import Ratio
from ohhell_baselines.beliefs import adjusting
from setups import Setup

TWO = {"num_players": 2, "num_suits": 2, "ranks_per_suit": 4, "hand_sizes": [2]}
THREE = {"num_players": 3, "num_suits": 2, "ranks_per_suit": 3, "hand_sizes": [2]}
PAIRS = {"teams": 2, "num_suits": 2, "ranks_per_suit": 4, "hand_sizes": [2]}
WIZARD = THREE | {"num_suits": 2, "ranks_per_suit": 2, "num_wizards": 2, "num_jesters": 1}
SHORT = {"hand_sizes": [3, 2]}


@pytest.fixture(autouse=True)
def _short_chains(monkeypatch):
    """Their length cannot cause bias."""
    monkeypatch.setattr(adjusting, "COMPILED_SAMPLES", 8)
    monkeypatch.setattr(adjusting, "ASKED_SAMPLES", 4)


def reach(interval):
    return (interval[1] - interval[0]) / 2


@pytest.mark.parametrize(
    ("setup", "agent", "against", "partner"),
    [
        (Setup("oh_hell", TWO), "heuristic", "greedy", None),
        (Setup("oh_hell", TWO), "greedy", Unsure, None),
        (Setup("oh_hell", THREE | {"bidding": "secret"}), "heuristic", "greedy", None),
        (Setup("oh_hell", THREE | {"bidding": "hidden"}), "heuristic", "random", None),
        (Setup("oh_hell", THREE | {"hand_sizes": [1], "forehead": True}), "greedy", "heuristic", None),
        (Setup("wizard", WIZARD), "greedy", "heuristic", None),
        (Setup("oh_hell", PAIRS), "heuristic", "greedy", None),
        (Setup("oh_hell", PAIRS), "heuristic", "greedy", "greedy"),
        (Setup("oh_hell", PAIRS), "heuristic", "greedy", "random"),
    ],
    ids=lambda each: getattr(each, "__name__", str(each)),
)
def test_in_a_small_game_it_is_the_exact_margin(setup, agent, against, partner):
    rules, margins = setup.rules, []
    games, seats = every_game(rules), range(rules.num_players)
    for seat in seats:
        partners = oh.Game(rules).view(seat).partners
        table = [agent if other == seat else partner or agent if other in partners else against for other in seats]
        margins.append(exact_margin(games, [oh.load_agent(each, rules) for each in table], seat))
    result = evaluate(agent, against, rules, partner=partner, matches=2500, seed=1, adjust=True)
    assert abs(result.adjusted_margin - np.mean(margins)) < 1.7 * reach(result.adjusted_margin_interval) < 0.5
    assert sum(result.adjusted_by_kind.values()) == pytest.approx(result.adjusted_margin)


@pytest.mark.parametrize(
    ("setup", "kinds"),
    [
        (Setup("oh_hell", {}), ["bid", "lead", "follow"]),
        (Setup("wizard", {}), ["trump", "bid", "lead", "follow"]),
        (Setup("cinquillo", {}), ["play"]),
        (Setup("cinquillo", {"num_players": 2}), ["play"]),
    ],
    ids=str,
)
def test_at_full_size_it_agrees_with_a_long_plain_evaluation(setup, kinds):
    rules = setup.but(episode="round").rules
    result = evaluate("random", "heuristic", rules, matches=200, seed=1, adjust=True)
    plain = evaluate("random", "heuristic", rules, matches=4000, seed=2)
    error = np.hypot(reach(result.adjusted_margin_interval), reach(plain.margin_interval))
    assert abs(result.adjusted_margin - plain.margin) < 1.7 * error < abs(plain.margin)
    assert list(result.adjusted_by_kind) == list(result.adjusted_by_kind_interval) == kinds


def test_it_has_less_luck(monkeypatch):
    monkeypatch.setattr(adjusting, "COMPILED_SAMPLES", 32)
    result = evaluate("greedy", "heuristic", hand_sizes=[1, 2, 3, 4], matches=200, seed=1, adjust=True)
    assert reach(result.adjusted_margin_interval) < 0.7 * reach(result.margin_interval)


@pytest.mark.parametrize("matches", [3, 10])
def test_its_interval_covers_with_few_matches_of_an_agent_that_seldom_slips(matches, monkeypatch):
    monkeypatch.setattr(adjusting, "COMPILED_SAMPLES", 32)
    result, covered = evaluate("variation:random_cards=0.01", matches=150, seed=1, adjust=True), 0
    for values in np.random.default_rng(0).choice(result.by_seed["adjusted_margin"], (2000, matches)):
        (ratio := Ratio()).add(values, np.ones(matches))
        low, high = ratio.estimate((-20, 20), is_skewed=True).interval
        covered += low <= result.adjusted_margin <= high
    assert covered >= 0.93 * 2000


def test_it_says_which_kind_of_decision_loses_the_points():
    result = evaluate("variation:overbids=1", "heuristic", hand_sizes=[4], matches=50, adjust=True)
    assert result.adjusted_by_kind == {"bid": pytest.approx(result.adjusted_margin), "lead": 0, "follow": 0}
    assert result.adjusted_by_kind_interval["bid"][1] < -1


def test_among_its_own_copies_it_is_exactly_0():
    result = evaluate("heuristic", "heuristic", matches=12, adjust=True, **SHORT)
    assert (result.adjusted_margin, result.adjusted_margin_interval) == (0, (0, 0))


def test_it_changes_no_other_figure_and_asks_the_agent_nothing_more_even_on_a_resume(tmp_path):
    class Counting(GreedyAgent):
        name = "counting"

        def choose(self, view):
            asked.append(view)
            return super().choose(view)

    asked, settings = [], {"matches": 3, **SHORT}
    plain = evaluate(Counting(), record=tmp_path / "m.jsonl", resume=True, **settings)
    resumed = evaluate(Counting(), record=tmp_path / "m.jsonl", resume=True, adjust=True, **settings)
    assert len(asked) == plain.decisions == resumed.reused
    assert resumed == evaluate(Counting(), adjust=True, **settings)
    assert len(asked) == 2 * plain.decisions
    differ = {name for name, value in resumed.to_dict().items() if value != plain.to_dict()[name]}
    assert differ == {
        "reused",
        *(f"adjusted_{name}{end}" for name in ("margin", "by_kind") for end in ("", "_interval")),
    }


@pytest.mark.parametrize("agent", ["greedy", lambda view: view.legal_actions[0]], ids=["ours", "a user's"])
@pytest.mark.parametrize("matches", [8, 70])
def test_threads_change_nothing(agent, matches, monkeypatch):
    monkeypatch.setattr("ohhell_baselines.beliefs.model.DEALS_AT_ONCE", 64)
    with warnings.catch_warnings(action="error"):  # they have an effect, whoever the agent is
        one, many = (evaluate(agent, matches=matches, num_threads=each, adjust=True, **SHORT) for each in (1, 3))
    assert one == many


def reads_the_scores(view):
    return view.legal_actions[-1 if view.scores[view.seat] < max(view.scores) else 0]


def reads_earlier_rounds(view):
    return view.legal_actions[-1 if view.earlier_rounds else 0]


@pytest.mark.parametrize(
    ("against", "options", "reason"),
    [
        ("search", {}, "draws deals at random"),
        ("ohhell_baselines:Responder", {}, "draws deals at random"),
        ("variation:random_cards=0.1", {}, "gave two answers"),
        (oh.LanguageAgent(str.upper), {}, "too costly"),
        ({"greedy": 1, "heuristic": 1}, {}, "mixed"),
        (["greedy", "greedy", "heuristic"], {}, "mixed"),
        ("heuristic", {"hook_leader_only": True}, "under hook_leader_only"),
        ("heuristic", {"target_score": 50}, "under target_score"),
        ("champion", {}, "reads the scores or the earlier rounds"),
        (reads_the_scores, {}, "reads the scores or the earlier rounds"),
        (reads_earlier_rounds, {}, "reads the scores or the earlier rounds"),
    ],
)
def test_where_it_could_be_biased_it_refuses_before_any_game(against, options, reason, tmp_path):
    def agent(view):
        raise AssertionError

    with pytest.raises(ValueError, match=f"cannot be adjusted without bias: .*{reason}"):
        evaluate(agent, against, record=tmp_path / "m.jsonl", resume=True, adjust=True, **options)
    with pytest.raises(ValueError, match=reason):
        compare(agent, "greedy", against, adjust=True, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("against", "options"),
    [(["greedy"] * 3, {}), ({"greedy": 1}, {}), ("neural", {}), (reads_the_scores, {"episode": "round"})],
)
def test_one_known_opponent_may_be_named_in_any_way(against, options):
    assert evaluate("heuristic", against, matches=2, adjust=True, **SHORT, **options).adjusted_margin_interval


def test_an_opponent_that_hid_its_memory_is_caught_by_its_own_moves():
    class Forgetful(oh.Agent):
        met = set()  # noqa: RUF012

        def choose(self, view):
            is_new = view.id not in self.met
            self.met.add(view.id)
            return view.legal_actions[0 if is_new else -1]

    with pytest.raises(ValueError, match="does not make when it is asked again"):
        evaluate("greedy", Forgetful, matches=2, adjust=True, **SHORT)


def test_compare_pairs_the_adjusted_margins():
    result = compare("greedy", "random", matches=40, adjust=True, **SHORT)
    gaps = result.a.by_seed["adjusted_margin"] - result.b.by_seed["adjusted_margin"]
    assert result.adjusted_difference == pytest.approx(result.a.adjusted_margin - result.b.adjusted_margin)
    assert reach(result.adjusted_difference_interval) == pytest.approx(
        2.023 * 49 / 45 * gaps.std(ddof=1) / 40**0.5, rel=1e-3
    )
    assert json.dumps(result.to_dict()["adjusted_difference_interval"])
    groups = compare(["greedy", "heuristic"], "random", matches=40, adjust=True, **SHORT)
    assert groups.adjusted_difference == pytest.approx(result.a.adjusted_margin / 2 - result.b.adjusted_margin)
    assert compare("greedy", "greedy", matches=4, adjust=True, **SHORT).adjusted_difference_interval == (0, 0)
    assert compare("greedy", "random", matches=2, **SHORT).adjusted_difference is None
