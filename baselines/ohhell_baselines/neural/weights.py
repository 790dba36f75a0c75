"""A trained network: its file, and what it may play."""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from ohhell_baselines.neural.belief.tells import BELIEF_WEIGHTS
from ohhell_baselines.neural.cards import CARDS_ENCODING
from ohhell_baselines.neural.familiarity import RefusedScoringError, misreads_scoring, unfamiliar_options
from ohhell_baselines.neural.features_note import FeaturesNote
from ohhell_baselines.neural.network import MAX_DEPTH, MAX_WIDTH, Floats, Network, extras_in, parts_read, shapes_of
from ohhell_baselines.neural.parts import part_sizes, read_parts
from ohhell_baselines.neural.scales import reward_scale, value_scale
from ohhell_baselines.neural.tensors import Tensors, read_tensors, write_tensors
from ohhell_baselines.neural.user_network import NetworkLike, UserNetwork
from ohhell_env import Layout, Rules, Views, make_rules
from ohhell_env.agents.features import Features, FeaturesLike, features_for, observe, with_features
from ohhell_env.agents.importing import words_for
from ohhell_env.core.codec import Codec
from ohhell_env.core.family import encoding_label, family_of
from ohhell_env.plumbing.checks import switch, whole_number
from ohhell_env.plumbing.limits import reading_stored_rules
from ohhell_env.plumbing.refusals import BadValueError

FORMAT_VERSION = 4
FILE_NAME = "weights.safetensors"  # in a run's folder


def describe_encoding(rules: Rules, label: str) -> dict[str, Any]:
    """How a file names its encoding."""
    encoding = Codec(rules, label).encoding
    return {"family": rules.family, "name": encoding.name, "version": encoding.version}


def stored_encoding(source: object, stored: dict[str, Any], rules: Rules) -> str:
    """The label of the encoding that a file asks for."""
    if stored["family"] != rules.family:
        raise BadValueError(
            f"{source} was made for the {stored['family']} family, and {rules.preset} is of the {rules.family} family"
        )
    label, known = encoding_label(stored["name"], stored["version"]), family_of(rules).encodings
    if label not in known:
        raise BadValueError(
            f"{source} was made for the {stored['name']} encoding, version {stored['version']}, "
            f"and this release has only {', '.join(known)}"
        )
    return label


@dataclass(frozen=True, eq=False)
class Weights:
    trained_on: tuple[Rules, ...]
    width: int  # this and the depth are 0 in a user's own network
    depth: int
    tensors: Tensors  # under the names of the trainer's network; float32 in ours
    source: str = "the network"
    encoding: str = CARDS_ENCODING
    network: str | None = None  # the name of a user's own class, which is only ever shown
    values_are_margins: bool = True  # of the round, and not scores, chances to win or sums over a match
    features: FeaturesNote | None = None
    _warned: set[str] = field(default_factory=set)
    _latest_codec: list[Codec | None] = field(default_factory=lambda: [None], init=False)

    @property
    def extras(self) -> tuple[str, ...]:
        """Those of the built-in network."""
        return () if self.network else extras_in(self.tensors)

    def save(self, path: Path, dtype: type[np.floating[Any]] = np.float32) -> None:
        description = {
            "encoding": describe_encoding(self.trained_on[0], self.encoding),
            "rules": [rules.to_dict() for rules in self.trained_on],
            "network": {"class": self.network} if self.network else {"width": self.width, "depth": self.depth},
            "values_are_margins": self.values_are_margins,
            "features": self.features and self.features._asdict(),
        }
        tensors = self.tensors if self.network else {name: each.astype(dtype) for name, each in self.tensors.items()}
        write_tensors(path, "weights", FORMAT_VERSION, description, tensors)

    @classmethod
    def load(cls, location: str | os.PathLike[str], rules: Rules) -> Self:
        """Reads a file, or a run's folder, of the family of these rules."""
        path = Path(location) / FILE_NAME if Path(location).is_dir() else Path(location)
        description, tensors = read_tensors(path, "weights", FORMAT_VERSION)
        try:
            encoding = stored_encoding(path, description["encoding"], rules)
            with reading_stored_rules():
                trained_on = tuple(make_rules(dict(table)) for table in description["rules"])
            are_margins = switch("values_are_margins", description.get("values_are_margins", True))
            note = description.get("features")
            features = note and FeaturesNote(
                words_for(note["name"]), tuple(x if x is None else +x for x in note["means"])
            )
            network, width, depth = description["network"].get("class"), 0, 0
            if network is None:
                width = whole_number("the network's width", description["network"]["width"], 1, MAX_WIDTH)
                depth = whole_number("the network's depth", description["network"]["depth"], 0, MAX_DEPTH)
        except (KeyError, TypeError, AttributeError) as error:
            raise BadValueError(f"{path} is damaged: its description lacks or mistakes {error}") from None
        if {each.family for each in trained_on} != {rules.family}:
            raise BadValueError(f"{path} is damaged: its rules are not of the {rules.family} family")
        named = None if network is None else words_for(str(network))
        weights = cls(trained_on, width, depth, tensors, os.fspath(location), encoding, named, are_margins, features)
        if network is None:
            weights._check_ours(path)
            tensors.update({name: tensor.astype(np.float32) for name, tensor in tensors.items()})
        return weights

    def can_describe(self, rules: Rules) -> bool:
        return not self._known_codec.encoding.lacks_for(rules)

    def codec_for(self, rules: Rules) -> Codec:
        """Some encodings have another size at another table."""
        if (latest := self._latest_codec[0]) and latest.rules is rules:
            return latest
        known = self._known_codec
        if problem := known.encoding.lacks_for(rules):
            raise BadValueError(
                f"{self.source} cannot play at this table, because its {self.encoding} encoding {problem}. "
                "To adapt it, train with --init"
            )
        codec = Codec(rules, self.encoding)
        if (codec.size, codec.num_actions) != (known.size, known.num_actions):
            raise BadValueError(
                f"{self.source} takes the {self.encoding} encoding of {known.rules.preset} for "
                f"{known.rules.num_players} players, with {known.size} features and {known.num_actions} actions, "
                f"and these rules give {codec.size} and {codec.num_actions}"
            )
        self._latest_codec[0] = codec
        return codec

    @cached_property
    def _known_codec(self) -> Codec:
        return Codec(self.trained_on[0], self.encoding)

    @property
    def layout(self) -> Layout:
        """With the features, if it has any."""
        return with_features(self._known_codec.layout, len(self.features.means) if self.features else 0)

    @property
    def sizes(self) -> dict[str, int]:
        return part_sizes(self._known_codec, self.trained_on)

    @cached_property
    def _ours(self) -> Network:
        return Network(self.tensors, self.depth, parts_read(self.sizes, self.extras))

    def _check_ours(self, path: Path) -> None:
        if "hand.weight" in self.tensors and "cards" not in self.sizes:
            raise BadValueError(
                f"{path} is damaged: its network reads cards, which the {self.encoding} encoding does not allow"
            )
        reads = parts_read(self.sizes, self.extras)
        shapes = {name: tensor.shape for name, tensor in self.tensors.items()}
        if shapes != shapes_of(self.layout, self.sizes, self.width, self.depth, reads):
            raise BadValueError(f"{path} is damaged: its tensors do not fit width {self.width} and depth {self.depth}")
        if not all(np.isfinite(tensor).all() for tensor in self.tensors.values()):
            raise BadValueError(f"{path} is damaged: it holds numbers that are not finite")

    def check_code(self, network: NetworkLike | None, features: FeaturesLike, advice: Callable[..., str]) -> None:
        """That the user's code is named exactly if these weights need it. `advice` says how, from its keywords."""
        needed = {"network": self.network, "features": self.features and self.features.name}
        if (network is None and self.network) or (features is None and self.features):
            own = " and ".join(
                words for words, name in zip(("a network", "features"), needed.values(), strict=True) if name
            )
            how = advice(**{keyword: name for keyword, name in needed.items() if name})
            raise BadValueError(f"{self.source} has {own} of its own, and a file never causes an import: {how}")
        if network is not None and self.network is None:
            raise BadValueError(f"{self.source} has the built-in network, so it takes no other: leave network out")
        if features is not None and self.features is None:
            raise BadValueError(f"{self.source} was trained without features, so it takes none: leave features out")
        if self.features and (given := FeaturesNote.of(features, self.trained_on[0])) and not given.fits(self.features):
            size, now = len(self.features.means), len(given.means)
            raise BadValueError(
                f"{self.source} was trained on the {size} features of {self.features.name}, "
                f"and {given.name} now gives {'other numbers' if now == size else now}"
            )

    def features_at(self, rules: Rules, function: FeaturesLike) -> Features | None:
        """A function's width may depend on the table, as it does with a number for each seat."""
        features = features_for(function, rules)
        if features and self.features and features.size != len(self.features.means):
            raise BadValueError(
                f"{self.source} was trained on {len(self.features.means)} features, "
                f"and {features.name} gives {features.size} at this table"
            )
        return features

    def user_network(self, network: NetworkLike) -> UserNetwork:
        return UserNetwork(network, self.layout, self.sizes, self.tensors, self.source)

    def value_scale(self, rules: Rules) -> float:
        """The stakes tell a network the unit of the very table that it sits at."""
        return reward_scale(rules) if "stakes" in self.extras else value_scale(rules, self.trained_on)

    def misreads(self, rules: Rules) -> bool:
        return misreads_scoring(rules, self.trained_on, reads_stakes="stakes" in self.extras)

    def unfamiliar(self, rules: Rules) -> list[str]:
        return unfamiliar_options(rules, self.trained_on, reads_stakes="stakes" in self.extras)

    def check_fits(self, rules: Rules, name: str) -> None:
        """Refuses a table that it cannot play, and warns once about the options that no table in training had."""
        self.codec_for(rules)
        if self.misreads(rules):
            raise RefusedScoringError(
                f"{name} cannot play scoring={rules.to_dict()['scoring']!r}, under which missing a bid can pay more "
                "than making it: its network was never trained on that. Use search or champion, or train one on it"
            )
        news = self.unfamiliar(rules)
        message = f"{name} was not trained with {', '.join(news)}, so it may play weakly"
        if news and message not in self._warned:
            self._warned.add(message)
            warnings.warn(message, stacklevel=2)

    def logits(self, views: Views) -> Floats:
        return self.outputs(views)[0]

    def outputs(
        self, views: Views, network: UserNetwork | None = None, features: Features | None = None
    ) -> tuple[Floats, Floats]:
        """Logits for the actions of its encoding, with minus infinity for those that are masked, and values."""
        codec, player = self.codec_for(views.rules), network or self._ours
        observations, masks = observe(codec, features, views)
        parts = read_parts(player.reads, codec, observations, masks, views, self.tensors.get(BELIEF_WEIGHTS))
        logits, values = player(observations, masks, *parts)
        if network and (logits.shape != masks.shape or not np.isfinite(logits[masks]).all()):
            raise BadValueError(f"the network of {self.source} must give finite logits of shape {masks.shape}")
        return np.where(masks, logits, np.float32(-np.inf)), values
