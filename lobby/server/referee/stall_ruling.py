"""Whose fault a stall is.

Time is counted only between testimonies that the lobby really heard, so its own downtime costs
nobody anything. A side is charged for the time that its frontier loses against that clock, and only
while it trails: whoever brings the proof of that frontier. One who waits for the opponent, or who
plays at full speed however far behind, pays nothing.
"""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, field, replace
from typing import Self

from lobby.messages import LONG_PAUSE
from netcode.game import TICK_RATE
from netcode.history import FIRST_TICK
from netcode.peer import MAX_AHEAD
from netcode.wire.packing import pack, unpack

ANSWER_WITHIN = 1.0
OPENING_GRACE = 2.0
BREAK_SECONDS = 3.0
"""Without testimony from either side, after which the count begins anew."""
OPEN_FOR = 10.0
"""After the last complaint."""
FULL_SPEED = 0.9
"""Of real time: pacing slows an honest peer by a few percent."""
TOLERATED_LAG = 1.0


@dataclass
class SlotClock:
    """One side's charges. Times are on the stall clock, which runs only between testimonies.

    It is stored as a list of its fields, so a new one goes last.
    """

    answered: float = 0.0
    frontier: int = FIRST_TICK
    """As it was when the side answered."""
    trailing: bool = False
    lag: float = 0.0
    """Lost time that is forgiven if it is made up: testimony arrives with jitter."""
    charged: float = 0.0
    proven: int = FIRST_TICK
    """The latest frontier, by anybody's testimony."""
    waiting_since: float = 0.0
    excused_at: int | None = None
    """The frontier at which this side may leave without losing. Playing on ends the excuse."""
    conceded: bool = False
    """Its own report shows that it quit while it was free to play."""

    def __post_init__(self) -> None:
        self.proven = max(self.proven, self.frontier)

    def silence(self, elapsed: float) -> float:
        return max(self._unproven(elapsed) - ANSWER_WITHIN, 0)

    def is_excused(self, frontier: int) -> bool:
        # The excuse may rest on the opponent's copy of the frontier, and leaving adds a few ticks.
        return self.excused_at is not None and frontier <= self.excused_at + 2 * MAX_AHEAD

    def restart(self, frontier: int, elapsed: float, away: float) -> None:
        """Silence from before a break stands, less any play that the break is too short to hold."""
        self.proven += max(frontier - self.proven - round(away * TICK_RATE), 0)
        self.charged += self.silence(elapsed)
        self._prove(frontier, elapsed)
        self.answered, self.frontier = elapsed + OPENING_GRACE, frontier

    def vouch(self, frontier: int, trailing: bool, interval: float, elapsed: float) -> None:
        """The opponent has shown this frontier. It may be an old one, so nothing is charged yet."""
        self._prove(frontier, elapsed)
        if not trailing and self._unproven(elapsed) > ANSWER_WITHIN:
            self.answered += min(interval, self.silence(elapsed))
        if self.frontier < frontier and self._unproven(elapsed) < -TOLERATED_LAG:
            # Time in hand makes up for lag, and is not saved for a later stall.
            self.answered, self.frontier, self.lag = max(self.answered, elapsed), frontier, 0.0

    def answer(self, frontier: int, opponents_frontier: int, elapsed: float) -> None:
        interval = max(elapsed - self.answered, 0)
        lost = interval * FULL_SPEED - (frontier - self.frontier) / TICK_RATE
        if self.trailing or interval > ANSWER_WITHIN or lost < 0:
            lag = max(self.lag + lost, 0)
            self.lag = min(lag, TOLERATED_LAG)
            self.charged += lag - self.lag
        trailing = frontier < opponents_frontier
        # The commands that it now trails have yet to reach it. It has the rest of its second.
        just_overtaken = trailing and not self.trailing and 0 < interval < ANSWER_WITHIN
        delivery = ANSWER_WITHIN - interval if just_overtaken else 0.0
        self.answered = elapsed + delivery
        self.frontier, self.trailing = frontier, trailing
        self._prove(frontier, elapsed)
        if frontier <= opponents_frontier:
            self.waiting_since = elapsed
        elif elapsed - self.waiting_since >= LONG_PAUSE:
            self.excused_at = frontier

    def _prove(self, frontier: int, elapsed: float) -> None:
        if frontier > self.proven:
            self.waiting_since = elapsed
        self.proven = frontier

    def _unproven(self, elapsed: float) -> float:
        """The time since its last answer that its progress does not account for."""
        played = (self.proven - self.frontier) / TICK_RATE
        return elapsed - self.answered - played / FULL_SPEED


@dataclass
class StallClock:
    last_heard: float = 0.0
    open_until: float = 0.0
    """These two are real times. `elapsed` and `SlotClock.answered` are on this clock."""
    elapsed: float = 0.0
    sides: list[SlotClock] = field(default_factory=lambda: [SlotClock(), SlotClock()])

    @classmethod
    def from_bytes(cls, packed: bytes | None) -> Self:
        if packed is None:
            return cls()
        last_heard, open_until, elapsed, sides = unpack(packed)
        return cls(last_heard, open_until, elapsed, [SlotClock(*side) for side in sides])

    def to_bytes(self) -> bytes:
        return pack(astuple(self))

    def is_open(self, now: float) -> bool:
        return now < self.open_until

    def excuse_if_unwatched(
        self, slot: int, frontier: int, arranged: float, opponent_connected: float
    ) -> None:
        """Before `hear`. The opponent's socket may be much newer than this side's last tick.

        Then the lobby cannot tell who was waiting for whom, and this side may have given up.
        """
        side = self.sides[slot]
        played_until = max(self.last_heard, arranged) + (frontier - side.proven) / TICK_RATE
        if opponent_connected - played_until >= LONG_PAUSE:
            self.excuse(slot, frontier)

    def excuse(self, slot: int, frontier: int) -> None:
        self.sides[slot].excused_at = frontier

    def concede(self, slot: int) -> None:
        self.sides[slot].conceded = True

    def hear(self, slot: int, frontiers: Sequence[int], complains: bool, now: float) -> bool:
        """Note one testimony. Returns whether it starts the clock, so that both must testify."""
        away = max(now - self.last_heard, 0)  # Nodes' clocks differ a little.
        broken = not self.is_open(now) or away > BREAK_SECONDS
        interval = 0.0 if broken else min(away, ANSWER_WITHIN)
        self.elapsed += interval
        self.last_heard = max(now, self.last_heard)
        if complains:
            self.open_until = now + OPEN_FOR
        if broken:
            for side, frontier in zip(self.sides, frontiers, strict=True):
                side.restart(frontier, self.elapsed, away)
        if not self.is_open(now):
            return False
        mine, theirs = frontiers[slot], frontiers[1 - slot]
        self.sides[slot].answer(mine, theirs, self.elapsed)
        self.sides[1 - slot].vouch(theirs, theirs < mine, interval, self.elapsed)
        return broken

    def charges(self) -> tuple[float, ...]:
        """By slot. Silence counts until anybody shows that the side had kept playing."""
        return tuple(side.charged + side.silence(self.elapsed) for side in self.sides)

    def forfeiting(self, limit: float) -> frozenset[int]:
        """The slots that have been charged the whole limit."""
        return frozenset(slot for slot, charge in enumerate(self.charges()) if charge >= limit)

    def forgiven(self) -> Self:
        """With no charges. The excuses stand."""
        sides = [replace(side, charged=0.0, lag=0.0, answered=self.elapsed) for side in self.sides]
        return replace(self, sides=sides)

    def may_leave(self, slot: int) -> bool:
        side = self.sides[slot]
        return side.is_excused(side.proven + MAX_AHEAD)
