"""Integer geometry, which gives the same answer on every computer."""

from math import isqrt

from netcode.game import TICK_RATE
from swars.scene import FIELD_HEIGHT, FIELD_WIDTH, Point

UNIT = 256
"""Units to a pixel."""
WIDTH = FIELD_WIDTH * UNIT
HEIGHT = FIELD_HEIGHT * UNIT

Vector = tuple[int, int]

_ONE = 1 << 30
_RIGHT_ANGLE = 1_686_629_713
"""Half of pi, times `_ONE`."""


def per_tick(pixels_a_second: int) -> int:
    return pixels_a_second * UNIT // TICK_RATE


def to_pixels(vector: Vector) -> Point:
    return vector[0] / UNIT, vector[1] / UNIT


def from_pixels(x: int, y: int) -> Vector:
    return x * UNIT, y * UNIT


def plus(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1]


def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1]


def dot(a: Vector, b: Vector) -> int:
    return a[0] * b[0] + a[1] * b[1]


def cross(a: Vector, b: Vector) -> int:
    """Positive when `b` points to the left of `a`."""
    return a[0] * b[1] - a[1] * b[0]


def turned(vector: Vector, quarters: int) -> Vector:
    """Turned anticlockwise by that many right angles."""
    x, y = vector
    return ((x, y), (-y, x), (-x, -y), (y, -x))[quarters % 4]


def length_of(vector: Vector) -> int:
    return isqrt(dot(vector, vector))


def on_circle(radius: int, part: int, whole: int) -> Vector:
    """The point `part / whole` of a turn round a circle. `math.sin` differs between computers."""
    quarters, rest = divmod(4 * part, whole)
    angle = _RIGHT_ANGLE * rest // whole
    cosine = sine = _ONE
    for order in (12, 10, 8, 6, 4, 2):  # Taylor's series, by Horner's rule.
        cosine = _ONE - (cosine * angle * angle >> 60) // (order * (order - 1))
        sine = _ONE - (sine * angle * angle >> 60) // (order * (order + 1))
    return turned((radius * cosine >> 30, radius * sine * angle >> 60), quarters)


def scaled(vector: Vector, length: int) -> Vector:
    """A vector of this length along a non-zero one. Rounds alike in mirrored directions."""
    x, y = vector
    # The extra 16 bits keep the length right for vectors shorter than a pixel.
    norm = isqrt((x * x + y * y) << 32)
    along_x = ((abs(x) * length << 17) + norm) // (2 * norm)
    along_y = ((abs(y) * length << 17) + norm) // (2 * norm)
    return along_x if x >= 0 else -along_x, along_y if y >= 0 else -along_y


def distance_squared(a: Vector, b: Vector) -> int:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def passes_within(start: Vector, end: Vector, radius: int) -> bool:
    """Whether a segment comes within `radius` of the origin, the boundary included.

    Of the fourth degree, so it takes Python's integers: int64 would wrap without a word.
    """
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    toward = -(x * dx + y * dy)
    length_squared = dx * dx + dy * dy
    if toward <= 0:
        return x * x + y * y <= radius * radius
    if toward >= length_squared:
        return end[0] ** 2 + end[1] ** 2 <= radius * radius
    return (x * dy - y * dx) ** 2 <= radius * radius * length_squared
