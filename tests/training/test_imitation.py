"""Learning from an opponent's own moves."""

import numpy as np
import pytest

import ohhell_env as oh
from nets import Slight
from ohhell_env.core.codec import Codec
from ohhell_env.core.view import states_of
from ohhell_training import train
from positions import views_of_a_match
from runs import learner_for, play, weights_of


def lessons_in(policy, batch, step, games):
    policy.read(batch, step, games)
    return policy.take_inputs().teacher_probs.numpy()


@pytest.mark.parametrize("game", ["oh_hell", "sevens", "wizard"])
@pytest.mark.parametrize("elsewhere", [0, 0.25])
def test_a_lesson_is_the_teachers_move_and_counts_fully_where_it_is_the_only_opponent(tiny, game, elsewhere):
    pool = {"opponents": ("self", "greedy", "heuristic"), "opponents_alike": 0.5, "imitation_elsewhere": elsewhere}
    learner, teacher = learner_for(tiny(game=game, imitate="greedy", **pool)), oh.load_agent("greedy", game)
    batch, policy = learner.deal(200)[0][0][0], learner.policy()
    step = batch.advance()
    games = np.flatnonzero(~step.done)
    lessons = lessons_in(policy, batch, step, games)
    is_alone = np.array([sum(type(each) is type(teacher) for each in row) == 3 for row in batch.seating().agents])
    assert 0 < is_alone.sum() < len(is_alone) / 2
    moves = batch.from_absolute(teacher.act(batch.views()))
    assert np.array_equal(lessons, (np.eye(lessons.shape[1])[moves] * np.where(is_alone, 1, elsewhere)[:, None])[games])


def test_in_teams_a_lesson_needs_a_partner_who_is_the_teacher_or_the_learner(tiny):
    pools = {"opponents": ("self", "greedy"), "partner": ("self", "greedy", "heuristic")}
    learner = learner_for(tiny(rule="teams=2", imitate="greedy", **pools))
    batch = learner.deal(200)[0][0][0]
    step, chart = batch.advance(), batch.seating()
    is_taught = lessons_in(learner.policy(), batch, step, np.arange(batch.num_games)).any(axis=1)
    for seat, agents, taught in zip(chart.seats, chart.agents, is_taught, strict=True):
        left, partner, right = (type(agents[(seat + place) % 4]).__name__ for place in (1, 2, 3))
        assert taught == (left == right == "GreedyAgent" and partner != "HeuristicAgent")


@pytest.mark.parametrize(("progress", "weight"), [(0, 1), (0.3, 0.25), (0.5, 0)])
@pytest.mark.filterwarnings("ignore:.*sits out")
def test_where_the_teacher_sits_out_heuristic_teaches_early_in_the_run(tiny, progress, weight):
    mix = ("oh_hell hand_sizes=3", "oh_hell hand_sizes=3 scoring=2 * off")
    learner = learner_for(tiny(mix=mix, opponents=("neural", "greedy"), imitate="neural", decisions=1000))
    learner.counters.decisions = 1000 * progress
    batch = next(batch for batch, _ in learner.deal(64)[0] if batch.rules.scoring == "2 * off")
    step = batch.advance()
    lessons = lessons_in(learner.policy(), batch, step, np.arange(batch.num_games))
    moves = batch.from_absolute(oh.load_agent("heuristic").act(batch.views()))
    assert lessons == pytest.approx(weight * np.eye(lessons.shape[1])[moves])


def test_a_run_comes_to_move_like_its_teacher(tiny):
    views = views_of_a_match("oh_hell", {"hand_sizes": [6] * 6})
    shares = []
    for name, settings in {"alone": {}, "taught": {"imitate": "greedy", "imitation_coef": 5}}.items():
        run = train(tiny(name, opponents=("greedy",), rule=("hand_sizes=6",), decisions=8000, **settings))
        shares.append(np.mean(oh.load_agent(run, views.rules).act(views) == oh.load_agent("greedy").act(views)))
    assert shares[1] > shares[0] + 0.15


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"imitate": "neural"}, "among the opponents, and 'neural' is not"),
        ({"imitate": "self"}, "among the opponents, and 'self' is not"),
        ({"imitation_coef": 0.5}, "needs imitate"),
        ({"imitation_elsewhere": 0.5}, "needs imitate"),
    ],
)
def test_a_teacher_that_is_never_met_is_refused(tiny, settings, message):
    with pytest.raises(ValueError, match=message):
        tiny(**settings)


@pytest.mark.parametrize("teacher", ["greedy", "runs:Watcher"])
def test_in_a_mix_each_lesson_lies_in_the_row_of_its_decision(tiny, teacher):
    def its_moves(views):
        states, moves = states_of(views), np.zeros((len(views), 1))
        rows = np.flatnonzero(states["legal"])
        moves[rows, 0] = Codec(views.rules, "relative").encode(states, rows, player.act(views[rows]))
        return moves

    player, mix = oh.load_agent(teacher), ("oh_hell num_players=3 hand_sizes=4", "oh_hell hand_sizes=3")
    pool = {"opponents": ("self", teacher), "imitate": teacher, "imitation_elsewhere": 1}
    inputs = play(learner_for(tiny(mix=mix, features=its_moves, **pool)), 32).inputs
    assert inputs.teacher_probs.argmax(dim=1).tolist() == inputs.observations[:, -1].tolist()


def test_a_network_of_the_users_own_can_have_a_teacher(tiny):
    learner = learner_for(tiny(network=Slight, width=None, depth=None, opponents="greedy", imitate="greedy"))
    assert (play(learner, 4).inputs.teacher_probs.sum(dim=1) == 1).all()


@pytest.mark.parametrize("teacher", ["variation:of=greedy,random_cards=0.5", "search:samples=2"])
def test_a_run_whose_teacher_draws_at_random_resumes_to_the_weights_of_an_unbroken_one(tiny, teacher):
    settings = {"opponents": teacher, "imitate": teacher, "anneal_lr": False, "final_ent_coef": 0.1}
    whole = train(tiny("whole", decisions=400, **settings))
    train(tiny("broken", decisions=1, **settings))
    assert weights_of(train(tiny("broken", decisions=400, resume=True, **settings))) == weights_of(whole)


def test_a_teacher_whose_probabilities_are_on_illegal_moves_is_refused(tiny):
    with pytest.raises(ValueError, match="'runs:Careless' must be spread over the legal moves"):
        train(tiny(opponents="runs:Careless", imitate="runs:Careless", decisions=1))
