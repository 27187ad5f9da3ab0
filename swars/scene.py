"""What to show, in terms that any front end can draw.

Places are field pixels from the bottom left corner; velocities are pixels a tick; headings are
radians, anticlockwise from the right. A `side` is a slot, and gives a thing that player's colour.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

FIELD_WIDTH = 1280
FIELD_HEIGHT = 720
NEUTRAL = -1
AMMUNITION = "ammo"
"""A gauge of this name is also shown at its player's own ship."""

Point = tuple[float, float]


class Look(StrEnum):
    """The shapes that every front end can draw."""

    SHIP = "ship"
    TORPEDO = "torpedo"
    MARKER = "marker"
    PLANET = "planet"
    SUN = "sun"
    ASTEROID = "asteroid"
    WORMHOLE = "wormhole"
    HALO = "halo"
    """A faint circle that shows a reach, such as a gravity field's."""
    COW = "cow"
    RANCH = "ranch"
    DRONE = "drone"
    DART = "dart"
    BRUTE = "brute"
    RING = "ring"
    CROSS = "cross"


@dataclass(frozen=True)
class Body:
    key: str
    """The same from tick to tick, so that a front end can ease a correction."""
    look: Look
    place: Point
    radius: float
    velocity: Point = (0.0, 0.0)
    heading: float = 0.0
    side: int = NEUTRAL
    variant: int = 0
    """Tells apart bodies of one look: a planet's colour, a pair of wormholes."""
    thrusting: bool = False
    faint: bool = False
    """Not in force now: a shielded ship, a ranch that is still shut."""


@dataclass(frozen=True, eq=False)
class Crowd:
    """Many things of one look, each heading along its velocity."""

    look: Look
    radius: float
    places: NDArray[np.floating]
    """Shape (n, 2), like `velocities`."""
    velocities: NDArray[np.floating]
    sides: NDArray[np.integer]


@dataclass(frozen=True)
class Line:
    points: tuple[Point, ...]
    side: int = NEUTRAL
    dotted: bool = False
    """Draw a dot at each point, and nothing between them."""
    fences: bool = False
    """It is an upright box, and what lies outside is shaded as out of bounds."""


@dataclass(frozen=True)
class Label:
    text: str
    place: Point
    """Of its centre."""
    size: float = 18
    side: int = NEUTRAL


@dataclass(frozen=True)
class Gauge:
    """A small count beside the score: ammunition, lives, bursts."""

    name: str
    value: int
    most: int
    side: int = NEUTRAL


class Effect(StrEnum):
    """What a front end can show and sound."""

    SHOT = "shot"
    KILL = "kill"
    """A ship explodes."""
    POP = "pop"
    """Something small explodes."""
    WARP = "warp"
    BURST = "burst"
    BRAKE = "brake"
    LASSO = "lasso"
    PICKUP = "pickup"
    FANFARE = "fanfare"


@dataclass(frozen=True)
class Event:
    """Something that just happened. `name` survives a rollback, so it is played only once."""

    effect: Effect
    side: int
    ordinal: int
    place: Point
    heading: float = 0.0

    @property
    def name(self) -> tuple[Effect, int, int]:
        return self.effect, self.side, self.ordinal


@dataclass(frozen=True)
class Tally:
    """A line of the result screen, with a value for each slot."""

    name: str
    values: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Scene:
    bodies: tuple[Body, ...] = ()
    crowds: tuple[Crowd, ...] = ()
    lines: tuple[Line, ...] = ()
    labels: tuple[Label, ...] = ()
    gauges: tuple[Gauge, ...] = ()
    events: tuple[Event, ...] = ()
    """Those of about the last second: a front end may skip ticks, and plays what is new to it."""
    tallies: tuple[Tally, ...] = ()
    goal: int | None = None
    """The score that wins, where one does."""
    seconds_left: int | None = None


@dataclass(frozen=True)
class View:
    """Who is looking."""

    slot: int | None = None
    """None for a spectator."""
    pointer: Point = (FIELD_WIDTH / 2, FIELD_HEIGHT / 2)
    held: frozenset[str] = frozenset()
    """The actions whose keys are down."""
