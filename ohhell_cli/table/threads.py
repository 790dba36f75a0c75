"""Agents think and kernels compile for seconds, so neither may run in the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")


class StoppingError(Exception):
    """The server was stopped before the work was done."""


async def in_thread(work: Callable[..., Result], *arguments: object, lock: asyncio.Lock | None = None) -> Result:
    """Uses no pool: slow agents could fill one, and Python would wait for its threads after Ctrl+C."""
    future = Future[Result]()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work(*arguments))
        except BaseException as error:
            future.set_exception(error)

    try:
        async with lock or asyncio.Lock():
            threading.Thread(target=run, daemon=True).start()
            return await asyncio.wrap_future(future)
    except asyncio.CancelledError:  # which uvicorn would print as a traceback
        raise StoppingError("the server has been stopped") from None
