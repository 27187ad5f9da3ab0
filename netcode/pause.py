"""The pause while the opponent is silent, and the 30 s after which a match is given up."""

PAUSE_LIMIT = 30.0
RECOVERY_SECONDS = 0.5
NOTICEABLE_SECONDS = 0.25
"""A shorter hold is a stutter, which a message would only make worse."""


class Pause:
    """A pause ends only when play has run freely for a while, so dripping ticks cannot reset it."""

    def __init__(self) -> None:
        self.held = False
        self.seconds = 0.0
        self.total_seconds = 0.0
        """All the time held during play. A hold in the countdown only evens out the start."""
        self._free_seconds = 0.0

    @property
    def noticeable(self) -> bool:
        return self.held and self.seconds >= NOTICEABLE_SECONDS

    def note_tick(self, held: bool, duration: float, in_play: bool) -> None:
        self.held = held
        if held:
            self.seconds += duration
            self.total_seconds += duration if in_play else 0.0
            self._free_seconds = 0.0
        else:
            self._free_seconds += duration
            recovered = self._free_seconds >= RECOVERY_SECONDS
            self.seconds = 0.0 if recovered else max(self.seconds - duration, 0.0)
