"""One game of a tournament, on a runner that outlasts it."""

from dataclasses import replace

from swars.client.drivers.runner import Runner
from swars.client.match.request import Request
from swars.client.screens.waiting import AwaitedMatchScreen
from swars.client.ui.stack import Stack

WARNING_SECONDS = 3.0


class SecondThought:
    """Makes a costly press count only if it is repeated."""

    def __init__(self, stack: Stack) -> None:
        self._stack = stack
        self._warned = "", 0.0

    def is_sure(self, warning: str) -> bool:
        now, (earlier, until) = self._stack.clock(), self._warned
        if earlier == warning and now < until:
            return True
        self._warned = warning, now + WARNING_SECONDS
        self._stack.notify(warning, WARNING_SECONDS)
        return False


class TournamentGameScreen(AwaitedMatchScreen):
    def __init__(self, stack: Stack, request: Request, runner: Runner) -> None:
        super().__init__(stack, request, runner=runner)
        self._second_thought = SecondThought(stack)
        self._has_read_result = False
        self._is_done = False

    def update(self) -> None:
        mine, latest = self._snapshot.match, self.runner.snapshot.match
        moved_on = not (mine and latest and mine.header == latest.header)
        self._is_done = moved_on or (self._has_read_result and self._recorded is not None)
        if self._is_done:
            self.stack.pop()
        else:
            super().update()
            self._snapshot = replace(self._snapshot, continues=False)  # It may be my last.

    def back(self) -> None:
        if self._snapshot.outcome:
            self._has_read_result = True
        elif self._second_thought.is_sure("Leaving loses this game. Press again to leave."):
            super().back()

    def close(self) -> None:
        if not self._is_done:
            super().close()

    def _leave_label(self) -> str:
        return "Standings"
