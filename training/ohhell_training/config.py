"""The settings of a training run, from Python or flags. Needs no torch."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin, get_type_hints

import tyro

from ohhell_baselines.neural.belief.table import BELIEF_FAMILY
from ohhell_baselines.neural.network import CARDS_ENCODING, MAX_DEPTH, MAX_WIDTH, extends
from ohhell_baselines.neural.profiles.features import PROFILE_FAMILY
from ohhell_baselines.solving.size import check_is_small
from ohhell_env import PRESETS, Rules, make_rules
from ohhell_env.agents.importing import is_reference
from ohhell_env.core.codec import Codec
from ohhell_env.core.outcome import REWARDS
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.plumbing.checks import one_of, plain_name, shown, switch, unknown, whole_number
from ohhell_env.plumbing.limits import MAX_SEED, MAX_THREADS
from ohhell_env.plumbing.settings import parse_assignments, read_settings, setting

DEFAULT_MINUTES = 5
MAX_ROUNDS_AT_ONCE = 2**18
MAX_LIST = 256
_Repeated = tyro.conf.UseAppendAction[tuple[str, ...]]
if TYPE_CHECKING:  # from Python, these take more than flags can say
    _Network = str | type[Any]
    _Opponents = tuple[str, ...] | Mapping[str, float]
else:
    _Network, _Opponents = str, tuple[str, ...]


class _DefaultNumber(int):
    """A default, which gives way to `init` where the same number, typed, would not."""


class _DefaultText(str):
    """The same for text."""


def is_given(value: object) -> bool:
    return not isinstance(value, _DefaultNumber | _DefaultText)


@dataclass(frozen=True, kw_only=True)
class TrainConfig:
    """Trains a player with PPO. Flags go on top of a config file."""

    out: str | None = None
    """A new folder for the run. By default, the next free one under runs/."""
    resume: bool = False
    """Go on from the checkpoint in --out, and finish what is left of the budget."""
    minutes: float | None = None
    """The budget in minutes of training. With neither budget, 5; with both, the first to run out."""
    decisions: int | None = None
    """The budget in decisions trained on. Unlike minutes, it repeats exactly."""
    seed: int = 0
    """Decides the first weights, the deals and every draw."""

    game: Annotated[str, tyro.conf.arg(metavar="PRESET|FILE")] = "oh_hell"
    """A preset, or a TOML file of house rules."""
    rule: Annotated[_Repeated, tyro.conf.arg(metavar="KEY=VALUE")] = ()
    """Sets one option of the game, such as num_players=5. May be repeated."""
    mix: tuple[str, ...] = ()
    """Tables of one family to train on in place of --game, each like "pocha num_players=5 hook=off"."""
    reward: str = "margin"
    """score, margin, or win: the change in the chance of winning the match, with a little margin."""
    margin_share: float = 0.03
    """How much of the reward for a win is margin. Without any, a seat that is far ahead or behind stops caring."""
    opponents: _Opponents = ("self",)
    """Drawn for each other seat: self, past (earlier checkpoints), or any agent."""
    opponent_weights: tuple[float, ...] = ()
    """How often each of the opponents is drawn. By default, evenly."""
    opponents_alike: float = 0
    """The share of games in which one draw fills all the other seats."""
    imitate: str | None = None
    """One of the opponents. Where it fills all the other seats, the learner is also drawn towards its moves."""
    init: str | None = None
    """Weights to start from: neural, a run's folder, or a file. A larger --width or --depth grows them."""
    grow: bool = False
    """Grows --init to --width and --depth even where those are the defaults. It starts out playing the same."""

    network: Annotated[_Network | None, tyro.conf.arg(metavar="MODULE:CLASS")] = None
    """A torch module of your own, built as Class(layout), from (observations, masks) to (logits, values)."""
    encoding: str = _DefaultText(CARDS_ENCODING)
    """relative, absolute, or match, which adds the standing. --init brings its own, and --reward win takes match."""
    width: int = _DefaultNumber(64)
    """Units in each layer."""
    depth: int = _DefaultNumber(2)
    """Residual blocks, of two layers each."""
    tells: bool = False
    """In trick games, also learns what bids and plays tell about hidden cards. An --init that has tells keeps them."""
    tells_pace: float = 0.1
    """How fast the tells follow the play. 0 keeps those of --init, which many styles of opponent would blur."""
    profiles: bool = False
    """In trick games, also reads each opponent's style from the earlier rounds. An --init with profiles keeps them."""
    num_rounds: int = 8192
    """Rounds played between updates, in each process."""
    num_epochs: int = 2
    """Passes over those rounds in an update."""
    sample_share: float = 0.35
    """The share of decisions in a pass. Those with the largest gradients are drawn most often."""
    num_minibatches: int = 8
    """Gradient steps in a pass."""
    learning_rate: float = 2.5e-3
    """Falls linearly to zero over the budget."""
    gae_lambda: float = 0.7
    """How far an advantage trusts later rewards over later values."""
    clip_coef: float = 0.1
    """PPO's limit on the change in a move's probability."""
    ent_coef: float = 0.1
    """The entropy bonus at the start."""
    final_ent_coef: float = 0.03
    """The entropy bonus at the end."""
    barrier_coef: float = 0.001
    """Keeps the chance of every legal move off zero, so that rare bids are still tried."""
    imitation_coef: float = 0.1
    """How strongly --imitate draws."""
    vf_coef: float = 0.5
    """The weight of the value loss."""
    max_grad_norm: float = 1.0
    """Longer gradients are scaled down to this."""

    device: str = "cpu"
    """cpu, cuda, or cuda:N."""
    precision: str = "auto"
    """float32, bfloat16, or auto: bfloat16 for the built-in network, where the hardware has it."""
    num_threads: int | None = None
    """Threads for torch and for the games. By default, torch's own choice, 8 at most."""
    save_every: float = 60
    """Seconds between checkpoints."""
    eval_matches: int = 1024
    """Rounds dealt in each of the ten evaluations against heuristic; 0 for none."""
    exploitability: bool = False
    """Also measures the exact NashConv ten times, and draws it. The game must be small."""

    def __post_init__(self) -> None:
        if isinstance(self.opponents, Mapping):
            _require(not self.opponent_weights, "opponents", "opponents has its weights, so leave opponent_weights out")
            object.__setattr__(self, "opponent_weights", tuple(self.opponents.values()))
            object.__setattr__(self, "opponents", tuple(self.opponents))
        for name, kind in KINDS.items():
            value = getattr(self, name)
            if is_given(value) and (value is not None or name not in _OPTIONAL):
                with setting(name):
                    object.__setattr__(self, name, _checked(name, kind, value))
        with setting("precision"):
            object.__setattr__(self, "precision", one_of("precision", self.precision, ("auto", "float32", "bfloat16")))
        with setting("reward"):
            object.__setattr__(self, "reward", one_of("reward", self.reward, REWARDS))
        object.__setattr__(self, "device", self.device.strip().lower())
        if not re.fullmatch(r"cpu|cuda(:[0-9]{1,2})?", self.device):
            with setting("device"):
                raise unknown("device", self.device, ("cpu", "cuda", "cuda:0"))
        _require(bool(self.opponents), "opponents", "opponents is empty: name self, past, or an agent")
        weights, count = self.opponent_weights, len(self.opponents)
        is_pool = not weights or (len(weights) == count and any(weights))
        _require(is_pool, "opponent_weights", f"opponent_weights needs a number for each of {count}, and one above 0")
        is_met = self.imitate is None or self.imitate in fixed_opponents(self)
        _require(is_met, "imitate", f"imitate must be an agent among the opponents, and {shown(self.imitate)} is not")
        is_used = self.imitate is not None or self.imitation_coef == TrainConfig.imitation_coef
        _require(is_used, "imitation_coef", "imitation_coef needs imitate, the opponent to learn from")
        _require(not self.resume or self.out is not None, "resume", "resume needs out, the folder of the run")
        _require(not self.grow or self.init is not None, "grow", "grow needs init, the weights to grow from")
        self._check_tables(tables_of(self))

    def _check_tables(self, tables: tuple[Rules, ...]) -> None:
        families = {rules.family: rules.preset for rules in tables}
        presets = " and ".join(families.values())
        _require(len(families) == 1, "mix", f"mix has {presets}, but one network plays one family of games")
        has_beliefs = not self.tells or BELIEF_FAMILY in families
        _require(has_beliefs, "tells", f"tells are for the trick games, and {presets} is not one")
        has_profiles = not self.profiles or PROFILE_FAMILY in families
        _require(has_profiles, "profiles", f"profiles are for Oh Hell, Pocha and Podrida, and not for {presets}")
        has_rounds = not self.profiles or "round" not in episodes_asked(self)
        _require(has_rounds, "profiles", "profiles need the earlier rounds of a match, so leave episode=round out")
        with setting("encoding"):
            codecs = [Codec(rules, self.encoding) for rules in tables]
        if is_given(self.encoding):
            object.__setattr__(self, "encoding", codecs[0].name)
        sizes = {(codec.size, codec.num_actions) for codec in codecs}
        _require(len(sizes) == 1, "mix", f"the {self.encoding} encoding differs in size between the tables of mix")
        reads_cards = not self.tells or extends(codecs[0], CARDS_ENCODING)
        _require(reads_cards, "tells", f"tells need an encoding that begins with {CARDS_ENCODING}")
        if self.exploitability:
            _require(len(tables) == 1, "exploitability", "exploitability follows one game, and mix has several")
            with setting("exploitability"):
                check_is_small(tables[0])


def _require(holds: bool, key: str, message: str) -> None:
    if not holds:
        with setting(key):
            raise ValueError(message)


def split_entry(entry: str) -> list[str]:
    """An entry of `mix` as its game, followed by its own `key=value` options."""
    return re.split(r"\s+(?=[\w-]+\s*=(?!=))", entry.strip())


def tables_of(config: TrainConfig) -> tuple[Rules, ...]:
    """The rules to train under."""
    if not config.mix:
        with setting("game"):
            rules = make_rules(config.game)
        with setting("rule"):
            return (rules_from_flags(rules, config.rule),)
    tables = []
    for entry in config.mix:
        game, *own = split_entry(entry)
        with setting("mix"):
            try:
                tables.append(rules_from_flags(game, [*config.rule, *own]))
            except ValueError as error:
                raise ValueError(f"{error} (in mix {shown(entry)})") from None
    return tuple(tables)


def is_rules_file(game: str, folder: Path = Path()) -> bool:
    return plain_name(game) not in PRESETS and os.path.isfile(folder / game)


def episodes_asked(config: TrainConfig) -> list[str | None]:
    """For each table, `episode` where it is written out. A preset's own is "match", which asks for nothing."""
    asked = []
    for rules, (game, *own) in zip(tables_of(config), [*map(split_entry, config.mix)] or [[config.game]], strict=True):
        written = parse_assignments([*config.rule, *own]) | (read_settings(game).values if is_rules_file(game) else {})
        asked.append(rules.episode if "episode" in written else None)
    return asked


def fixed_opponents(config: TrainConfig) -> set[str]:
    """Those that are not the run's own networks."""
    return {name for name in config.opponents if plain_name(name) not in ("self", "past")}


def share_spent(config: TrainConfig, seconds: float, decisions: int) -> float:
    """Of the budget. With two budgets, the first to run out counts."""
    minutes = config.minutes or (math.inf if config.decisions else DEFAULT_MINUTES)
    return min(max(seconds / (60 * minutes), decisions / (config.decisions or math.inf)), 1)


_HINTS = get_type_hints(TrainConfig)
_OPTIONAL = {name for name, hint in _HINTS.items() if type(None) in get_args(hint)}
KINDS = {name: get_args(hint)[0] if name in _OPTIONAL else get_origin(hint) or hint for name, hint in _HINTS.items()}
_RANGES: dict[str, tuple[Any, Any]] = {
    "minutes": (1e-6, 1e6),
    "decisions": (1, 10**15),
    "seed": (0, MAX_SEED),
    "width": (1, MAX_WIDTH),
    "depth": (0, MAX_DEPTH),
    "opponent_weights": (0, 1e9),
    "opponents_alike": (0, 1),
    "margin_share": (0, 1),
    "tells_pace": (0, 1),
    "num_rounds": (1, MAX_ROUNDS_AT_ONCE),
    "num_epochs": (1, 64),
    "sample_share": (0.01, 1),
    "num_minibatches": (1, 4096),
    "learning_rate": (1e-12, 1e30),
    "gae_lambda": (0, 1),
    "clip_coef": (1e-6, 10),
    "ent_coef": (0, 10),
    "final_ent_coef": (0, 10),
    "barrier_coef": (0, 10),
    "imitation_coef": (0, 100),
    "vf_coef": (0, 100),
    "max_grad_norm": (1e-6, 1e6),
    "num_threads": (1, MAX_THREADS),
    "save_every": (0, 1e9),
    "eval_matches": (0, 10**6),
}


def _checked(name: str, kind: type, value: Any) -> Any:
    if kind is bool:
        return switch(name, value)
    if kind is int:
        return whole_number(name, value, *_RANGES[name])
    if kind is float:
        least, most = _RANGES[name]
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise TypeError(f"{name} must be a number, not {shown(value)}")
        if not least <= value <= most:
            raise ValueError(f"{name} must be from {least:g} to {most:g}, not {shown(value)}")
        return float(value)
    if kind is tuple:
        items = value if isinstance(value, list | tuple) else [value]
        whole_number(f"the length of {name}", len(items), 0, MAX_LIST)
        if name == "opponent_weights":
            return tuple(_checked(name, float, item) for item in items)
        return tuple(_checked(f"each item of {name}", str, item) for item in items)
    if name == "network":
        if not isinstance(value, type) and not (isinstance(value, str) and is_reference(value)):
            raise TypeError(f"network must be a class, module:Class or file.py:Class, not {shown(value)}")
        return value
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"{name} must be text, not {shown(value)}")
    return os.fspath(value)
