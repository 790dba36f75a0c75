"""The file of a trained network: writing today's format, and reading every one."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from ohhell_baselines.neural.cards import CARDS_ENCODING
from ohhell_baselines.neural.function_note import FunctionNote
from ohhell_baselines.neural.network import MAX_DEPTH, MAX_WIDTH, extras_in, parts_read, shapes_of
from ohhell_baselines.neural.parts import part_sizes
from ohhell_baselines.neural.tensors import Tensors, read_tensors, write_tensors
from ohhell_env import Layout, Rules, make_rules
from ohhell_env.agents.features import with_features
from ohhell_env.agents.importing import words_for
from ohhell_env.core.codec import Codec
from ohhell_env.core.family import encoding_label, family_of
from ohhell_env.plumbing.checks import switch, whole_number
from ohhell_env.plumbing.limits import reading_stored_rules
from ohhell_env.plumbing.refusals import BadValueError

# Version 5 keeps the outputs of a user's network and of a features function, and 4 only the features' means. Version 3
# has no features, stakes or advice, 2 has only the built-in network, without profiles and with margins as values, and
# 1 has no tells either.
FORMAT_VERSION = 5
FILE_NAME, CONFIG_NAME = "weights.safetensors", "config.toml"  # in a run's folder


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
class StoredWeights:
    trained_on: tuple[Rules, ...]
    width: int  # this and the depth are 0 in a user's own network
    depth: int
    tensors: Tensors  # under the names of the trainer's network; float32 in ours
    source: str = "the network"
    encoding: str = CARDS_ENCODING
    network: str | None = None  # the name of a user's own class, which is only ever shown
    values_are_margins: bool = True  # of the round, and not scores, chances to win or sums over a match
    features: FunctionNote | None = None
    network_note: FunctionNote | None = None  # what a user's own class gave with these tensors

    @property
    def extras(self) -> tuple[str, ...]:
        """Those of the built-in network."""
        return () if self.network else extras_in(self.tensors)

    def save(self, path: Path, dtype: type[np.floating[Any]] = np.float32) -> None:
        """Refuses weights that could not be loaded or played, and then leaves `path` as it was.

        The networks in shipped/ are saved as float16. `neural`'s moves never change, so a stronger one gets a new name.
        """
        with np.errstate(over="ignore"):
            tensors = {name: each if self.network else each.astype(dtype) for name, each in self.tensors.items()}
        for name, tensor in tensors.items():
            # A user's network may keep infinities on purpose, as the mask of an attention layer does.
            if (np.isnan(tensor) if self.network else ~np.isfinite(tensor)).any():
                raise BadValueError(f"{path} is not written: the network's {name} holds numbers that are not finite")
        if not self.network and (problem := self._misfit(tensors)):
            raise BadValueError(f"{path} is not written: {problem}")
        own_network = {"class": self.network, "outputs": self.network_note and self.network_note._asdict()}
        description = {
            "encoding": describe_encoding(self.trained_on[0], self.encoding),
            "rules": [rules.to_dict() for rules in self.trained_on],
            "network": own_network if self.network else {"width": self.width, "depth": self.depth},
            "values_are_margins": self.values_are_margins,
            "features": self.features and self.features._asdict(),
        }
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
            stored_notes = description.get("features"), description["network"].get("outputs")
            notes = [note and FunctionNote.read(note) for note in stored_notes]
            network, width, depth = description["network"].get("class"), 0, 0
            if network is None:
                width = whole_number("the network's width", description["network"]["width"], 1, MAX_WIDTH)
                depth = whole_number("the network's depth", description["network"]["depth"], 0, MAX_DEPTH)
        except (KeyError, TypeError, AttributeError) as error:
            raise BadValueError(f"{path} is damaged: its description lacks or mistakes {error}") from None
        if {each.family for each in trained_on} != {rules.family}:
            raise BadValueError(f"{path} is damaged: its rules are not of the {rules.family} family")
        named = None if network is None else words_for(str(network))
        weights = cls(trained_on, width, depth, tensors, os.fspath(location), encoding, named, are_margins, *notes)
        if network is None:
            if problem := weights._misfit(tensors):
                raise BadValueError(f"{path} is damaged: {problem}")
            tensors.update({name: tensor.astype(np.float32) for name, tensor in tensors.items()})
        return weights

    @cached_property
    def _known_codec(self) -> Codec:
        return Codec(self.trained_on[0], self.encoding)

    @property
    def layout(self) -> Layout:
        """With the features, if it has any."""
        return with_features(self._known_codec.layout, len(self.features.columns) if self.features else 0)

    @property
    def sizes(self) -> dict[str, int]:
        return part_sizes(self._known_codec, self.trained_on)

    def _misfit(self, tensors: Tensors) -> str | None:
        """Why the built-in network cannot play from these."""
        if "hand.weight" in tensors and "cards" not in self.sizes:
            return f"its network reads cards, which the {self.encoding} encoding does not allow"
        expected = shapes_of(self.layout, self.sizes, self.width, self.depth, parts_read(self.sizes, self.extras))
        if {name: tensor.shape for name, tensor in tensors.items()} != expected:
            return f"its tensors do not fit width {self.width} and depth {self.depth}"
        if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
            return "it holds numbers that are not finite"
        return None
