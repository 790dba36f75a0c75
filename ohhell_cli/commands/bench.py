"""`ohhell bench`"""

import contextlib
import functools
import os
import platform
import sys
import warnings
from collections.abc import Callable, Mapping
from json import dumps
from pathlib import Path
from typing import Any

import ohhell_env as oh
from ohhell_baselines.arena.entrants import about_table
from ohhell_baselines.scripted.policy import network_of
from ohhell_cli.bench import ours, peers, single
from ohhell_cli.bench.timing import Loop, Spread, rates_in_turns
from ohhell_cli.terminal.flags import GameFlag, OverwriteFlag, RuleFlags
from ohhell_cli.terminal.outputs import write_output
from ohhell_cli.terminal.reports import game_name, network_lines, print_table, progress_bar, with_interval
from ohhell_env.core.family import family_of
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.plumbing.checks import MissingExtraError, import_extra, number, whole_number
from ohhell_env.plumbing.files import check_outputs
from ohhell_env.plumbing.refusals import BadValueError

_PEERS: dict[str, Callable[[], Loop]] = {
    "open_spiel_core": peers.open_spiel_core,
    "open_spiel_movers_loop": peers.open_spiel_movers_loop,
    "open_spiel_environment": peers.open_spiel_environment,
    "open_spiel_rollouts": peers.open_spiel_rollouts,
    "texas_holdem": peers.texas_holdem,
}
_RATIOS = [
    ("batch_relative", "open_spiel_core"),
    ("batch_relative_default", "open_spiel_core"),
    ("batch_absolute", "open_spiel_core"),
    ("batch_absolute", "fill"),
    ("batch_features", "batch_relative_default"),
    ("pettingzoo", "open_spiel_movers_loop"),
    ("pettingzoo", "open_spiel_core"),
    ("pettingzoo", "open_spiel_environment"),
    ("pettingzoo", "texas_holdem"),
    ("playouts", "open_spiel_rollouts"),
    *((name, f"open_spiel_{name}") for name in ("clone", "step", "resample", "key", "play_out")),
    ("trainer_like_sb3", "maskable_ppo"),
    ("arena_two_threads", "arena"),
    ("playouts_two_threads", "playouts"),
    ("batch_larger_two_threads", "batch_larger"),
    ("pettingzoo_longer", "pettingzoo"),
    ("batch_longer", "batch_absolute"),
    ("batch_larger", "batch_absolute"),
    ("fill_larger", "fill"),
    *((f"{preset}_{name}", f"batch_{name}") for name in ("absolute", "relative") for preset in oh.PRESETS),
]


def bench(
    game: GameFlag = "oh_hell",
    rule: RuleFlags = (),
    full: bool = False,
    trainers: bool = False,
    training_minutes: float | None = None,
    repeats: int = 5,
    seconds: float = 0.2,
    json: bool = False,
    chart: Path | None = None,
    overwrite: OverwriteFlag = False,
) -> None:
    """Measure how fast the environments run on this machine.

    Plain oh_hell is played with ten cards a hand. If the peers extra is installed, OpenSpiel and
    PettingZoo's Texas hold'em are timed beside it.

    Args:
        full: Also measure networks, functions in Python, two threads, larger sizes, every preset, and start-up.
        trainers: Also measure our trainer, which needs the train extra, beside MaskablePPO from the sb3 extra.
        training_minutes: With --trainers, how long MaskablePPO trains for the time to strength. By default 5.
        repeats: How often each loop is timed.
        seconds: Each timing lasts at least this many seconds.
        json: Print JSON in place of the tables.
        chart: A PNG file to draw the rates in. Needs the plot extra.
    """
    rules, repeats = rules_from_flags(game, rule), whole_number("repeats", repeats, 1, 1000)
    if not 0 <= seconds <= 600:
        raise BadValueError(f"seconds must be from 0 to 600, not {seconds}")
    if training_minutes is not None and not trainers:
        raise BadValueError("--training-minutes is for --trainers")
    minutes = number("--training-minutes", 5 if training_minutes is None else training_minutes, 0, 600)
    if chart:
        import_extra("matplotlib", "plot")
    check_outputs(chart, overwrite=overwrite)
    is_standard = rules == oh.make_rules("oh_hell")
    rules = rules.replace(hand_sizes=[10] * 10) if is_standard else rules
    loops = _main_loops(rules) | (single.ours() | _peer_loops() if is_standard else {})
    if full:
        loops |= _further_loops(rules, loops, is_standard=is_standard)
    if trainers:
        loops |= _trainer_loops(rules, is_standard=is_standard)
    with progress_bar("Timing", repeats * len(loops)) as advance:
        rates = rates_in_turns(loops, repeats, seconds, advance)
    report = _report(rules, loops, rates) | ({"start_up_seconds": ours.start_up_seconds(rules)} if full else {})
    if "maskable_ppo" in loops and minutes:
        from ohhell_training.strength import time_to_strength

        with contextlib.redirect_stdout(sys.stderr):
            report["time_to_strength"] = time_to_strength(oh.make_rules("oh_hell"), 60 * minutes)
    if json:
        print(dumps(report))
    else:
        _print_report(rules, report)
    if chart:
        from ohhell_cli.bench.chart import chart_of

        shown = ["batch_absolute", "batch_relative", "pettingzoo", "playouts"]
        write_output(chart, chart_of(report, shown, list(_PEERS)), overwrite=overwrite)


def _main_loops(rules: oh.Rules) -> dict[str, Loop]:
    absolute = ours.batch(rules, "absolute")
    return {
        "batch_absolute": absolute,
        "fill": ours.fill(absolute.features or 0),
        "batch_relative": ours.batch(rules, "relative"),
        "batch_relative_default": ours.batch(rules, "relative", copy=True),
        "pettingzoo": ours.aec_loop("PettingZoo loop", oh.env(rules), 10),
        "playouts": ours.playouts(rules),
        "vector_env": ours.vector_env(rules),
        "single_env": ours.single_env(rules),
        "arena": ours.arena(rules),
    }


def _those_installed(peers: Mapping[str, Callable[[], Loop]]) -> dict[str, Loop]:
    loops = {}
    for name, make in peers.items():
        try:
            loops[name] = make()
        except MissingExtraError as error:
            warnings.warn(f"a peer is left out: {error}", stacklevel=1)
    return loops


def _peer_loops() -> dict[str, Loop]:
    loops = _those_installed(_PEERS)
    return loops | (single.theirs() if "open_spiel_core" in loops else {})


def _trainer_loops(rules: oh.Rules, *, is_standard: bool) -> dict[str, Loop]:
    import_extra("torch", "train")
    from ohhell_training.benchmark import maskable_ppo_iteration, our_iteration

    loops = {"trainer": Loop("Our trainer, default settings", our_iteration(rules, is_default=True))}
    if is_standard:
        loops["trainer_like_sb3"] = Loop(
            "Our trainer, set as MaskablePPO", our_iteration(rules, is_default=False), "rounds"
        )
        label = "Stable-Baselines3's MaskablePPO"
        loops |= _those_installed({"maskable_ppo": lambda: Loop(label, maskable_ppo_iteration(rules), "rounds")})
    return loops


def _further_loops(rules: oh.Rules, main: dict[str, Loop], *, is_standard: bool) -> dict[str, Loop]:
    def noted(loop: Loop, note: str) -> Loop:
        return loop._replace(label=f"{loop.label}, {note}")

    larger = 10 * ours.NUM_GAMES
    larger_batch = functools.partial(ours.batch, rules, "absolute", larger, steps=88)
    loops = {
        "arena_two_threads": noted(ours.arena(rules, 2), "2 threads"),
        "playouts_two_threads": noted(ours.playouts(rules, 2), "2 threads"),
        "batch_larger": noted(larger_batch(), "10 x games"),
        "batch_larger_two_threads": noted(larger_batch(num_threads=2), "10 x games, 2 threads"),
        "vector_env_neural": ours.vector_env(rules, "neural", steps=11),
        "vector_env_champion": ours.vector_env(rules, "champion", steps=33),
        "batch_features": noted(ours.batch(rules, "relative", copy=True, features=ours.scores), "a feature"),
        "arena_python": ours.python_agent(rules),
        **dict(zip(("neural_one", "neural_batch"), ours.neural_moves(rules), strict=True)),
        "fill_larger": noted(ours.fill(main["fill"].features or 0, larger), "10 x games"),
    }
    if is_standard:
        longer = rules.replace(hand_sizes=[10] * 100)
        loops["pettingzoo_longer"] = ours.aec_loop("PettingZoo loop, 10 x rounds", oh.env(longer), 1)
        loops["batch_longer"] = noted(ours.batch(longer, "absolute", steps=4400), "10 x rounds")
        for encoding in ("absolute", "relative"):
            loops |= {
                f"{name}_{encoding}": noted(ours.batch(oh.make_rules(name), encoding), name) for name in oh.PRESETS
            }
    return loops


def _rate(loop: Loop, samples: list[float]) -> dict[str, Any]:
    return {"label": loop.label, "unit": loop.unit, "features": loop.features, **Spread.of(samples)._asdict()}


def _report(rules: oh.Rules, loops: dict[str, Loop], rates: dict[str, list[float]]) -> dict[str, Any]:
    ratios = {
        f"{name} / {beside}": Spread.of([a / b for a, b in zip(rates[name], rates[beside], strict=True)])._asdict()
        for name, beside in _RATIOS
        if name in rates and beside in rates
    }
    return {
        **about_table(rules),
        "networks": {"neural": network_of(oh.load_agent("neural", rules), rules)} if "neural_one" in loops else {},
        "machine": f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}",
        "record_bytes": family_of(rules).state.itemsize,
        "rates": {name: _rate(loop, rates[name]) for name, loop in loops.items()},
        "ratios": ratios,
    }


def _print_report(rules: oh.Rules, report: dict[str, Any]) -> None:
    def spread(figure: dict[str, Any], form: str) -> list[str]:
        return [f"{figure['median']:{form}}", f"{figure['low']:{form}} to {figure['high']:{form}}"]

    rates = report["rates"]
    rows = [
        [rate["label"], *spread(rate, ",.0f"), rate["unit"], str(rate["features"] or "")] for rate in rates.values()
    ]
    print_table("Rates a second", ["", "Median", "Range", "Unit", "Features"], rows)
    rows = [
        [*(rates[name]["label"] for name in pair.split(" / ")), *spread(ratio, ".2f")]
        for pair, ratio in report["ratios"].items()
    ]
    print_table("Ratios, turn by turn", ["", "Beside", "Median", "Range"], rows)
    for name, seconds in report.get("start_up_seconds", {}).items():
        print(f"Import to first step, {name}: {seconds:.2f} s")
    if strength := report.get("time_to_strength"):
        for label, run in (("MaskablePPO", strength["maskable_ppo"]), ("Our trainer", strength["ours"])):
            margin = with_interval(run["margin"], run["margin_interval"])
            print(f"{label}, after {run['seconds']:.1f} processor seconds: {margin}")
        print(f"Those are margins against heuristic in whole matches of oh_hell, over {strength['deals']:,} deals.")
    print(*network_lines(report["networks"]), f"The game: {game_name(rules)}", sep="\n")
    print(f"A game's state is {report['record_bytes']} bytes. {report['machine']}")
