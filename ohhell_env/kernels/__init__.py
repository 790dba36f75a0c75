"""What every kernel is made from: the decorator and its cache, bit sets, vectors and random numbers."""

from ohhell_env.kernels.numba_internals import check_numba

check_numba()
