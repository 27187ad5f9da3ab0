"""The kinds of enemy, and all of them as arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from swars.modes.arrays import Integers, columns
from swars.modes.fixed import UNIT, Vector, per_tick
from swars.scene import Look


class EnemyKind(NamedTuple):
    look: Look
    radius: int
    """With one hit left in it. Each further one adds `ARMOUR`."""
    speed: int
    chase: int
    """Its acceleration toward the nearest player, in units a tick, each tick."""
    health: int
    points: int


ARMOUR = 3 * UNIT
KINDS = (
    EnemyKind(Look.DRONE, 12 * UNIT, per_tick(100), 12, 1, 10),
    # Fast and slow to turn, so it overshoots a ship that steps aside.
    EnemyKind(Look.DART, 11 * UNIT, per_tick(205), 15, 1, 25),
    EnemyKind(Look.BRUTE, 20 * UNIT, per_tick(62), 20, 5, 100),
)
DRONE, DART, BRUTE = range(len(KINDS))
RADII, SPEEDS, CHASES, HEALTHS, POINTS = np.array([kind[1:] for kind in KINDS], np.int64).T


class Enemies(NamedTuple):
    """A column an enemy. Never changed in place."""

    places: Integers
    velocities: Integers
    kinds: Integers
    health: Integers
    serials: Integers
    """Each has its own, which names its explosion."""

    @classmethod
    def new(cls, kind: int, places: Sequence[Vector], velocity: Vector, serial: int) -> "Enemies":
        kinds = np.full(len(places), kind, np.int64)
        serials = np.arange(serial, serial + len(places), dtype=np.int64)
        velocities = columns([velocity] * len(places))
        return cls(columns(places), velocities, kinds, HEALTHS[kinds], serials)

    @property
    def radii(self) -> Integers:
        radii: Integers = RADII[self.kinds] + ARMOUR * (self.health - 1)
        return radii

    def joined(self, others: "Enemies") -> "Enemies":
        return Enemies(*(np.concatenate(pair, axis=-1) for pair in zip(self, others, strict=True)))

    def only(self, keep: NDArray[np.bool_]) -> "Enemies":
        return Enemies(*(array.compress(keep, axis=-1) for array in self))

    def within(self, place: Vector, reach: int | Integers) -> NDArray[np.bool_]:
        dx, dy = self.places[0] - place[0], self.places[1] - place[1]
        close: NDArray[np.bool_] = dx * dx + dy * dy <= reach * reach
        return close

    def place_of(self, column: int) -> Vector:
        return self.places.item(0, column), self.places.item(1, column)


def no_enemies() -> Enemies:
    return Enemies.new(DRONE, (), (0, 0), 0)
