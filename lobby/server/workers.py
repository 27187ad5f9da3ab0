"""A capped pool of processes, for work that would hold up the event loop."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any, TypeVar

from lobby.messages import Refusal

T = TypeVar("T")

MAX_BACKLOG = 150


def busy() -> Refusal:
    return Refusal("The lobby is too busy just now. Try again in a moment.", 503)


def internal_error() -> Refusal:
    return Refusal("The lobby met an internal error. Its host will find it in the log.", 500)


class Workers:
    """With a size of 0 the work is done on one thread of this process."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._backlog = 0
        self._pool = self._new_pool()

    async def run(self, work: Callable[..., T], *args: Any) -> T:
        """Raises Refusal if too much is waiting, or if the worker was killed."""
        if self._backlog >= MAX_BACKLOG:
            raise busy()
        pool = self._pool
        self._backlog += 1
        try:
            return await asyncio.wrap_future(pool.submit(work, *args))
        except BrokenExecutor as error:
            if pool is self._pool:
                self._pool = self._new_pool()
            raise busy() from error
        finally:
            self._backlog -= 1

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _new_pool(self) -> Executor:
        if not self._size:
            return ThreadPoolExecutor(1)
        # A fork would copy the database's connections, and locks held by other threads.
        return ProcessPoolExecutor(self._size, multiprocessing.get_context("spawn"), _prepare)


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # Sockets and the relay come first.
    threading.Thread(target=_end_with_the_lobby, daemon=True).start()


def _end_with_the_lobby() -> None:
    if lobby := multiprocessing.parent_process():
        lobby.join()
        os._exit(0)
