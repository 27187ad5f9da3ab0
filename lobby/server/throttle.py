"""Limits of rate, kept by each node for itself."""

from collections.abc import Callable, Hashable

from lobby.messages import Refusal

MAX_REMEMBERED = 50_000


class Throttle:
    """Allows each key `count` at once, and as many again every `seconds`. None is never limited."""

    def __init__(self, count: int, seconds: float, what: str, clock: Callable[[], float]) -> None:
        self._interval = seconds / count
        self._burst = seconds - self._interval
        self._what = what
        self._clock = clock
        self._paid_off_at: dict[Hashable, float] = {}

    def check(self, key: Hashable) -> None:
        wait = self._paid_off_at.get(key, 0) - self._clock() - self._burst
        if wait > self._interval / 100:
            raise Refusal(f"Too many {self._what}. Try again in {int(wait) + 1} s.", 429)

    def spend(self, key: Hashable) -> None:
        if key is None:
            return
        self.check(key)
        paid_off_at = max(self._paid_off_at.pop(key, 0), self._clock()) + self._interval
        if len(self._paid_off_at) >= MAX_REMEMBERED:
            self._paid_off_at = dict(list(self._paid_off_at.items())[MAX_REMEMBERED // 2 :])
        self._paid_off_at[key] = paid_off_at
