"""All that the shared code needs from a family of games."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ohhell_env._kernels.compile import Array, Record
from ohhell_env._layout import Layout
from ohhell_env._loops import EncodingLoops, MatchLoops

if TYPE_CHECKING:
    from ohhell_env._view import View

ENCODINGS = ("absolute", "relative")


class Encoding(NamedTuple):
    version: int  # changes with any feature or action id; weights name the one they were trained on
    layout: Callable[[Any], Layout]
    loops: EncodingLoops


class Family(NamedTuple):
    """Each callable takes the family's rules object first."""

    state: np.dtype[Any]
    loops: MatchLoops
    encodings: Mapping[str, Encoding]
    view: type[View]
    resample: Callable[[Any, Array, int], Array]  # (a view's record, a key) -> a whole state
    fix_deal: Callable[[Any, Array, Mapping[str, Any]], None]  # re-deals a round that has not begun
    deal_of: Callable[[Any, Record], dict[str, Any]]  # the reverse of fix_deal
    result_of: Callable[[Any, Record], Any]  # a finished round's line of the score sheet
    why_illegal: Callable[[Any, Array, int], str]
