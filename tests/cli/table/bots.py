"""Agents that misbehave, to be named as `cli.table.bots:...`."""

import threading

from ohhell_env import Agent, Opinion

is_thinking, may_answer = threading.Event(), threading.Event()


def slow(view):
    is_thinking.set()
    may_answer.wait()
    return view.legal_actions[0]


def crashing(view):
    raise RuntimeError(f"cannot choose from {view.hand}")


def cheating(view):
    return view.hand[0]  # while the bidding is still on


class Valuing(Agent):
    def choose(self, view):
        return view.legal_actions[-1]

    def opinion(self, view):
        return Opinion(self.choose(view), "value", {each: rank - 0.5 for rank, each in enumerate(view.legal_actions)})


class Fussy(Valuing):
    def __init__(self, rules):
        if rules.preset != "oh_hell":
            raise RuntimeError("only Oh Hell")


failures = []  # `flaky` fails once for each


def flaky(view):
    if failures:
        raise RuntimeError(failures.pop())
    return view.legal_actions[0]
