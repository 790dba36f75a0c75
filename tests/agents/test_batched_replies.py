"""`on_illegal="replace"` covers an agent that answers a whole batch at once, as it does one that answers each view."""

import pytest

import ohhell_env as oh
from ohhell_baselines import evaluate

SHORT = oh.make_rules(hand_sizes=[3, 2])


def reply_to(view):
    return "Hm." if "S" in view.hand[-1] else f"Move: {view.legal_moves[-1]}"


class Reader:
    def act(self, views):
        return [views.rules.moves.index(view.read_move(reply_to(view))) for view in views]


class Namer:
    def act(self, views):
        return [None if reply_to(view) == "Hm." else view.legal_moves[-1] for view in views]


@pytest.mark.parametrize("agent", [Reader, Namer])
def test_only_the_answers_that_fail_are_replaced(agent):
    expected = evaluate(lambda view: view.read_move(reply_to(view)), "greedy", SHORT, matches=6, on_illegal="replace")
    result = evaluate(agent, "greedy", SHORT, matches=6, on_illegal="replace")
    assert (result.margin, result.illegal_moves) == (expected.margin, expected.illegal_moves)
    assert 0 < result.illegal_moves < 6 * 4 * 5
    with pytest.raises(oh.IllegalMoveError, match=agent.__name__):
        evaluate(agent, "greedy", SHORT, matches=6)


def test_an_unreadable_reply_counts_even_if_a_second_try_would_be_read():
    replies = iter(["Hm."])

    class Stumbler:
        def act(self, views):
            return [view.read_move(next(replies, view.legal_moves[-1])) for view in views]

    assert evaluate(Stumbler, "greedy", SHORT, matches=6, on_illegal="replace").illegal_moves == 1


def test_an_agent_that_is_an_openspiel_policy_is_told_to_forget():
    from ohhell_env.openspiel import AgentPolicy, load_game

    class Hoarder:
        def __init__(self):
            self.asked, self.remembered = 0, set()

        def choose(self, view):
            self.asked += 1
            self.remembered.add(view.id)
            return view.legal_moves[0]

        def forget(self, ids):
            self.remembered -= set(ids.tolist())

    agent, game = Hoarder(), load_game(SHORT)
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.chance_outcomes()[0][0])
    AgentPolicy(game, agent).action_probabilities(state)
    assert (agent.asked, agent.remembered) == (1, set())
