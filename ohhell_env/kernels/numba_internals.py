"""The private parts of Numba that `kernels/` leans on, each with what it buys.

An override that Numba no longer calls would fail silently. So each part is looked up before any kernel is defined, and
the range of Numba versions in `pyproject.toml` is closed at the top. Read this list against Numba's source to widen it.
"""

import inspect
import pkgutil

import numba

# Each name under `numba.core` has the parameters that it must begin with.
INTERNALS = {
    # `cache.py`. Numba's own cache misses a change in an imported file, and its index is lost to racing processes.
    "dispatcher.Dispatcher.compile": "self sig",
    "caching.NullCache.load_overload": "self sig target_context",
    "caching.NullCache.save_overload": "self sig cres",
    "compiler.CompileResult._reduce": "self",
    "compiler.CompileResult._rebuild": "target_context libdata fndesc env",
    "codegen.CPUCodegen.magic_tuple": "self",
    "runtime.rtsys.initialize": "ctx",
    # `symbols.py`. Numba's names come from counters, which two processes can bring to the same value.
    "base.BaseContext.mangler": "self name types abi_tags uid",
    "funcdesc.default_mangler": "name argtypes abi_tags uid",
    "codegen.JITCodeLibrary._optimize_final_module": "self",
    # It also leaves a callee's machine code to its callers, which takes a quarter off the first run.
    "codegen.JITCodeLibrary._get_module_for_linking": "self",
    "codegen.JITCodeLibrary._finalize_dynamic_globals": "self",
    # `compile.py`. A callee is compiled once for all widths of integer, and with no wrapper for Python, which shortens
    # the first run. A promise that arguments never overlap speeds up the encodings.
    "dispatcher._DispatcherBase.get_call_template": "self args kws",
    "dispatcher._FunctionCompiler._customize_flags": "self flags",
    # `pipeline.py` and `lifetimes.py`, which say what their passes are for.
    "compiler.CompilerBase.compile_extra": "self func",
    "compiler.DefaultPassBuilder.define_nopython_pipeline": "state",
    "compiler_machinery.PassManager.add_pass_after": "self pass_cls location",
}


def check_numba() -> None:
    for name, expected in INTERNALS.items():
        try:
            found = list(inspect.signature(pkgutil.resolve_name(f"numba.core.{name}")).parameters)
        except (ImportError, AttributeError):
            found = []
        if found[: len(expected.split())] != expected.split():
            raise ImportError(
                f"ohhell-env cannot run on Numba {numba.__version__}, which has changed numba.core.{name}. "
                "Install ohhell-env again with pip, which picks a Numba that it supports."
            )
