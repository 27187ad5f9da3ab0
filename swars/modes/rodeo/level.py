"""A rodeo level: terrain, a pad, cows and a ranch. docs/levels.md explains each key."""

from dataclasses import dataclass
from functools import partial

from swars.modes.levels.schema import number, parse_level, table, tables, text
from swars.modes.terrain.layout import Spot, TerrainLayout, Traveller

MAX_COWS = 15


@dataclass(frozen=True)
class Ranch(Spot):
    radius: int = number(20, 150, 52)


@dataclass(frozen=True)
class Level(TerrainLayout):
    hint: str = text(100)
    start: Spot = table(Spot)
    ranch: Ranch = table(Ranch)
    cow: tuple[Traveller, ...] = tables(Traveller, MAX_COWS, least=1)
    launch_speed: int = number(45, 480, 150)
    bursts: int = number(0, 9, 2)
    burst_speed: int = number(10, 300, 45)
    brake_speed: int = number(10, 300, 30)
    lasso_reach: int = number(40, 300, 125)
    decay: int = number(1, 60, 2)
    """How fast an orbit shrinks, in pixels a second."""


parse_rodeo_level = partial(parse_level, Level)
