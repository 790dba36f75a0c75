"""Which rules are alike to a network, and which it has never met."""

from collections.abc import Iterable
from typing import Any

from ohhell_env import Rules
from ohhell_env.core.rules import deck_of, options_of


def play_options(rules: Rules) -> dict[str, Any]:
    """The options that change how a round is played or paid."""
    options = {name: value for name, value in rules.to_dict().items() if name in options_of(rules)}
    # The encoding hides the names of suits, so to a network one is like another.
    if isinstance(options.get("trump"), list):
        options["trump"] = " and ".join(sorted({"none" if suit == "none" else "fixed" for suit in options["trump"]}))
    if options.get("double_suit"):
        options["double_suit"] = "any suit"
    deck = {"deck": "Spanish" if deck_of(rules).is_spanish else "French"}
    return deck | {name: value for name, value in options.items() if options_of(rules)[name].changes_play}


def unfamiliar_options(rules: Rules, trained_on: Iterable[Rules]) -> list[str]:
    """The options whose values no table in training had, each as `name=value`."""
    known = [play_options(each) for each in trained_on]
    return [
        f"{name}={value}" for name, value in play_options(rules).items() if all(each[name] != value for each in known)
    ]
