"""Which rules are alike to a network, and which it has never met."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any

from ohhell_baselines.registry import players_of
from ohhell_env import Rules
from ohhell_env.core.rules import deck_of, options_of
from ohhell_env.plumbing.refusals import BadValueError


class RefusedScoringError(BadValueError):
    """A network would play this scoring worse than at random."""


@functools.lru_cache(maxsize=1024)
def play_options(rules: Rules) -> dict[str, list[Any]]:
    """The options that change how a round is played or paid, each with the values that a network meets in rounds."""
    values = rules.to_dict()
    options = {name: [values[name]] for name, option in options_of(rules).items() if option.changes_play}
    deck = "Spanish" if deck_of(rules).is_spanish else "French"
    options["teams"] = [rules.teams and max(rules.teams) + 1]  # an encoding shows where the partners sit
    return {"deck": [deck]} | options | players_of(rules.family).options_as_met(rules)


def unfamiliar_options(rules: Rules, trained_on: Iterable[Rules], *, reads_stakes: bool) -> list[str]:
    """The options whose values no table in training had, each as `name=value`."""
    known = [play_options(each) for each in trained_on]
    reads_scoring = reads_stakes and any(each["scoring"] != known[0]["scoring"] for each in known)
    return [
        f"{name}={value}"
        for name, values in play_options(rules).items()
        for value in values
        if all(value not in each[name] for each in known) and not (name == "scoring" and reads_scoring)
    ]


def misreads_scoring(rules: Rules, trained_on: Sequence[Rules], *, reads_stakes: bool) -> bool:
    """A network that has always tried to make its bid plays worse than at random where it need not."""
    pay_of_a_miss = players_of(rules.family).pay_of_a_miss
    if pay_of_a_miss(rules) <= (max(map(pay_of_a_miss, trained_on)) if reads_stakes else -1):
        return False
    scorings = [(each.to_dict()["scoring"], play_options(each)["scoring"]) for each in (rules, *trained_on)]
    return all(written != scorings[0][0] and met != scorings[0][1] for written, met in scorings[1:])
