"""How a rodeo ship moves: straight on, or in a circle round a planet that has caught it."""

from typing import NamedTuple

from swars.modes.fixed import (
    UNIT,
    Vector,
    cross,
    dot,
    length_of,
    minus,
    per_tick,
    plus,
    scaled,
    turned,
)
from swars.modes.terrain.motion import Terrain, TerrainState

SLOWEST = per_tick(45)
"""The brake never stops a ship, which would leave it stranded."""
FASTEST = per_tick(720)
NO_PLANET = -1


class Circling(NamedTuple):
    planet: int
    radius: int
    speed: int
    """Relative to the planet."""
    sense: int
    """1 is anticlockwise, and -1 clockwise."""


class Flight(NamedTuple):
    place: Vector
    velocity: Vector
    """Never zero, so there is always a heading."""
    orbit: Circling | None = None
    escaped: int = NO_PLANET
    """The planet whose field it is still leaving, and which cannot catch it again meanwhile."""

    def flown(
        self, terrain: Terrain, before: TerrainState, now: TerrainState, decay: int
    ) -> "Flight":
        if self.orbit:
            return self._circled(self.orbit, before, now, decay)
        (x, y), velocity, _, escaped = self
        x, y = x + velocity[0], y + velocity[1]
        leaving = NO_PLANET
        for planet, field in enumerate(terrain.fields):
            centre = now.planets[planet]
            if (x - centre[0]) ** 2 + (y - centre[1]) ** 2 >= field * field:
                continue
            if planet == escaped:
                leaving = planet
                continue
            drift = minus(centre, before.planets[planet])
            if orbit := _caught(planet, minus((x, y), centre), minus(velocity, drift)):
                return Flight((x, y), velocity, orbit)
        return Flight((x, y), velocity, None, leaving)

    def burst(self, more: int) -> "Flight":
        """Faster along its heading, and out of any orbit."""
        velocity = scaled(self.velocity, min(length_of(self.velocity) + more, FASTEST))
        return self._released(self.place, velocity)

    def braked(self, less: int) -> "Flight":
        if self.orbit:
            speed = _slower(self.orbit.speed, less)
            return self._replace(orbit=self.orbit._replace(speed=speed))
        speed = _slower(length_of(self.velocity), less)
        return self._replace(velocity=scaled(self.velocity, speed))

    def carried(self, jump: Vector) -> "Flight":
        """Through a wormhole."""
        return self._released(plus(self.place, jump), self.velocity)

    def _released(self, place: Vector, velocity: Vector) -> "Flight":
        return Flight(place, velocity, None, self.orbit.planet if self.orbit else self.escaped)

    def _circled(
        self, orbit: Circling, before: TerrainState, now: TerrainState, decay: int
    ) -> "Flight":
        planet, radius, speed, sense = orbit
        radius = max(radius - decay, UNIT)
        offset = minus(self.place, before.planets[planet])
        offset = scaled(plus(offset, scaled(turned(offset, sense), speed)), radius)
        place = plus(now.planets[planet], offset)
        velocity = minus(place, self.place) if place != self.place else self.velocity
        return Flight(place, velocity, Circling(planet, radius, speed, sense))


def _caught(planet: int, offset: Vector, velocity: Vector) -> Circling | None:
    """The orbit that begins if, seen from the planet, the ship is square to it in this tick."""
    # The window is a little wider than a tick, or a planet's own turning could step over it.
    square = 0 <= 2 * dot(offset, velocity) < 3 * dot(velocity, velocity)
    if not square or offset == (0, 0):
        return None
    sense = 1 if cross(offset, velocity) > 0 else -1
    return Circling(planet, length_of(offset), min(length_of(velocity), FASTEST), sense)


def _slower(speed: int, less: int) -> int:
    return max(speed - less, min(speed, SLOWEST), 1)
