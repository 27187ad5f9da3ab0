"""How terrain looks."""

from collections.abc import Iterator

from swars.modes.fixed import UNIT, minus, to_pixels
from swars.modes.terrain.motion import Terrain, TerrainState
from swars.scene import Body, Look

TUMBLE = 0.012
"""Radians a tick."""


def terrain_bodies(terrain: Terrain, terrain_state: TerrainState) -> tuple[Body, ...]:
    """Gravity fields first, so that they lie beneath the rest."""
    bodies = (
        *_wormholes(terrain),
        *_planets(terrain, terrain_state),
        *_asteroids(terrain, terrain_state),
    )
    return tuple(sorted(bodies, key=lambda body: body.look is not Look.HALO))


def _planets(terrain: Terrain, terrain_state: TerrainState) -> Iterator[Body]:
    places = zip(
        terrain.planets, terrain_state.planets, terrain.after(terrain_state).planets, strict=True
    )
    for n, (planet, now, following) in enumerate(places):
        place, velocity = to_pixels(now), to_pixels(minus(following, now))
        look = Look.PLANET if n < len(terrain.layout.planet) else Look.SUN
        yield Body(f"planet {n}", look, place, planet.radius, velocity, variant=planet.colour)
        if planet.field > planet.radius:
            yield Body(f"field {n}", Look.HALO, place, planet.field, velocity)


def _asteroids(terrain: Terrain, terrain_state: TerrainState) -> Iterator[Body]:
    for n, (crossing, place) in enumerate(
        zip(terrain.crossings, terrain_state.asteroids, strict=True)
    ):
        if place:
            yield Body(
                f"asteroid {n} since {terrain_state.departures[n]}",
                Look.ASTEROID,
                to_pixels(place),
                crossing.radius / UNIT,
                to_pixels(crossing.velocity),
                heading=n + terrain_state.tick * TUMBLE * (-1) ** n,
                variant=n,
            )


def _wormholes(terrain: Terrain) -> Iterator[Body]:
    for n, ((x, y, radius), _) in enumerate(terrain.mouths):
        yield Body(f"mouth {n}", Look.WORMHOLE, to_pixels((x, y)), radius / UNIT, variant=n // 2)
