"""Runs a match on its own thread, so that a slow or dragged window stalls nobody."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from queue import SimpleQueue
from threading import Thread

from netcode.game import Command
from swars.client.report import Report
from swars.client.snapshot import Phase, Snapshot


class Driver(ABC):
    """One way to have a match. After construction only the match thread touches it."""

    @abstractmethod
    def update(self, now: float) -> Snapshot:
        """Do all that is due. `now` is `time.perf_counter()`."""

    @abstractmethod
    def wait(self, now: float) -> None:
        """Sleep until there is more to do, and no longer than a tick or two."""

    @abstractmethod
    def order(self, command: Command) -> None: ...

    @abstractmethod
    def quit(self) -> None:
        """Forfeit or give up waiting. A snapshot with a report follows within seconds."""

    def rematch(self) -> None:  # noqa: B027
        pass

    def pause(self, paused: bool) -> None:  # noqa: B027
        """Only a match with no other person in it obeys."""

    def close(self) -> None:  # noqa: B027
        pass


class Runner:
    """A front end's handle on a match. Every method may be called from any thread."""

    def __init__(self, driver: Driver) -> None:
        self.snapshot = driver.update(time.perf_counter())
        self._driver = driver
        self._calls: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._leaving = False
        self._thread = Thread(target=self._run, name="match", daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        """False once the match has failed, or `quit` has done its work."""
        return self._thread.is_alive()

    def order(self, command: Command) -> None:
        self._calls.put(partial(self._driver.order, command))

    def rematch(self) -> None:
        self._calls.put(self._driver.rematch)

    def pause(self, paused: bool) -> None:
        self._calls.put(partial(self._driver.pause, paused))

    def quit(self) -> None:
        """Leave, forfeiting a match that is still on. Returns at once."""
        self._calls.put(self._leave)

    def finish(self) -> Snapshot:
        """Leave, wait for that to be settled, and return the last snapshot, with its report."""
        self.quit()
        self._thread.join()
        return self.snapshot

    def _leave(self) -> None:
        self._leaving = True
        self._driver.quit()

    def _run(self) -> None:
        try:
            while self.snapshot.phase is not Phase.FAILED and not (
                self._leaving and self.snapshot.report
            ):
                self._driver.wait(time.perf_counter())
                while not self._calls.empty():
                    self._calls.get()()
                self.snapshot = self._driver.update(time.perf_counter())
        except Exception as error:  # A plug-in's fault, or ours: the front end must hear of it.
            line = f"The match stopped on an internal error: {error!r}. Please report it."
            report = Report.aborted(1, None, "error")
            if stage := self.snapshot.stage:
                player = (stage.slot or 0) + 1
                report = replace(report, player=player, mode=stage.mode.name, score=stage.score)
            self.snapshot = Snapshot(Phase.FAILED, lines=(line,), report=report)
        finally:
            self._driver.close()
