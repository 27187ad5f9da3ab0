"""Flocking: separation, alignment and cohesion, and a pull toward the nearest player.

The field is cut into strips, and a boid heeds only the few that are nearest along its own strip
and the two beside it. So the cost grows with the number of boids, however tightly they crowd.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from swars.modes.arrays import Integers, columns, divided, square_roots
from swars.modes.fixed import HEIGHT, UNIT, WIDTH, Vector
from swars.modes.swarm.enemies import CHASES, SPEEDS, Enemies

PERSONAL_SPACE = 60 * UNIT
SIGHT = 120 * UNIT
SEPARATION = 64
"""The push between two boids in one place, in units a tick, each tick."""
ALIGNMENT_TICKS = 40
COHESION_DIVISOR = 2400
HOMING = 24
"""The push back toward the field, for a boid outside it."""
OUTSKIRTS = 400 * UNIT

_STRIP_KEY = 1 << 22
"""More than the width of the field and its outskirts."""
_STRIPS = np.array([-_STRIP_KEY, 0, _STRIP_KEY], np.int64)[:, None]
_ALONG = np.arange(-3, 4)[:, None, None]
_FAR_CORNER = np.array([[WIDTH], [HEIGHT]], np.int64)


def flown(enemies: Enemies, players: Sequence[Vector], percent: int) -> Enemies:
    """One tick on, at `percent` of each kind's usual speed."""
    places, velocities, kinds, _, _ = enemies
    push = _flocking(places, velocities) + _chase(places, players, CHASES[kinds] * percent // 100)
    push += HOMING * ((places < 0).astype(np.int64) - (places > _FAR_CORNER))
    velocities = velocities + push
    fastest = SPEEDS[kinds] * percent // 100
    velocities = divided(velocities * fastest, np.maximum(_lengths(velocities), fastest))
    places = np.maximum(np.minimum(places + velocities, _FAR_CORNER + OUTSKIRTS), -OUTSKIRTS)
    return Enemies(places, velocities, *enemies[2:])


def _flocking(places: Integers, velocities: Integers) -> Integers:
    others, real = _neighbours(places)
    offsets = places.take(others, axis=1) - places[:, None]
    # A nudge by order of arrival parts two boids that are in the very same place.
    offsets += np.sign(others - np.arange(places.shape[1]))
    distances = _lengths(offsets) + 1
    seen = real & (distances < SIGHT)
    crowding = np.maximum(PERSONAL_SPACE - distances, 0) * seen
    repulsion = (offsets * ((crowding << 10) // distances)).sum(axis=1)
    flock = np.maximum(seen.sum(axis=0), 1)
    pace = ((velocities.take(others, axis=1) - velocities[:, None]) * seen).sum(axis=1)
    centre = (offsets * seen).sum(axis=1)
    push: Integers = (
        divided(pace, flock * ALIGNMENT_TICKS)
        + divided(centre, flock * COHESION_DIVISOR)
        - divided(repulsion * SEPARATION, PERSONAL_SPACE << 10)
    )
    return push


def _neighbours(places: Integers) -> tuple[Integers, NDArray[np.bool_]]:
    """A column of candidates for each boid, and which of them exist and are not the boid itself."""
    count = places.shape[1]
    selves = np.arange(count)
    # No two keys are equal, so every sort, in every build of numpy, gives the same order.
    keys = (places[1] // PERSONAL_SPACE * _STRIP_KEY + places[0]) * count + selves
    order, beside = keys.argsort(), keys + _STRIPS * count
    ranks = keys[order].searchsorted(beside) + _ALONG
    others = order.take(ranks, mode="clip")
    # Leaving out those of other strips keeps a boid from being counted twice.
    in_strip = np.abs(keys[others] - beside) < SIGHT * count
    real = in_strip & (ranks >= 0) & (ranks < count) & (others != selves)
    return others.reshape(-1, count), real.reshape(-1, count)


def _chase(places: Integers, players: Sequence[Vector], strength: Integers) -> Integers:
    ways = columns(players or [(WIDTH // 2, HEIGHT // 2)])[:, :, None] - places[:, None]
    distances = _lengths(ways) + 1
    # A boid exactly between two players is drawn to both, so that neither slot is favoured.
    nearest = distances.min(axis=0)
    return divided((ways * (distances == nearest)).sum(axis=1) * strength, nearest)


def _lengths(vectors: Integers) -> Integers:
    return square_roots(vectors[0] * vectors[0] + vectors[1] * vectors[1])
