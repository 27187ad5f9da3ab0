"""Small passing messages, shown one after another."""

NOTICE_SECONDS = 5.0


class Notices:
    def __init__(self) -> None:
        self._queue: list[str] = []
        self._shown_until: float | None = None

    def add(self, notice: str) -> None:
        if notice not in self._queue:
            self._queue.append(notice)

    def interrupt(self, notice: str) -> None:
        """Show this one at once, and forget the others."""
        self._queue, self._shown_until = [notice], None

    def current(self, now: float) -> str | None:
        if self._shown_until is not None and now >= self._shown_until:
            del self._queue[0]
            self._shown_until = None
        if not self._queue:
            return None
        self._shown_until = self._shown_until or now + NOTICE_SECONDS
        return self._queue[0]
