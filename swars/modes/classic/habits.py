"""Foretells an opponent's flight from what it did at like moments, earlier in the match."""

from collections import deque

import numpy as np

from swars.modes.classic.bot_sight import Places, Reals, Sight

FUTURE = 24
"""How many glances of what followed are kept for each moment."""
MOMENTS = 1500
NEIGHBOURS = 16
TRAITS = 7
DRIFT_GLANCES = 12


class Habits:
    """Flights are kept as seen along the line from me to the opponent, so they carry over."""

    def __init__(self, ship_speed: float, glance_ticks: int) -> None:
        self._speed, self._glance_ticks = ship_speed, glance_ticks
        self._traits = np.zeros((MOMENTS, TRAITS))
        self._futures = np.zeros((MOMENTS, FUTURE), np.complex128)
        self._count = 0
        self._recent: deque[tuple[complex, complex, tuple[float, ...]]] = deque(maxlen=FUTURE + 1)
        """The place, my line of sight and the traits, at each of the latest glances."""
        self._velocity = 0j
        self._steady_for = 0
        self._seen: Sight | None = None

    @property
    def drift(self) -> complex:
        """Its mean velocity of late, in which a weave cancels out."""
        glances = min(len(self._recent) - 1, DRIFT_GLANCES)
        if glances < 1:
            return self._velocity
        way = self._recent[-1][0] - self._recent[-1 - glances][0]
        return way / (glances * self._glance_ticks)

    def note(self, seen: Sight) -> None:
        me, foe, recent = seen.me, seen.foe, self._recent
        has_jumped = foe and recent and abs(foe.place - recent[-1][0]) > 30 * self._speed
        if not foe or has_jumped:
            recent.clear()
        if not foe:
            return
        self._seen = seen
        has_turned = abs(foe.velocity - self._velocity) > self._speed / 3
        self._velocity, self._steady_for = foe.velocity, 0 if has_turned else self._steady_for + 1
        way = foe.place - (me.place if me else sum(seen.corners) / 2)
        sight = way / abs(way) if way else 1
        velocity, drift = (v / sight / self._speed for v in (foe.velocity, self.drift))
        ahead = np.array([foe.after(30)])
        traits = (
            *(2 * velocity.real, 2 * velocity.imag, drift.real, drift.imag),
            min(self._steady_for, 16) / 5,
            min(abs(way), 600) / 300,
            abs((seen.inside(ahead) - ahead).item()) / 60,
        )
        recent.append((foe.place, sight, traits))
        if len(recent) > FUTURE:
            (start, line, earlier), *after = recent
            row, self._count = self._count % MOMENTS, self._count + 1
            self._traits[row] = earlier
            self._futures[row] = [(place - start) / line for place, _, _ in after]

    def meetings(self, muzzle: complex, age: int, shot_speed: float) -> tuple[Places, Reals]:
        """Where a shot fired now might meet an opponent seen `age` ticks ago, with each weight."""
        assert self._seen
        place, sight, traits = self._recent[-1]
        ticks = np.arange(1, FUTURE + 1) * self._glance_ticks
        unlike = ((self._traits[: self._count] - traits) ** 2).sum(axis=1)
        alike = unlike.argsort(kind="stable")[:NEIGHBOURS]
        guesses = np.outer([self._velocity, self.drift, self._velocity / 2, 0], ticks)
        flights = self._seen.inside(place + np.vstack((self._futures[alike] * sight, guesses)))
        weights = np.append(1 / (0.3 + unlike[alike]), (1.0, 1.0, 0.5, 0.3))
        # Between two glances, the shot overtakes the flight.
        lead = np.abs(flights - muzzle) - shot_speed * (ticks - age)
        after = np.clip((lead > 0).sum(axis=1), 1, FUTURE - 1)
        rows = np.arange(len(flights))
        before_lead, after_lead = lead[rows, after - 1], lead[rows, after]
        share = np.minimum(before_lead / np.maximum(before_lead - after_lead, 1e-9), 12)
        start = flights[rows, after - 1]
        return self._seen.inside(start + (flights[rows, after] - start) * share), weights
