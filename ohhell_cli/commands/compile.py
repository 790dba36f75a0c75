"""`ohhell compile`: uses every part of a game once, since that is what compiles it."""

import contextlib
import importlib.util
import io
import tempfile
import warnings
from functools import partial

import ohhell_env as oh
from ohhell_baselines import evaluate
from ohhell_cli.terminal.flags import GameFlag, RuleFlags
from ohhell_cli.terminal.reports import progress_bar
from ohhell_env.core.family import family_of
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.kernels.cache import cache_folder

_AGENTS = ("random", "greedy", "heuristic", "search:samples=2", "neural", "champion")


def compile(game: GameFlag = "oh_hell", rule: RuleFlags = ()) -> None:
    """Compile a game, its agents and the trainer now, so that later runs start at once.

    This is for a container image or a cluster. It covers the game's whole family, under any house rules. Only teams,
    and eight seats or more, have some code of their own, so give those with --rule.
    """
    folder = cache_folder()
    given = rules_from_flags(game, rule)  # its other house rules share their code, and some agent may refuse them
    rules = oh.make_rules(given.preset, num_players=given.num_players, teams=given.teams)
    encodings = dict.fromkeys(encoding.name for encoding, _ in family_of(rules).encodings.values())
    parts = [partial(_use_encoding, rules, encoding) for encoding in encodings]
    parts += [partial(_use_agent, rules, agent) for agent in _AGENTS]
    if not rules.teams:  # it has other networks at other tables
        parts += [partial(_use_agent, rules.replace(num_players=seats), "champion") for seats in (3, 4)]
    parts += [partial(_use_game, rules), *[partial(_use_trainer, rules)] * bool(importlib.util.find_spec("torch"))]
    with progress_bar("Compiling", len(parts)) as advance, warnings.catch_warnings(action="ignore"):
        for use in parts:
            use()
            advance(1)
    print(f"The {rules.family} family is compiled, in {folder}")


def _played(rules: oh.Rules) -> oh.Game:
    """A game in its second round."""
    game = oh.Game(rules, seed=0)
    while not game.round:
        game.step(game.legal_actions()[0])
    return game


def _use_game(rules: oh.Rules) -> None:
    game = _played(rules)
    view = game.resample(0, seed=0).view(0)
    view.describe(), view.information_key(), str(game), game.rules.win_shares(game.scores)
    oh.Game(rules, deals=game.deals)
    oh.Batch.from_views([view], seed=0).information_keys()


def _use_encoding(rules: oh.Rules, encoding: str) -> None:
    batch, env = oh.Batch(rules, 1, seed=0, encoding=encoding), oh.SeatEnv(rules, opponents="random", encoding=encoding)
    batch.step(batch.reset().action_mask.argmax(axis=1))
    envs = oh.SeatVectorEnv(rules, opponents="random", encoding=encoding)
    (seen, _), (all_seen, _) = env.reset(seed=0), envs.reset(seed=0)
    while not env.game.round:
        seen = env.step(seen["action_mask"].argmax())[0]
        all_seen = envs.step(all_seen["action_mask"].argmax(axis=1))[0]
    oh.records_to_arrays([env.game], encoding=encoding)


def _use_agent(rules: oh.Rules, name: str) -> None:
    game, agent = _played(rules), oh.load_agent(name, rules, seed=0)
    view = game.view(game.current_player or 0)
    agent.opinion(view), agent.predict(oh.Views.of([view])), game.play_out(agent, seed=0)
    evaluate(agent, "random", rules, matches=2)


def _use_trainer(rules: oh.Rules) -> None:
    from ohhell_training import TrainConfig, train

    table = (f"num_players={rules.num_players}", f"teams={rules.to_dict()['teams']}")
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()):
        train(TrainConfig(game=rules.preset, rule=table, out=folder, decisions=1, num_rounds=16, eval_matches=2))
