"""Places and directions, as a bot's author works with them."""

from collections.abc import Sequence
from math import atan2, cos, degrees, dist, hypot, radians, sin
from typing import NamedTuple

Pair = Sequence[float]

ONLY_PAIRS = "Only a pair can be added to a place or taken from it, as in place + (10, 0)."


class BotMistake(ValueError):
    """It is told in a sentence that needs no exception's name before it."""


class Vector(NamedTuple):
    """A pair (x, y) that can be added, subtracted, and multiplied or divided by a number."""

    x: float
    y: float

    def __add__(self, other: Pair) -> "Vector":  # type: ignore[override]
        try:
            return Vector(self.x + other[0], self.y + other[1])
        except TypeError:
            raise BotMistake(ONLY_PAIRS) from None

    def __radd__(self, other: Pair) -> "Vector":
        return self + other

    def __sub__(self, other: Pair) -> "Vector":
        try:
            return Vector(self.x - other[0], self.y - other[1])
        except TypeError:
            raise BotMistake(ONLY_PAIRS) from None

    def __rsub__(self, other: Pair) -> "Vector":
        return -self + other

    def __neg__(self) -> "Vector":
        return Vector(-self.x, -self.y)

    def __mul__(self, factor: float) -> "Vector":  # type: ignore[override]
        return Vector(self.x * float(factor), self.y * float(factor))

    def __rmul__(self, factor: float) -> "Vector":  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> "Vector":
        return Vector(self.x / divisor, self.y / divisor)

    def __repr__(self) -> str:
        return f"({round(self.x, 1):g}, {round(self.y, 1):g})"

    @property
    def length(self) -> float:
        return hypot(self.x, self.y)

    @property
    def angle(self) -> float:
        """In degrees, from -180 to 180: 0 is right, and 90 is up."""
        return degrees(atan2(self.y, self.x))

    def dot(self, other: Pair) -> float:
        return self.x * other[0] + self.y * other[1]

    def turned(self, angle: float) -> "Vector":
        """By so many degrees, anticlockwise."""
        along, across = cos(radians(angle)), sin(radians(angle))
        return Vector(self.x * along - self.y * across, self.x * across + self.y * along)

    def resized(self, length: float) -> "Vector":
        """The same direction, with that length. (0, 0) has no direction, and stays as it is."""
        return self * (length / self.length) if self.length else self


def distance(one: Pair, other: Pair) -> float:
    """Between two places, in pixels. A thing stands for its place."""
    return dist(getattr(one, "place", one), getattr(other, "place", other))
