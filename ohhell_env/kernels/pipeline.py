"""Where kernels are compiled differently from plain Numba."""

from typing import Any

from numba.core import config, ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import AnnotateTypes, NopythonRewrites, NopythonTypeInference
from numba.core.types.npytypes import Array
from numba.core.types.scalars import Integer
from numba.core.untyped_passes import LiteralPropagationSubPipelinePass

from ohhell_env.kernels.lifetimes import CheckLifetimes
from ohhell_env.kernels.symbols import name_by_content

# They serve `inspect_types` and `isinstance`, which kernels do without.
_NEEDLESS = (AnnotateTypes, LiteralPropagationSubPipelinePass)


@register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndexes(FunctionPass):  # type: ignore[misc]
    """Numba tests every signed index, to count a negative one from the end. That would be a third of the
    instructions in an observation writer. So in a kernel a negative index is out of bounds.
    """

    _name = "ohhell_unsigned_indexes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            is_indexing = isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem"
            if is_indexing and isinstance(signature.args[0], Array) and isinstance(signature.args[1], Integer):
                array, _, *value = signature.args
                del state.calltypes[node]  # it refuses to overwrite
                state.calltypes[node] = signature.replace(args=(array, Integer("uint64"), *value))
        return True


class KernelCompiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        name_by_content(self.state)
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(CheckLifetimes, NopythonTypeInference)
        pipeline.add_pass_after(_UnsignedIndexes, NopythonRewrites)
        pipeline.passes = [each for each in pipeline.passes if each[0] not in _NEEDLESS]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        """Outside a `wide_kernel`, loops run over a few seats or cards, and vectorising costs more than it saves."""
        # Numba's compiler lock is held.
        usual, config.LOOP_VECTORIZE = config.LOOP_VECTORIZE, bool(self.state.flags.fastmath)
        try:
            return super().compile_extra(function)
        finally:
            config.LOOP_VECTORIZE = usual
