"""Terrain as a level describes it, in pixels and seconds. docs/levels.md explains each key."""

from dataclasses import dataclass
from itertools import combinations

from netcode.game import TICK_RATE, RulesError
from swars.modes.fixed import UNIT, Vector, distance_squared, from_pixels, on_circle, plus
from swars.modes.levels.schema import FORMAT, number, table, tables, text
from swars.scene import FIELD_HEIGHT, FIELD_WIDTH

BEYOND = 400
"""How far outside the field a thing may be."""


@dataclass(frozen=True)
class Spot:
    x: int = number(0, FIELD_WIDTH)
    y: int = number(0, FIELD_HEIGHT)

    @property
    def place(self) -> Vector:
        return from_pixels(self.x, self.y)


@dataclass(frozen=True)
class FarSpot(Spot):
    x: int = number(-BEYOND, FIELD_WIDTH + BEYOND)
    y: int = number(-BEYOND, FIELD_HEIGHT + BEYOND)


@dataclass(frozen=True)
class Traveller(FarSpot):
    """Something that stands at its spot, or goes round it."""

    circle: int = number(0, 600, 0)
    period: int = number(-600, 600, 20)
    """Seconds for a turn: anticlockwise, or clockwise if negative. Zero stands still."""
    phase: int = number(-360, 360, 0)

    def place_at(self, tick: int) -> Vector:
        if not self.circle:
            return self.place
        ticks = abs(self.period) * TICK_RATE or 1
        elapsed = tick if self.period > 0 else -tick
        part = self.phase * ticks + 360 * elapsed
        return plus(self.place, on_circle(self.circle * UNIT, part, 360 * ticks))


@dataclass(frozen=True)
class Planet(Traveller):
    radius: int = number(10, 150, 40)
    field: int = number(0, 400, 160)
    """The radius of its gravity field."""
    pull: int = number(0, 9000, 2400)
    """In pixels a second, each second, at the surface. It falls evenly to nothing at the edge."""
    colour: int = number(0, 5, 0)


@dataclass(frozen=True)
class Asteroid:
    start: FarSpot = table(FarSpot)
    end: FarSpot = table(FarSpot)
    radius: int = number(10, 80, 22)
    speed: int = number(20, 600, 110)
    delay_ms: int = number(0, 60_000, 0)
    rest_ms: int = number(0, 60_000, 1500)


@dataclass(frozen=True)
class Wormhole:
    a: Spot = table(Spot)
    b: Spot = table(Spot)
    radius: int = number(20, 80, 36)


@dataclass(frozen=True)
class TerrainLayout:
    format: int = number(1, FORMAT)
    title: str = text(40)
    planet: tuple[Planet, ...] = tables(Planet, 12)
    sun: tuple[Planet, ...] = tables(Planet, 8)
    asteroid: tuple[Asteroid, ...] = tables(Asteroid, 16)
    wormhole: tuple[Wormhole, ...] = tables(Wormhole, 4)

    def __post_init__(self) -> None:
        for n, asteroid in enumerate(self.asteroid, 1):
            if asteroid.start == asteroid.end:
                raise RulesError(f"Asteroid {n} ends where it starts. Move one of the two.")
        mouths = [(n, h, spot) for n, h in enumerate(self.wormhole, 1) for spot in (h.a, h.b)]
        for (n, one, here), (_, other, there) in combinations(mouths, 2):
            apart = (one.radius + other.radius) * UNIT
            if distance_squared(here.place, there.place) <= apart * apart:
                raise RulesError(f"A mouth of wormhole {n} touches another. Move them apart.")
