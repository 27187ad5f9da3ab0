"""The tick clock, and how two peers keep theirs level."""

from netcode.game import TICK_RATE

MAX_CATCH_UP = 30
"""Ticks. Time lost beyond this, as in a suspended laptop, is let go."""
MAX_SLOWING = 0.05
MAX_SLOWING_IN_COUNTDOWN = 0.25
"""Nothing moves during the countdown, so a late start can be made good unseen."""

_SMOOTHING = 0.06
_SLOWING_PER_TICK_AHEAD = 0.02
_DRIFT_LEARNING = 0.00008


class Ticker:
    """An accumulator that turns seconds into whole ticks."""

    def __init__(self, now: float) -> None:
        self.rate = 1.0
        self.ticked_at = now
        """When the latest tick was due."""

    @property
    def next_at(self) -> float:
        return self.ticked_at + 1 / (TICK_RATE * self.rate)

    def set_rate(self, rate: float) -> None:
        """1 is 60 ticks a second."""
        self.rate = rate

    def take(self, now: float) -> bool:
        """Use up one tick, if one is due."""
        self.ticked_at = max(self.ticked_at, now - MAX_CATCH_UP / TICK_RATE)
        if now < self.next_at:
            return False
        self.ticked_at = self.next_at
        return True


class Pacer:
    """Slows the side that is ahead, so that neither bears all the rollback.

    A side's lead is its own tick less the opponent's frontier. Both leads include the same
    latency, so half their difference is how far this clock is ahead.
    """

    def __init__(self) -> None:
        self._ahead = 0.0
        self._drift = 0.0

    def observe(self, my_lead: float, their_lead: float) -> None:
        self._ahead += ((my_lead - their_lead) / 2 - self._ahead) * _SMOOTHING
        # A clock that runs fast needs slowing even when level; a big gap is not such drift.
        learned = self._drift + min(self._ahead, 1.0) * _DRIFT_LEARNING
        self._drift = min(max(learned, 0.0), MAX_SLOWING)

    def rate(self, in_countdown: bool) -> float:
        limit = MAX_SLOWING_IN_COUNTDOWN if in_countdown else MAX_SLOWING
        return 1 - min(max(self._ahead * _SLOWING_PER_TICK_AHEAD + self._drift, 0.0), limit)
