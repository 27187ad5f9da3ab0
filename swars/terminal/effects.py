"""How each `Effect` is drawn in dots. A terminal plays no sound."""

from collections import deque
from collections.abc import Iterable
from math import pi
from typing import NamedTuple

import numpy as np

from swars.scene import Effect, Event
from swars.terminal import palette
from swars.terminal.dots import Dots, circle
from swars.terminal.palette import faded, mixed, of_side

MOST_AT_ONCE = 48


class Spray(NamedTuple):
    """Sparks that fly out from a place, and a ring that grows or shrinks round it."""

    seconds: float
    ink: int
    sparks: int = 0
    reach: float = 0
    bearing: float = 0
    """Of the sparks, from the event's heading."""
    spread: float = pi
    ring: tuple[float, float] | None = None


SPRAYS = {
    Effect.SHOT: Spray(0.15, palette.WHITE, 7, 52, spread=0.4),
    Effect.KILL: Spray(0.9, palette.FLAME, 90, 130, ring=(15, 120)),
    Effect.POP: Spray(0.4, palette.FLAME, 14, 40),
    Effect.WARP: Spray(0.5, palette.ACCENT, ring=(110, 25)),
    Effect.BURST: Spray(0.45, palette.FLAME, 26, 90, bearing=pi, spread=0.4),
    Effect.BRAKE: Spray(0.3, palette.ACCENT, 14, 55, spread=0.8),
    Effect.LASSO: Spray(0.25, palette.WHITE, ring=(15, 42)),
    Effect.PICKUP: Spray(0.5, palette.GOOD, 12, 45, ring=(15, 60)),
    Effect.FANFARE: Spray(1.1, palette.GOOD, 70, 200, ring=(25, 150)),
}

_CHANCE = np.random.default_rng(0).random((2, 128))


class Effects:
    def __init__(self) -> None:
        self._playing: deque[tuple[Event, float]] = deque(maxlen=MOST_AT_ONCE)

    def start(self, events: Iterable[Event], now: float) -> None:
        self._playing.extend((event, now) for event in events)

    def draw(self, dots: Dots, now: float, reduced_motion: bool) -> None:
        for event, began in tuple(self._playing):
            spray = SPRAYS[event.effect]
            if (age := (now - began) / spray.seconds) >= 1:
                self._playing.remove((event, began))
                continue
            place, ink = complex(*event.place), of_side(event.side, spray.ink)
            if reduced_motion:
                ring = circle(spray.ring[1] / 3 if spray.ring else 15, 2 * dots.viewport.dot)
                dots.plot(place + ring, faded(ink, 1 - age))
                continue
            travelled = 1 - (1 - age) ** 2.5
            if spray.ring:
                radius = spray.ring[0] + (spray.ring[1] - spray.ring[0]) * travelled
                dots.plot(
                    place + circle(radius, 1.5 * dots.viewport.dot), faded(ink, 1 - age * 0.8)
                )
            turns, speeds = np.roll(_CHANCE, event.ordinal % 128, axis=1)[:, : spray.sparks]
            angles = event.heading + spray.bearing + (2 * turns - 1) * spray.spread
            sparks = place + (0.2 + 0.8 * speeds) * spray.reach * travelled * np.exp(1j * angles)
            dots.plot(sparks, faded(mixed(spray.ink, ink, min(2 * age, 1)), 1.25 - age))
