"""What a bot sees. Places are pixels from the bottom left corner, and times are seconds."""

from collections.abc import Sequence
from math import inf, sqrt
from random import Random
from typing import Any, Final, NamedTuple

from swars.bots.orders import Pixel, pixel
from swars.bots.vector import BotMistake, Pair, Vector

TICKS_A_SECOND = 60
"""`netcode.game.TICK_RATE`, whose import would slow the start of every bot."""
MAX_MARKS = 100
MAX_MARK_LETTERS = 80

Seen = tuple[str, float, float, float, float, float, bool]
"""A `Thing`, flat: its kind, place, velocity and radius, and whether it is alive."""
ALIVE: Final = 6
Mark = tuple[Pixel, Pixel | int | str]
"""A place, with a line's other end, a circle's radius, or a text."""


class Thing(NamedTuple):
    kind: str
    """ship, torpedo, planet, sun, asteroid, wormhole, gravity, drone, dart or brute."""
    place: Vector
    """For a ship that is dead, where it was last seen."""
    velocity: Vector
    """In pixels a second."""
    radius: float
    alive: bool

    def after(self, seconds: float) -> Vector:
        """Where it will be, if it keeps its speed and direction."""
        return self.place + self.velocity * seconds


class Score(NamedTuple):
    mine: int
    theirs: int


class Edges(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


class Glance(NamedTuple):
    """A view as plain data, which can be sent to a bot's process."""

    tick: int
    me: Seen
    opponent: Seen
    partner: Seen | None
    enemies: Sequence[Seen]
    torpedoes: Sequence[Seen]
    my_torpedoes: Sequence[Seen]
    terrain: Sequence[Seen]
    gravity: Sequence[Seen]
    destination: tuple[float, float]
    rounds: float
    lives: float
    can_fire: bool
    score: tuple[int, int]
    edges: tuple[float, float, float, float]
    seconds_left: float
    ship_speed: int
    torpedo_speed: int


class BotView:
    """One look at the screen. A count that the mode does not limit is `math.inf`."""

    def __init__(self, glance: Glance, random: Random, marks: list[Mark]) -> None:
        self.me = _thing(glance.me)
        self.opponent = _thing(glance.opponent)
        """The other ship. In swarm, the nearest enemy, which is not `alive` if there is none."""
        self.partner = glance.partner and _thing(glance.partner)
        """The other ship in swarm for two, and otherwise None."""
        self.enemies = [*map(_thing, glance.enemies)]
        """All that there is to shoot at, the nearest first."""
        self.torpedoes = [*map(_thing, glance.torpedoes)]
        """Those that can hit me, the nearest first."""
        self.my_torpedoes = [*map(_thing, glance.my_torpedoes)]
        self.terrain = [*map(_thing, glance.terrain)]
        """Planets, suns, asteroids and wormholes, the nearest first."""
        self.gravity = [*map(_thing, glance.gravity)]
        """The circles inside which a torpedo bends toward the middle."""
        self.destination = Vector(*glance.destination)
        """Where my ship is flying to, or where it has halted."""
        self.rounds = glance.rounds
        """How many torpedoes my magazine holds now."""
        self.lives = glance.lives
        self.can_fire = glance.can_fire
        """Whether a `fire` order would launch a torpedo now."""
        self.score = Score(*glance.score)
        self.edges = Edges(*glance.edges)
        """Of the field. In ranked they close in."""
        self.tick = glance.tick
        """There are sixty in a second."""
        self.seconds = glance.tick / TICKS_A_SECOND
        """Since the match began."""
        self.seconds_left = glance.seconds_left
        self.ship_speed = glance.ship_speed
        self.torpedo_speed = glance.torpedo_speed
        self.random = random
        """Seeded by the match, so the same match gives the same numbers."""
        self._glance, self._marks = glance, marks

    def __repr__(self) -> str:
        shown = (f"{name}={value!r}" for name, value in vars(self).items() if name[0] != "_")
        return f"BotView({', '.join(shown)})"

    def aim_at(self, target: Thing) -> Vector:
        """Where a torpedo fired now would meet a target that keeps its speed and direction."""
        if not isinstance(target, Thing):
            raise BotMistake("aim_at needs a whole thing, such as view.opponent, with no .place.")
        seconds = _meeting(target.place - self.me.place, target.velocity, self.torpedo_speed)
        return target.after(seconds)

    def time_until_hit(
        self, thing: Thing, flying_to: Pair | None = None, margin: float = 0
    ) -> float:
        """The seconds until it comes within `margin` pixels of my ship, or else `math.inf`.

        It keeps its speed and direction. My ship flies to its destination, or to the place
        `flying_to`, and halts there.
        """
        end = self.destination if flying_to is None else self.inside(flying_to)
        way, reach = end - self.me.place, self.me.radius + thing.radius + margin
        flight = way.length / self.ship_speed
        closing = thing.velocity - way.resized(self.ship_speed)
        if (seconds := _touching(thing.place - self.me.place, closing, reach)) <= flight:
            return seconds
        return flight + _touching(thing.after(flight) - end, thing.velocity, reach)

    def inside(self, place: Pair, margin: float = 0) -> Vector:
        """The nearest place that is on the field, and `margin` pixels from its edges."""
        (x, y), (left, bottom, right, top) = place, self.edges
        return Vector(
            min(max(x, left + margin), right - margin), min(max(y, bottom + margin), top - margin)
        )

    def draw_line(self, start: Pair, end: Pair) -> None:
        """Marks show on the field until the next call of `act`, and change nothing."""
        self._mark((pixel(start, "draw_line"), pixel(end, "draw_line")))

    def draw_circle(self, place: Pair, radius: float = 10) -> None:
        self._mark((pixel(place, "draw_circle"), round(float(min(abs(radius), 2000)))))

    def draw_text(self, place: Pair, text: object) -> None:
        self._mark((pixel(place, "draw_text"), str(text)[:MAX_MARK_LETTERS]))

    def _mark(self, mark: Mark) -> None:
        if len(self._marks) < MAX_MARKS:
            self._marks.append(mark)


def glance_of(view: BotView) -> Glance:
    return view._glance  # noqa: SLF001


def _thing(seen: Sequence[Any]) -> Thing:
    kind, x, y, dx, dy, radius, alive = seen
    return Thing(kind, Vector(x, y), Vector(dx, dy), radius, alive)


def _meeting(offset: Vector, velocity: Vector, speed: float) -> float:
    """When a shot can meet a target. For one that outruns it, when it reaches where that is now."""
    surplus = speed**2 - velocity.dot(velocity)
    if surplus <= 0:
        return offset.length / speed
    receding = offset.dot(velocity)
    return (receding + sqrt(receding**2 + surplus * offset.dot(offset))) / surplus


def _touching(offset: Vector, closing: Vector, reach: float) -> float:
    """When a point that starts at `offset` first comes within `reach` of the origin."""
    gap, nearing = offset.dot(offset) - reach**2, -offset.dot(closing)
    if gap <= 0:
        return 0.0
    root = nearing**2 - closing.dot(closing) * gap
    return gap / (nearing + sqrt(root)) if nearing > 0 and root >= 0 else inf
