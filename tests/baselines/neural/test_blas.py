"""The network plays on one thread, and leaves NumPy's setting as it found it."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import ThreadpoolController

import ohhell_env as oh
from ohhell_baselines.neural import network
from ohhell_baselines.neural.blas import ONE_THREAD


def test_products_have_one_thread_until_the_last_caller_is_done(monkeypatch):
    game, seen = oh.Game(seed=0), []
    blas = ThreadpoolController().select(filepath=[each.filepath for each in ONE_THREAD._libraries])
    if not blas.info():
        pytest.skip("this NumPy's matrix library has no setting for threads")

    def counts():
        return {each["num_threads"] for each in blas.info()}

    monkeypatch.setattr(network, "rectify", lambda *_: seen.append(counts()))
    with blas.limit(limits=3):
        oh.load_agent("neural").choose(game.view(game.current_player))
        assert (seen[0], counts()) == ({1}, {3})
        with ONE_THREAD:
            with ONE_THREAD:
                pass
            assert counts() == {1}
        assert counts() == {3}


def test_the_setting_comes_back_whichever_thread_leaves_last():
    blas = ThreadpoolController().select(filepath=[each.filepath for each in ONE_THREAD._libraries])
    before = [each["num_threads"] for each in blas.info()]
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        try:
            ONE_THREAD._set([3] * len(before))
            for thread in (first, second):
                thread.submit(ONE_THREAD.__enter__).result()
            for thread in (first, second):
                thread.submit(ONE_THREAD.__exit__).result()
            assert [each["num_threads"] for each in blas.info()] == [3] * len(before)
            with blas.limit(limits=2):  # and no thread of ours still owns it
                assert [each["num_threads"] for each in blas.info()] == [2] * len(before)
        finally:
            ONE_THREAD._set(before)
