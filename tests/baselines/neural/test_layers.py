"""The kernels between a network's matrix products. The trainer's tests compare the whole pass with torch."""

import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest

from ohhell_baselines.neural.layers import NORM_EPSILON, add_to_owners, normalise
from ohhell_baselines.neural.network import Layer


def test_a_hand_is_the_sum_of_its_cards_and_may_be_empty():
    hands = np.zeros((4, 2), np.float32)
    add_to_owners(np.array([[1, 2], [3, 4], [5, 6]], np.float32), np.array([0, 0, 2]), hands)
    assert hands.tolist() == [[4, 6], [0, 0], [5, 6], [0, 0]]


def test_the_norm_holds_for_rows_that_are_flat_or_far_from_zero():
    inputs = np.array([[1, 2, 6], [40001, 40002, 40006], [1e7, 1e7, 1e7]], np.float32)
    weight, bias, out = np.float32([1, 2, 3]), np.float32([0, 1, -1]), np.empty_like(inputs)
    normalise(inputs, weight, bias, out)
    expected = np.array([-2, -1, 3]) / np.sqrt(14 / 3 + NORM_EPSILON) * weight + bias
    np.testing.assert_allclose(out, [expected, expected, bias], atol=1e-6)


def test_the_sparse_product_is_the_dense_one_for_any_number_of_inputs():
    generator = np.random.default_rng(0)
    inputs = np.tril(generator.normal(size=(11, 10)), -1).astype(np.float32)  # from none to all
    weight, bias, totals = (generator.normal(size=shape).astype(np.float32) for shape in ((10, 37), 37, (11, 37)))
    expected = totals + 0.3 * (inputs @ weight + bias)
    Layer.of(weight.T, bias).add_sparse_to(totals, inputs, 0.3)
    np.testing.assert_allclose(totals, expected, atol=1e-5)


def check_products():
    generator = np.random.default_rng(0)
    for rows, depth, columns in generator.integers(1, (30, 150, 450), (60, 3)).tolist():
        shapes = (rows, depth), (columns, depth), columns, (rows, columns)
        inputs, weight, bias, totals = (generator.normal(size=shape).astype(np.float32) for shape in shapes)
        inputs *= generator.random(inputs.shape) < np.linspace(1, 0, rows)[:, None]  # from all to none
        layer, product, sparse = Layer.of(weight, bias), inputs @ weight.T + bias, totals.copy()
        added = totals + 0.5 * product
        layer.add_to(totals, inputs, 0.5)
        layer.add_sparse_to(sparse, inputs, 0.5)
        found = layer.linear(inputs), layer.rectified(inputs), totals, sparse
        np.testing.assert_allclose(found, (product, np.maximum(product, 0), added, added), atol=1e-4)
        for some in (slice(0, 1), slice(rows // 2, None), slice(-1, None)):
            assert np.array_equal(layer.linear(inputs[some]), found[0][some])


def test_the_products_are_numpys_and_a_row_does_not_depend_on_its_batch():
    check_products()


@pytest.mark.slow
def test_it_is_so_on_a_processor_with_narrow_registers_too():
    script = f"import runpy; runpy.run_path({__file__!r})['check_products']()"
    subprocess.run([sys.executable, "-c", script], env=os.environ | {"NUMBA_CPU_NAME": "generic"}, check=True)


def test_networks_in_threads_leave_the_users_numpy_its_threads():
    """In a process of its own, since the first thread that limits OpenBLAS owns it."""
    program = """
        from threadpoolctl import threadpool_info
        from ohhell_baselines import evaluate

        before = threadpool_info()
        for _ in range(3):
            evaluate("neural", matches=6000, num_threads=2, hand_sizes=[2])
        assert before and all(library in threadpool_info() for library in before)
    """
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", textwrap.dedent(program)], env=environment, check=True)
