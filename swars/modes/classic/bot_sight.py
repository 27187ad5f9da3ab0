"""What a bot makes of a scene. Places and velocities are complex numbers, in pixels and ticks."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from swars.scene import FIELD_HEIGHT, FIELD_WIDTH, Look, Scene

Places = NDArray[np.complex128]
Reals = NDArray[np.float64]

TERRAIN = Look.PLANET, Look.SUN, Look.ASTEROID, Look.WORMHOLE
FORESIGHT_TICKS = 55


class Mover(NamedTuple):
    place: complex
    velocity: complex
    radius: float

    def after(self, ticks: float) -> complex:
        return self.place + self.velocity * ticks


@dataclass(frozen=True)
class Sight:
    """One glance at the screen."""

    me: Mover | None
    foe: Mover | None
    destination: complex | None
    loaded: bool
    corners: tuple[complex, complex]
    scene: Scene

    @classmethod
    def of(cls, scene: Scene, slot: int) -> Self:
        me = foe = destination = None
        for body in scene.bodies:
            if body.look is Look.SHIP:
                ship = Mover(complex(*body.place), complex(*body.velocity), body.radius)
                me, foe = (ship, foe) if body.side == slot else (me, ship)
            elif body.look is Look.MARKER:
                destination = complex(*body.place)
        loaded = all(gauge.value for gauge in scene.gauges if gauge.side == slot)
        return cls(me, foe, destination, loaded, corners_of(scene), scene)

    def inside(self, places: Places, margin: float = 0) -> Places:
        low, high = self.corners
        x = np.minimum(np.maximum(places.real, low.real + margin), high.real - margin)
        y = np.minimum(np.maximum(places.imag, low.imag + margin), high.imag - margin)
        return x + 1j * y


def corners_of(scene: Scene) -> tuple[complex, complex]:
    """The field's bottom left and top right."""
    for line in scene.lines:
        if line.fences:
            xs, ys = zip(*line.points, strict=True)
            return complex(min(xs), min(ys)), complex(max(xs), max(ys))
    return 0j, complex(FIELD_WIDTH, FIELD_HEIGHT)


class Threats(NamedTuple):
    """All that could destroy my ship, each taken to keep its speed and direction."""

    places: Places
    velocities: Places
    radii: Reals

    @classmethod
    def of(cls, scene: Scene, slot: int, age: int) -> Self:
        """Where the things in a scene that is `age` ticks old must be by now."""
        terrain = [body for body in scene.bodies if body.look in TERRAIN]
        rows = [np.array([(*b.place, *b.velocity, b.radius) for b in terrain]).reshape(-1, 5)]
        for crowd in scene.crowds:
            radius = 0 if crowd.look is Look.TORPEDO else crowd.radius
            radii = np.full((len(crowd.sides), 1), radius)
            table = np.concatenate((crowd.places, crowd.velocities, radii), axis=1)
            rows.append(table[crowd.sides != slot])
        x, y, dx, dy, sizes = np.concatenate(rows).T
        velocities = dx + 1j * dy
        return cls(x + 1j * y + velocities * age, velocities, sizes)

    def danger(self, start: complex, ends: Places, speed: float, clearance: float) -> Reals:
        """For a flight to each end and a halt there: 0 if nothing comes within `clearance`."""
        if not self.places.size:
            return np.zeros(ends.size)
        way = (ends - start)[:, None]
        flight = np.abs(way) / speed + 1e-9
        course = way / flight
        flight = np.minimum(flight, FORESIGHT_TICKS)
        offset, closing = self.places - start, self.velocities - course
        flying = self._danger(offset, closing, 0, flight, clearance)
        halted = self._danger(
            offset + closing * flight, self.velocities, flight, FORESIGHT_TICKS - flight, clearance
        )
        total: Reals = np.maximum(flying, halted).sum(axis=1)
        return total

    def _danger(
        self, offset: Places, closing: Places, start: Reals | int, ticks: Reals, clearance: float
    ) -> Reals:
        nearest = -(offset * closing.conj()).real / (np.abs(closing) ** 2 + 1e-9)
        nearest = np.minimum(np.maximum(nearest, 0), ticks)
        depth = np.maximum(clearance + self.radii - np.abs(offset + closing * nearest), 0)
        # What is further off in time leaves room for another dodge.
        weighted: Reals = depth / (10 + start + nearest)
        return weighted
