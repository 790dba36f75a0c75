"""`ohhell play`: a match in the terminal. All that is printed comes from the player's own view."""

import io
import sys
from typing import Annotated

from ohhell_baselines.neural.choices import neural_can_play
from ohhell_cli.terminal.arguments import Flag
from ohhell_cli.terminal.flags import GameFlag, RuleFlags
from ohhell_env import Agent, Game, IllegalMoveError, View, load_agent
from ohhell_env.agents.asking import asking_of
from ohhell_env.api.replay import end_of_round
from ohhell_env.core.cards import squeezed
from ohhell_env.core.descriptions import rules_in_words
from ohhell_env.core.replies import move_spellings
from ohhell_env.core.rules import checked_seat
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.plumbing.checks import seed_or_fresh, shown
from ohhell_env.plumbing.printing import columns
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_env.plumbing.seeds import agent_seed

_HELP = "Type a card, a bid, `hint`, `rules`, `help` or `quit`. When there is only one move, Enter makes it."
_HINTS_SHOWN = 5


class _LeftError(Exception):
    """Not an EOFError, which an agent might raise."""


def play(
    game: GameFlag = "oh_hell",
    rule: RuleFlags = (),
    opponents: Annotated[tuple[str, ...] | None, Flag("AGENT")] = None,
    partner: Annotated[str | None, Flag("AGENT")] = None,
    hint: Annotated[str | None, Flag("AGENT")] = None,
    seat: int = 0,
    seed: int | None = None,
) -> None:
    """Play a match in the terminal.

    Args:
        opponents: One agent for all the other seats, or one for each, from the lowest seat. The default is neural,
            or search if neural cannot play these rules.
        partner: In teams, the agent for your partners. --opponents then names only the seats of the other teams.
        hint: The agent that advises you when you type `hint`. It has the same default as the opponents.
        seat: Your seat, counting from 0.
        seed: Fixes the deals and the opponents' choices.
    """
    rules = rules_from_flags(game, rule)
    usual = "neural" if neural_can_play(rules) else "search"
    opponents = (usual,) if opponents is None else opponents
    if partner is not None and not rules.teams:
        raise BadValueError("a partner needs teams, such as --rule teams=2")
    partners = Game(rules).view(checked_seat(rules, seat)).partners
    others = [other for other in range(rules.num_players) if other != seat and not (partner and other in partners)]
    if len(opponents) not in (1, len(others)):
        raise BadValueError(
            f"--opponents takes one agent, or one for each of {len(others)} seats, not {len(opponents)}"
        )
    names = dict(zip(others, opponents * (len(others) // len(opponents)), strict=True))
    names |= dict.fromkeys(partners, partner) if partner else {}
    seed = seed_or_fresh(seed)
    agents = {other: load_agent(name, rules, agent_seed(seed, other)) for other, name in names.items()}
    adviser = load_agent(hint or usual, rules, agent_seed(seed, seat))
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # a stray byte is one more typing mistake

    seated = {other: f"{name} (seat {other})" for other, name in names.items()}
    team = f" with {', '.join(seated.pop(other) for other in partners)}," if partners else ""
    print(f"You are seat {seat},{team} against {', '.join(seated.values())}.")
    print(_HELP)
    match = Game(rules, seed=seed)
    try:
        _play_match(match, seat, agents, adviser)
    except _LeftError:
        print(f"\nYou left in round {match.round + 1}. Scores by seat: {', '.join(map(str, match.scores))}.")
    for other, agent in [*agents.items(), (seat, adviser)]:
        asking_of(agent).forget(match.view(other))


def _play_match(game: Game, seat: int, agents: dict[int, Agent], adviser: Agent) -> None:
    while (mover := game.current_player) is not None:
        round_before = game.round
        if mover == seat:
            print(f"\n{game.view(seat)}")
            _take_turn(game, seat, adviser)
        else:
            game.step(asking_of(agents[mover]).legal_move(game.view(mover)))
        if game.is_over or game.round > round_before:
            print(f"\n{end_of_round(game, -1).view(seat)}")
            print(f"Points by seat: {', '.join(f'{points:+}' for points in game.sheet[-1].points)}")
    winners = " and ".join("you" if winner == seat else f"seat {winner}" for winner in game.winners)
    print(f"\nWon by {winners}, with {max(game.scores)}.")


def _take_turn(game: Game, seat: int, adviser: Agent) -> None:
    """Asks until a move is made. Leaving, by `quit` or by the end of the input, is a _LeftError."""
    view = game.view(seat)
    legal = f"Legal moves: {', '.join(view.legal_moves)}"
    while True:
        try:
            typed = input("Your move: ").lstrip("\ufeff").strip()
        except EOFError:
            raise _LeftError from None
        if not typed and len(view.legal_moves) == 1:
            typed = view.legal_moves[0]
        match typed.casefold():
            case "quit":
                raise _LeftError
            case "" | "help" | "?":
                print(f"{_HELP}\n{legal}")
            case "rules":
                print("\n".join(rules_in_words(game.rules)))
            case "hint":
                print(_advice(adviser, view))
            case _ if actions := move_spellings(game.rules).get(squeezed(typed)):
                try:
                    return game.step(min(actions.intersection(view.legal_actions) or actions))
                except IllegalMoveError as error:
                    print(str(error).replace(f"seat {seat} cannot", "You cannot", 1))
            case _:
                print(f"{shown(typed)} is not a move of this game. {legal}")


def _advice(adviser: Agent, view: View) -> str:
    opinion, moves = asking_of(adviser).opinion(view), view.rules.moves
    style = ".0%" if opinion.measure == "probability" else "+.1f"
    best = sorted(opinion.numbers.items(), key=lambda pair: -pair[1])[:_HINTS_SHOWN]
    table = [["", "Move", opinion.measure.capitalize()], *(["", moves[each], f"{n:{style}}"] for each, n in best)]
    return "\n".join([f"Hint: {moves[opinion.action]}", *columns(table)])
