"""Limits of rate, kept by each node for itself."""

from collections.abc import Callable, Hashable

from lobby.messages import Refusal

MAX_REMEMBERED = 50_000
WRONG_CODES_AN_ACCOUNT, WRONG_CODES_AN_ADDRESS = 30, 600
"""In ten minutes."""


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


class Guesses:
    """Limits wrong codes, of any kind. An address may be a whole school's, so it gets more."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._by_account = Throttle(WRONG_CODES_AN_ACCOUNT, 600, "wrong codes", clock)
        self._by_address = Throttle(
            WRONG_CODES_AN_ADDRESS, 600, "wrong codes from your address", clock
        )

    def check(self, address: str | None, account_id: int | None = None) -> None:
        """Before looking a code up. May raise Refusal."""
        self._by_account.check(account_id)
        self._by_address.check(address)

    def note_miss(self, address: str | None, account_id: int | None = None) -> None:
        self._by_account.spend(account_id)
        self._by_address.spend(address)
