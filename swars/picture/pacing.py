"""How long to leave between frames."""

from swars.client.ui.page import Page, PageLayout

IDLE_AFTER_SECONDS = 3
IDLE_CPU_SHARE = 0.08
SLOWEST_SECONDS = 0.25


class FramePacer:
    """Play gets every refresh. A menu left alone gets the frames that a little CPU can buy."""

    def __init__(self, refresh_rate: float) -> None:
        # A little under the period, so that where there is vertical sync, that sets the pace.
        self._period = 0.95 / refresh_rate
        self._cost = 0.0
        self._touched_at: float | None = None

    def touch(self, now: float) -> bool:
        """There was input. Returns whether that ends a rest."""
        rested, self._touched_at = self._resting(now), now
        return rested

    def interval(self, page: Page, now: float, cpu_seconds: float) -> float:
        """`cpu_seconds` is what the last frame cost."""
        self._cost += (cpu_seconds - self._cost) * 0.2
        if page.layout in (PageLayout.PLAY, PageLayout.BOOT) or self._touched_at is None:
            self._touched_at = now
        if not self._resting(now):
            return self._period
        return min(max(self._cost / IDLE_CPU_SHARE, self._period), SLOWEST_SECONDS)

    def _resting(self, now: float) -> bool:
        return self._touched_at is not None and now - self._touched_at > IDLE_AFTER_SECONDS
