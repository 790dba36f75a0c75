"""A Numba that has changed a private part which we use is refused, by name."""

import pkgutil
import re

import pytest

from ohhell_env.kernels.numba_internals import INTERNALS, check_numba


@pytest.mark.parametrize("replacement", [None, lambda self, other: None], ids=["gone", "other parameters"])
def test_a_changed_part_is_named(monkeypatch, replacement):
    name = "compiler.CompilerBase.compile_extra"
    assert name in INTERNALS
    owner = pkgutil.resolve_name("numba.core.compiler.CompilerBase")
    if replacement:
        monkeypatch.setattr(owner, "compile_extra", replacement)
    else:
        monkeypatch.delattr(owner, "compile_extra")
    with pytest.raises(ImportError, match=f"cannot run on Numba .*{re.escape(name)}"):
        check_numba()
