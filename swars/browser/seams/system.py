"""`swars.client.system`, for a worker that has one thread and must never block it."""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Self

from swars.browser.scheduler import Answer, Scheduler
from swars.browser.shell import lent_shell

STARTS_PROCESSES = False

clock = lent_shell().clock
scheduler = Scheduler()
"""It stands for the threads of a process, so there is one."""


class Loop:
    def __init__(self, step: Callable[[bool], bool], due_at: Callable[[float], float]) -> None:
        self._task = scheduler.repeat(lambda: step(False), due_at)

    @property
    def running(self) -> bool:
        return self._task.running

    def join(self) -> None:
        """What one step leaves undone is done later."""
        self._task.step()


def run_aside(call: Callable[[], Answer]) -> Future[Answer]:
    return scheduler.run(call)


class OnlyCopy:
    """The lock of a game that has no other copy to keep out: the page lets one tab play."""

    is_locked = False

    def acquire(self) -> None:
        self.is_locked = True

    def release(self, force: bool = False) -> None:
        self.is_locked = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass


def file_lock(path: Path, seconds: float) -> OnlyCopy:
    return OnlyCopy()


def place_of_log(path: Path) -> str:
    return "the browser's console"
