"""A trained network: where it may play, and what it gives there."""

import contextlib
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from ohhell_baselines.neural.belief.tells import BELIEF_WEIGHTS
from ohhell_baselines.neural.familiarity import RefusedScoringError, misreads_scoring, unfamiliar_options
from ohhell_baselines.neural.function_note import FunctionNote, Trial, features_trial, means_trial
from ohhell_baselines.neural.network import Floats, ForwardPass, Network, parts_read
from ohhell_baselines.neural.parts import read_parts
from ohhell_baselines.neural.scales import reward_scale, value_scale
from ohhell_baselines.neural.trial_matches import trial_views
from ohhell_baselines.neural.user_network import NetworkLike, UserNetwork, blamed
from ohhell_baselines.neural.weights_file import StoredWeights
from ohhell_env import Rules, Views
from ohhell_env.agents.features import Features, FeaturesLike, features_for, observe
from ohhell_env.agents.importing import reference_to
from ohhell_env.core.codec import Codec
from ohhell_env.plumbing.checks import import_extra
from ohhell_env.plumbing.refusals import BadValueError

_TRIAL_STRIDE = 4  # among the trial's views, each of which gives several numbers
_NETWORK_SLACK = 0.02  # of its largest output. A user's class may work in bfloat16, which machines round differently


@dataclass(frozen=True, eq=False)
class Weights(StoredWeights):
    _warned: set[str] = field(default_factory=set)
    _latest_codec: list[Codec | None] = field(default_factory=lambda: [None], init=False)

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
    def _ours(self) -> Network:
        return Network(self.tensors, self.depth, parts_read(self.sizes, self.extras))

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
        if (note := self.features) and features is not None:
            trial = (means_trial if note.are_means else features_trial)(features, self.trained_on[0])
            if difference := note.difference(trial):
                raise BadValueError(
                    f"{self.source} was trained on the {len(note.columns)} features of {note.name}, "
                    f"and {trial.name} now gives {difference}"
                )

    def features_at(self, rules: Rules, function: FeaturesLike) -> Features | None:
        """A function's width may depend on the table, as it does with a number for each seat."""
        features = features_for(function, rules)
        if features and self.features and features.size != len(self.features.columns):
            raise BadValueError(
                f"{self.source} was trained on {len(self.features.columns)} features, "
                f"and {features.name} gives {features.size} at this table"
            )
        return features

    def user_network(self, network: NetworkLike, features: FeaturesLike = None) -> UserNetwork:
        """Refuses a class that no longer gives what it gave with these weights."""
        built = UserNetwork(network, self.layout, self.sizes, self.tensors, self.source)
        if self.network_note and self.network_note.difference(self.network_trial(built, features)):
            raise BadValueError(
                f"{self.source} was trained with the network {self.network}, and {reference_to(network)} now gives "
                "other numbers from its weights. To adapt them to an edited class, train with --init"
            )
        return built

    def network_trial(self, network: UserNetwork, function: FeaturesLike) -> Trial:
        """The logits of the legal moves, and then the values, in one column."""
        rules, name = self.trained_on[0], self.network or ""
        views, features = trial_views(rules)[::_TRIAL_STRIDE], features_for(function, rules)

        def outputs() -> Floats:
            torch = import_extra("torch", "train")
            with torch.random.fork_rng(devices=[]), blamed(name, "as it ran"):
                torch.default_generator.seed()  # so that a network that draws at random is seen to
                logits, values = self.outputs(views, network, features)
            return np.concatenate([logits[logits > -np.inf], values])[:, None]

        return Trial(name, outputs, _NETWORK_SLACK)

    def with_network_note(self, network: NetworkLike | None, features: FeaturesLike) -> Self:
        """For saving. The class is built afresh, as it will be when they are loaded."""
        bare = replace(self, network_note=None)
        if network is not None:
            with contextlib.suppress(Exception):  # a class that cannot play on the CPU must not cost what it has learnt
                trial = bare.network_trial(bare.user_network(network), features)
                return replace(self, network_note=FunctionNote.of(trial))
        return bare

    def value_scale(self, rules: Rules) -> float:
        """The stakes tell a network the unit of the very table that it sits at."""
        return reward_scale(rules) if "stakes" in self.extras else value_scale(rules, self.trained_on)

    def misreads(self, rules: Rules) -> bool:
        return misreads_scoring(rules, self.trained_on, reads_stakes="stakes" in self.extras)

    def unfamiliar(self, rules: Rules) -> list[str]:
        return unfamiliar_options(rules, self.trained_on, reads_stakes="stakes" in self.extras)

    def check_fits(self, rules: Rules, name: str, *, plays_any_scoring: bool = False) -> None:
        """Refuses a table that it cannot play, and warns once about the options that no table in training had."""
        self.codec_for(rules)
        if self.misreads(rules) and not plays_any_scoring:
            raise RefusedScoringError(
                f"{name} cannot play scoring={rules.to_dict()['scoring']!r}, under which missing a bid can pay as "
                "much as making it: its network was never trained on that. Use search or champion, or train one on it"
            )
        news = self.unfamiliar(rules)
        message = f"{name} was not trained with {', '.join(news)}, so it may play weakly"
        if news and message not in self._warned:
            self._warned.add(message)
            warnings.warn(message, stacklevel=2)

    def logits(self, views: Views) -> Floats:
        return self.outputs(views)[0]

    def outputs(
        self,
        views: Views,
        network: ForwardPass | None = None,
        features: Features | None = None,
        profiles: Floats | None = None,
    ) -> tuple[Floats, Floats]:
        """Logits for the actions of its encoding, with minus infinity for those that are masked, and values."""
        codec, player = self.codec_for(views.rules), network or self._ours
        observations, masks = observe(codec, features, views)
        parts = read_parts(
            player.reads, codec, observations, masks, views, self.tensors.get(BELIEF_WEIGHTS), profiles=profiles
        )
        logits, values = player(observations, masks, *parts)
        if network and (logits.shape != masks.shape or not np.isfinite(logits[masks]).all()):
            raise BadValueError(f"the network of {self.source} must give finite logits of shape {masks.shape}")
        return np.where(masks, logits, np.float32(-np.inf)), values
