"""Whose fault a stall is.

Time is counted only between testimonies that the lobby really heard, so its own downtime costs
nobody anything. A side is charged for the time that its frontier loses against that clock, and only
while it is silent or trails the commands that it was handed. One who waits for the opponent, or
who plays at full speed however far behind, pays nothing.
"""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from typing import Self

from netcode.game import TICK_RATE
from netcode.history import FIRST_TICK
from netcode.packing import pack, unpack

ANSWER_WITHIN = 1.0
OPENING_GRACE = 2.0
BREAK_SECONDS = 3.0
"""Without testimony from either side, after which the hearing opens anew."""
OPEN_FOR = 10.0
"""After the last complaint."""
FULL_SPEED = 0.9
"""Of real time: pacing slows an honest peer by a few percent."""
TOLERATED_LAG = 1.0


@dataclass
class Side:
    answered: float = 0.0
    frontier: int = FIRST_TICK
    trailing: bool = False
    lag: float = 0.0
    """Lost time that is forgiven if it is made up: testimony arrives with jitter."""
    charged: float = 0.0


@dataclass
class StallClock:
    last_heard: float = 0.0
    open_until: float = 0.0
    """These two are real times. `elapsed` and `Side.answered` are on the hearing's own clock."""
    elapsed: float = 0.0
    sides: list[Side] = field(default_factory=lambda: [Side(), Side()])

    @classmethod
    def from_bytes(cls, packed: bytes | None) -> Self:
        if packed is None:
            return cls()
        last_heard, open_until, elapsed, sides = unpack(packed)
        return cls(last_heard, open_until, elapsed, [Side(*side) for side in sides])

    def to_bytes(self) -> bytes:
        return pack(astuple(self))

    def is_open(self, now: float) -> bool:
        return now < self.open_until

    def hear(self, slot: int, frontiers: Sequence[int], complains: bool, now: float) -> bool:
        """Note one testimony. Returns whether it opens the hearing, with a challenge to both."""
        opens = not self.is_open(now) or now - self.last_heard > BREAK_SECONDS
        if complains:
            self.open_until = now + OPEN_FOR
        if not self.is_open(now):
            return False
        if opens:
            for side, frontier in zip(self.sides, frontiers, strict=True):
                # Silence that had built up before a break is neither forgotten nor added to.
                silence = self._silence(side) if frontier == side.frontier else 0.0
                side.charged += silence
                side.answered, side.frontier = self.elapsed + OPENING_GRACE, frontier
        else:
            self.elapsed += min(max(now - self.last_heard, 0), ANSWER_WITHIN)
        self.last_heard = max(now, self.last_heard)  # Nodes' clocks differ a little.

        side = self.sides[slot]
        interval = max(self.elapsed - side.answered, 0)
        lost = interval * FULL_SPEED - (frontiers[slot] - side.frontier) / TICK_RATE
        if side.trailing or interval > ANSWER_WITHIN or lost < 0:
            lag = max(side.lag + lost, 0)
            side.lag = min(lag, TOLERATED_LAG)
            side.charged += lag - side.lag
        trailing = frontiers[slot] < frontiers[1 - slot]
        # The commands that it now trails have yet to reach it. It has the rest of its second.
        just_overtaken = trailing and not side.trailing and 0 < interval < ANSWER_WITHIN
        delivery = ANSWER_WITHIN - interval if just_overtaken else 0.0
        side.answered = self.elapsed + delivery
        side.frontier, side.trailing = frontiers[slot], trailing
        return opens

    def charges(self) -> tuple[float, ...]:
        """By slot. Silence counts until an answer shows that the side had kept playing."""
        return tuple(side.charged + self._silence(side) for side in self.sides)

    def _silence(self, side: Side) -> float:
        return max(self.elapsed - side.answered - ANSWER_WITHIN, 0)
