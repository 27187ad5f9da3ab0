"""The time before a match: how long it may last, and the report if no match comes."""

from netcode.peer import LINGER_SECONDS
from swars.client.match.report import AbortReason, Report
from swars.client.match.snapshot import Phase, Snapshot


class Wait:
    """`player` and `mode` are for the report. `overdue` has a gap for `limit`, in seconds."""

    def __init__(
        self,
        player: int,
        mode: str | None,
        limit: float | None = None,
        overdue: str = "No opponent came within {:g} s.",
    ) -> None:
        self._player = player
        self._mode = mode
        self._limit = limit
        self._overdue = overdue
        self._began_at: float | None = None
        self._quitting = False
        self._leave_at: float | None = None

    @property
    def quitting(self) -> bool:
        return self._quitting

    def quit(self) -> None:
        self._quitting = True

    def restart(self, now: float) -> None:
        self._began_at = now

    def seconds(self, now: float) -> float:
        """Since the wait was first asked about, or restarted."""
        if self._began_at is None:
            self._began_at = now
        return now - self._began_at

    def is_overdue(self, now: float) -> bool:
        return self._limit is not None and self.seconds(now) >= self._limit

    def snapshot(
        self,
        now: float,
        lines: tuple[str, ...],
        notice: str | None = None,
        advice: tuple[str, ...] = (),
        agreeing: bool = False,
    ) -> Snapshot:
        """`advice` is shown if the time runs out, which it does not while `agreeing` on a match."""
        if self.is_overdue(now) and not agreeing:
            return self.failed(AbortReason.TIMEOUT, self._overdue.format(self._limit), *advice)
        if self._quitting and self._leave_at is None:
            # An agreement under way is seen through and forfeited, or the opponent would wait.
            self._leave_at = now + (LINGER_SECONDS if agreeing else 0)
        left = self._leave_at is not None and now >= self._leave_at
        report = self.report(AbortReason.QUIT) if left else None
        return Snapshot(Phase.WAITING, lines=lines, notice=notice, report=report)

    def failed(self, reason: AbortReason, *lines: str) -> Snapshot:
        return Snapshot(Phase.FAILED, lines=lines, report=self.report(reason))

    def report(self, reason: AbortReason) -> Report:
        return Report.aborted(self._player, self._mode, reason)
