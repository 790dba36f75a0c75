"""The settings of a training run: one schema for Python, files and flags. Needs no torch."""

import contextlib
import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, is_dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from ohhell_baselines.neural.cards import CARDS_ENCODING, card_features_for
from ohhell_baselines.neural.network import MAX_DEPTH, MAX_WIDTH
from ohhell_baselines.neural.parts import EXTRAS
from ohhell_baselines.registry import players_of
from ohhell_baselines.solving.size import check_is_small
from ohhell_env import Rules, make_rules
from ohhell_env.agents.importing import is_reference
from ohhell_env.api.rewards import is_users_own
from ohhell_env.core.codec import Codec
from ohhell_env.core.family import family_of
from ohhell_env.core.outcome import REWARDS
from ohhell_env.core.rules import given_options
from ohhell_env.engine.presets import rules_from_flags
from ohhell_env.plumbing.checks import one_of, plain_name, shown, unknown
from ohhell_env.plumbing.limits import MAX_SEED, MAX_THREADS
from ohhell_env.plumbing.refusals import BadValueError
from ohhell_env.plumbing.settings import assignment, plain_table, setting
from ohhell_training.algorithm import names_iterate

DEFAULT_MINUTES, DEFAULT_WIDTH, DEFAULT_DEPTH = 5, 64, 2
MAX_ROUNDS_AT_ONCE = 2**18
MAX_LIST = 256
OWN_NETWORKS = ("self", "past")  # as opponents or partners
POOLS = {"opponents": "opponent_weights", "partner": "partner_weights"}
OWN_CODE = ("network", "features", "reward", "iterate")  # these may be the user's own


def _as_number(value: Any) -> Any:
    """pydantic would take true for 1, round a NumPy integer as a float, and refuse "2e3" as a whole number."""
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    if isinstance(value, bool):
        raise BadValueError("Input should be a number")
    if isinstance(value, str) and "e" in value.lower():
        with contextlib.suppress(ValueError):
            return float(value)
    return value


def _as_network(value: Any) -> Any:
    if not isinstance(value, type) and not (isinstance(value, str) and is_reference(value)):
        raise BadValueError("Input should be a class, module:Class or file.py:Class")
    return value


def _as_function(value: Any) -> Any:
    if not is_users_own(value):
        raise BadValueError("Input should be a function, module:function or file.py:function")
    return value


def _as_iterate(value: Any) -> Any:
    if not callable(value) and not (isinstance(value, str) and names_iterate(value)):
        raise BadValueError("Input should be a function, a class, module:NAME or file.py:NAME")
    return value


def _as_game(value: Any) -> Any:
    """A name or a path stays text, since a rules file is copied into the run as it is written."""
    if not isinstance(value, str | os.PathLike | Rules):
        raise BadValueError("Input should be a preset, a rules file or a Rules object")
    return value if isinstance(value, Rules) else os.fspath(value)


def _as_flag(name: str, value: Any) -> str:
    """One entry of a `rule` that is a dict."""
    plain = asdict(value) if is_dataclass(value) and not isinstance(value, type) else value
    with setting(name):
        try:
            return assignment(name, plain.tolist() if isinstance(plain, np.ndarray | np.generic) else plain)
        except (TypeError, ValueError):
            raise BadValueError(f"rule cannot set {name} to {shown(value)}. Leave it out for its default") from None


def _as_agent(value: Any) -> Any:
    """A name, a path, or any agent of the user's."""
    if not isinstance(value, str | os.PathLike):
        if not any(hasattr(value, method) for method in ("__call__", "choose", "act")):
            raise BadValueError("Input should be an agent or its name")
        return value
    name = os.fspath(value)
    return plain_name(name) if plain_name(name) in OWN_NETWORKS else name


_NUMBER = BeforeValidator(_as_number)
_LIST = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
_SHORT = Field(max_length=MAX_LIST)
_Text = Annotated[str, BeforeValidator(lambda value: os.fspath(value) if isinstance(value, os.PathLike) else value)]
_Texts = Annotated[tuple[_Text, ...], _SHORT, _LIST]
_Agents = Annotated[tuple[Annotated[str | Any, BeforeValidator(_as_agent)], ...], _SHORT, _LIST]
_Share = Annotated[float, Field(ge=0, le=1), _NUMBER]
_Bonus = Annotated[float, Field(ge=0, le=10), _NUMBER]
_Weight = Annotated[float, Field(ge=0, le=1e9), _NUMBER]


class _RemembersGiven:
    """Notes which arguments were given, which a dataclass cannot tell from its defaults."""

    def __new__(cls, **settings: object) -> Self:
        made = super().__new__(cls)
        vars(made)["_given"] = frozenset(settings)
        return made


@dataclass(frozen=True, kw_only=True)
class TrainConfig(_RemembersGiven):
    """The settings of a training run, for `train`. Each is checked as the config is made.

    Args:
        out: A new folder for the run. By default, the next free one under runs/.
        resume: Go on from the checkpoint in `out`. Settings that are not given are those that the run saved.
        overwrite: Start afresh in a folder that is not empty. Its run is deleted once the new one has saved.
        minutes: Stop after this many minutes of training. If neither minutes nor decisions is given, it is 5.
        decisions: Stop after this many decisions, or when the minutes run out. Unlike minutes, this budget repeats
            exactly on one machine's CPU, and asks a GPU for repeatable kernels.
        seed: Decides the first weights, the deals and every random choice.
        game: A preset, or a TOML file of house rules. Python may give a Rules.
        rule: Sets one option of the game, such as num_players=5. May be repeated. Python may give a dict.
        mix: Games of one family to train on in place of `game`, each like "pocha num_players=5 hook=off".
        mix_at_once: How many games of `mix` are played between updates. By default 8, or fewer in whole matches.
        reward: What the agent plays for. score is its own points, and margin is those less the mean of the others'.
            win is the change in its chance of winning the match, with a little margin. It may also be a function
            of your own, from a round's results to a reward for each seat.
        features: A function of your own, from views to numbers that are appended to the observations.
        margin_share: How much of the reward for a win is margin. Without any, a seat that is far ahead or behind
            stops caring.
        opponents: Each opponent is drawn from these: self, past (earlier checkpoints), or any agent. A config file
            or Python may map each to its weight.
        opponent_weights: How often each of the opponents is drawn. By default, evenly.
        opponents_alike: The share of games in which one draw fills all the opponents' seats.
        partner: In teams, each of the learner's partners is drawn from these, which are written as opponents are.
        partner_weights: How often each of the partners is drawn. By default, evenly.
        imitate: One of the opponents. Where it fills all the other seats, the learner is also drawn towards its moves.
        init: Weights to start from: neural, a run's folder, or a file. A larger `width` or `depth` grows them.
        grow: Grows `init` to `width` and `depth` even where those are not given. It starts out playing the same.
        network: A torch module of your own. It is built as Class(layout), and maps (observations, masks) to
            (logits, values). Its `reads` may name more inputs.
        encoding: What the network observes: relative, absolute, or match, which adds the standing. auto takes that of
            `init`, or else relative, and match in place of relative where the reward is win.
        width: Units in each layer. By default those of `init`, or else 64.
        depth: Residual blocks, of two layers each. By default those of `init`, or else 2.
        tells: In trick games, also learns what bids and plays tell about hidden cards. An `init` with tells keeps them.
        tells_pace: How fast the tells follow the play. 0 keeps those of `init`, which many styles of opponent would
            blur.
        profiles: In trick games, also reads each opponent's style from the earlier rounds. An `init` with profiles
            keeps them.
        stakes: In trick games, also reads what each number of tricks would pay, which suits a mix of scorings. An
            `init` with stakes keeps them.
        advice: Also reads the move that heuristic would make, and learns when to trust it. An `init` with advice keeps
            it.
        iterate: An algorithm of your own in place of `iterate` in ppo.py: a function, or a class, with any settings
            after it as in mmd.py:Mmd:kl_coef=0.5. A class that keeps state needs state_dict and load_state_dict.
        num_rounds: Rounds played between updates, in each process.
        num_epochs: Passes over those rounds in an update.
        sample_share: The share of decisions in a pass. Those with the largest gradients are drawn most often.
        num_minibatches: Gradient steps in a pass.
        optimizer: soap is SOAP for the hidden matrices, and Adam for the heads and the rest, which get half the
            learning rate. adam is Adam alone, with the learning rate as it is given.
        learning_rate: The learning rate at the start. With the soap optimizer, the heads get half of it.
        anneal_lr: Whether the learning rate falls linearly to zero over the budget, as it does by default.
        gamma: The discount from one of a seat's decisions to its next.
        gae_lambda: How far an advantage trusts later rewards over later values.
        clip_coef: PPO's limit on the change in a move's probability.
        ent_coef: The entropy bonus at the start.
        final_ent_coef: The entropy bonus at the end.
        barrier_coef: Keeps the chance of every legal move off zero, so that rare bids are still tried.
        imitation_coef: The weight of the loss for `imitate`.
        imitation_elsewhere: The share of that weight which holds in all other games, so that the network forgets less.
        vf_coef: The weight of the value loss.
        max_grad_norm: Longer gradients are scaled down to this.
        device: Where to train: cpu, cuda, or cuda:N.
        precision: float32, bfloat16, or auto: bfloat16 for the built-in network, where the hardware has it.
        num_threads: Threads for torch and for the games. By default, torch's own choice, 8 at most.
        save_every: Seconds between checkpoints.
        eval_matches: Rounds dealt in each of the ten evaluations against heuristic; 0 for none.
        exploitability: Also measures the exact NashConv ten times, and draws it. The game must be small.
    """

    out: _Text | None = None
    resume: bool = False
    overwrite: bool = False
    minutes: Annotated[float, Field(ge=1e-6, le=1e6), _NUMBER] | None = None
    decisions: Annotated[int, Field(ge=1, le=10**15), _NUMBER] | None = None
    seed: Annotated[int, Field(ge=0, le=MAX_SEED), _NUMBER] = 0

    game: Annotated[str | Any, BeforeValidator(_as_game)] = "oh_hell"
    rule: _Texts | Mapping[str, Any] = ()
    mix: _Texts = ()
    mix_at_once: Annotated[int, Field(ge=1, le=MAX_LIST), _NUMBER] | None = None
    reward: str | Callable[..., Any] = "margin"
    features: Annotated[str | Callable[..., Any], BeforeValidator(_as_function)] | None = None
    margin_share: _Share = 0.03
    opponents: _Agents | Mapping[Any, float] = ("self",)
    opponent_weights: Annotated[tuple[_Weight, ...], _SHORT, _LIST] = ()
    opponents_alike: _Share = 0
    partner: _Agents | Mapping[Any, float] = ("self",)
    partner_weights: Annotated[tuple[_Weight, ...], _SHORT, _LIST] = ()
    imitate: _Text | None = None
    init: _Text | None = None
    grow: bool = False

    network: Annotated[str | type[Any], BeforeValidator(_as_network)] | None = None
    encoding: _Text = "auto"
    width: Annotated[int, Field(ge=1, le=MAX_WIDTH), _NUMBER] | None = None
    depth: Annotated[int, Field(ge=0, le=MAX_DEPTH), _NUMBER] | None = None
    tells: bool = False
    tells_pace: _Share = 0.1
    profiles: bool = False
    stakes: bool = False
    advice: bool = False
    iterate: Annotated[str | Callable[..., Any], BeforeValidator(_as_iterate)] | None = None
    # These defaults come from runs of a few minutes. Fewer rounds learn sooner at first, but spend more of their time
    # in the optimizer. Two passes over a third of the decisions learn as much as full passes. Adam alone, a higher
    # rate, half the entropy bonus, a gae_lambda of 0.3 and a vf_coef of 0.15 or 2 each gave a weaker player.
    num_rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS_AT_ONCE), _NUMBER] = 8192
    num_epochs: Annotated[int, Field(ge=1, le=64), _NUMBER] = 2
    sample_share: Annotated[float, Field(ge=0.01, le=1), _NUMBER] = 0.35
    num_minibatches: Annotated[int, Field(ge=1, le=4096), _NUMBER] = 8
    optimizer: _Text = "soap"
    learning_rate: Annotated[float, Field(ge=1e-12, le=1e30), _NUMBER] = 2.5e-3
    anneal_lr: bool = True
    gamma: _Share = 1
    gae_lambda: _Share = 0.7
    clip_coef: Annotated[float, Field(ge=1e-6, le=10), _NUMBER] = 0.1
    ent_coef: _Bonus = 0.1
    final_ent_coef: _Bonus = 0.03
    barrier_coef: _Bonus = 0.001
    imitation_coef: Annotated[float, Field(ge=0, le=100), _NUMBER] = 0.1
    imitation_elsewhere: _Share = 0
    vf_coef: Annotated[float, Field(ge=0, le=100), _NUMBER] = 0.5
    max_grad_norm: Annotated[float, Field(ge=1e-6, le=1e6), _NUMBER] = 1.0

    device: _Text = "cpu"
    precision: _Text = "auto"
    num_threads: Annotated[int, Field(ge=1, le=MAX_THREADS), _NUMBER] | None = None
    save_every: Annotated[float, Field(ge=0, le=1e9), _NUMBER] = 60
    eval_matches: Annotated[int, Field(ge=0, le=10**6), _NUMBER] = 1024
    exploitability: bool = False

    def __post_init__(self) -> None:
        vars(self).update(checked(settings_of(self)))
        _require(not self.resume or self.out is not None, "resume", "resume needs out, the folder of the run")
        _require(not (self.resume and self.overwrite), "overwrite", "resume keeps a run, and overwrite deletes it")
        if not self.resume:  # or else the rest of the settings are still to be read from the run
            check_together(self)


_SCHEMA: dict[str, TypeAdapter[Any]] = {name: TypeAdapter(hint) for name, hint in TrainConfig.__annotations__.items()}
_CHOICES = {"reward": REWARDS, "optimizer": ("soap", "adam"), "precision": ("auto", "float32", "bfloat16")}


def settings_of(config: TrainConfig) -> dict[str, Any]:
    return {name: getattr(config, name) for name in _SCHEMA}


def given_settings(config: TrainConfig) -> dict[str, Any]:
    """Those that the config was made with, apart from any that leave the choice to us."""
    given = vars(config)["_given"] | {weights for weights in POOLS.values() if getattr(config, weights)}
    given -= {"encoding"} if config.encoding == "auto" else set()
    return {name: value for name, value in settings_of(config).items() if name in given and value is not None}


def checked(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Each setting by itself, in the type of its field. A pool becomes its agents and their weights."""
    values = dict(settings)
    for name, weights in POOLS.items():
        if isinstance(pool := values.get(name), Mapping):
            _require(not values.get(weights), name, f"{name} has its weights: omit {weights}")
            values |= {name: list(pool), weights: list(pool.values())}
    if isinstance(values.get("game"), Mapping):
        with setting("game"):
            values["game"] = make_rules(values["game"])
    if isinstance(rule := values.get("rule"), Mapping):
        with setting("rule"):
            values["rule"] = [_as_flag(*pair) for pair in plain_table((str(k), v) for k, v in rule.items()).items()]
    for name, value in values.items():
        with setting(name):
            if name not in _SCHEMA:
                raise unknown("setting", name, _SCHEMA)
            try:
                values[name] = _SCHEMA[name].validate_python(value)
            except ValidationError as error:
                problem = error.errors()[0]
                wanted = re.sub(r"^(Value error, )?\w+ |, (unable|got|not) .*", "", problem["msg"])
                raise BadValueError(f"{name} {wanted}, not {shown(problem['input'])}") from None
            if name in _CHOICES and not (name == "reward" and is_users_own(value)):
                values[name] = one_of(name, values[name], _CHOICES[name])
            if name == "device":
                values[name] = device = values[name].strip().lower()
                if not re.fullmatch(r"cpu|cuda(:[0-9]{1,2})?", device):
                    raise unknown("device", device, ("cpu", "cuda", "cuda:0"))
    return values


def check_together(config: TrainConfig) -> None:
    """The checks that concern more than one setting."""
    for name, of_weights in POOLS.items():
        weights, count = getattr(config, of_weights), len(getattr(config, name))
        _require(count > 0, name, f"{name} is empty: name self, past, or an agent")
        is_pool = not weights or (len(weights) == count and any(weights))
        _require(is_pool, of_weights, f"{of_weights} needs a number for each of {count}, and one above 0")
    is_met = config.imitate is None or (config.imitate in config.opponents and config.imitate not in OWN_NETWORKS)
    _require(is_met, "imitate", f"imitate must be an agent among the opponents, and {shown(config.imitate)} is not")
    for name in ("imitation_coef", "imitation_elsewhere"):
        is_used = config.imitate is not None or getattr(config, name) == getattr(TrainConfig, name)
        _require(is_used, name, f"{name} needs imitate, the opponent to learn from")
    is_used = config.reward == "win" or config.margin_share == TrainConfig.margin_share
    _require(is_used, "margin_share", "margin_share is a part of the reward for a win, so it needs reward=win")
    _require(config.mix_at_once is None or bool(config.mix), "mix_at_once", "mix_at_once needs mix, the games to draw")
    _require(not config.grow or config.init is not None, "grow", "grow needs init, the weights to grow from")
    _check_rules(config, rules_of(config))


def _check_rules(config: TrainConfig, mix: Sequence[Rules]) -> None:
    families = {rules.family: rules.preset for rules in mix}
    presets = " and ".join(families.values())
    _require(len(families) == 1, "mix", f"mix has {presets}, but one network plays one family of games")
    has_teams = config.partner == TrainConfig.partner or any(rules.teams for rules in mix)
    _require(has_teams, "partner", "a partner needs teams, such as --rule teams=2")
    players = players_of(mix[0].family)
    offered = {"tells": players.tells, "profiles": players.profiles, "stakes": players.has_bids}
    for name, part in offered.items():
        is_met = bool(part) or not getattr(config, name)
        _require(is_met, name, f"{name} are for the trick games, and {presets} is not one")
    has_adviser = bool(players.heuristic) or not config.advice
    _require(has_adviser, "advice", f"advice comes from heuristic, which cannot play {presets}")
    has_rounds = not config.profiles or "round" not in map(episode_asked, mix)
    _require(has_rounds, "profiles", "profiles need the earlier rounds of a match, so leave episode=round out")
    with setting("encoding"):
        label = Codec.for_all(mix, usual_encoding(mix[0]) if config.encoding == "auto" else config.encoding).name
        codecs = [Codec(rules, label) for rules in mix]
    sizes = {(codec.size, codec.num_actions) for codec in codecs}
    _require(len(sizes) == 1, "mix", f"the {codecs[0].name} encoding differs in size between the games of mix")
    reads_cards = not config.tells or card_features_for(codecs[0]) is not None
    _require(reads_cards, "tells", f"tells need an encoding that begins with {CARDS_ENCODING}")
    if config.exploitability:
        _require(len(mix) == 1, "exploitability", "exploitability follows one game, and mix has several")
        with setting("exploitability"):
            check_is_small(mix[0])


def _require(holds: bool, key: str, message: str) -> None:
    if not holds:
        with setting(key):
            raise BadValueError(message)


def split_entry(entry: str) -> list[str]:
    """An entry of `mix` as its game, followed by its own `key=value` options."""
    return re.split(r"\s+(?=[\w-]+\s*=(?!=))", entry.strip())


def rules_of(config: TrainConfig) -> tuple[Rules, ...]:
    """The rules to train under: those of `game`, or of each entry of `mix`."""
    if not config.mix:
        with setting("game"):
            rules = make_rules(config.game)
        with setting("rule"):
            return (rules_from_flags(rules, [*config.rule]),)
    mix = []
    for entry in config.mix:
        game, *own = split_entry(entry)
        with setting("mix"):
            try:
                mix.append(rules_from_flags(game, [*config.rule, *own]))
            except ValueError as error:
                error.args = (f"{error} (in mix {shown(entry)})",)
                raise
    return tuple(mix)


def usual_encoding(rules: Rules) -> str:
    """The one that is made for learning, or the first of a family that has no such one."""
    known = family_of(rules).encodings
    return CARDS_ENCODING if CARDS_ENCODING in known else next(iter(known))


def episode_asked(rules: Rules) -> str | None:
    """`episode` where it is written out. A preset's own is "match", which asks for nothing."""
    return given_options(rules).get("episode")


def shape_of(config: TrainConfig) -> tuple[int, int]:
    """The width and the depth of the built-in network."""
    return config.width or DEFAULT_WIDTH, DEFAULT_DEPTH if config.depth is None else config.depth


def extras_of(config: TrainConfig) -> tuple[str, ...]:
    return tuple(name for name in EXTRAS if getattr(config, name))


def is_own_code(name: str, value: object) -> bool:
    """For a setting of `OWN_CODE`."""
    return is_users_own(value) if name == "reward" else value is not None


def fixed_agents(config: TrainConfig) -> list[Any]:
    """The opponents and partners that are not the run's own networks."""
    return [agent for agent in (*config.opponents, *config.partner) if agent not in OWN_NETWORKS]


def share_spent(config: TrainConfig, seconds: float, decisions: float) -> float:
    """Of the budget. With two budgets, the first to run out counts."""
    minutes = config.minutes or (math.inf if config.decisions else DEFAULT_MINUTES)
    return min(max(seconds / (60 * minutes), decisions / (config.decisions or math.inf)), 1)
