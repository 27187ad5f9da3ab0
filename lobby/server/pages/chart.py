"""Where the points and grid lines of a rating chart go, in percent of its width and height."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

MAX_GAPS = 4


@dataclass(frozen=True)
class Chart:
    points: Sequence[tuple[float, float]]
    grid: Sequence[tuple[int, float]]
    """A rating, and how far down its line is."""


def chart(ratings: Sequence[int]) -> Chart:
    """Of two or more ratings, oldest first."""
    least, most = min(ratings), max(ratings)
    steps = (digit * 10**power for power in range(1, 19) for digit in (1, 2, 5))
    step: int = next(s for s in steps if math.ceil(most / s) - least // s <= MAX_GAPS)
    bottom = least // step * step
    top = max(math.ceil(most / step) * step, bottom + step)

    def depth(rating: int) -> float:
        return round(100 * (top - rating) / (top - bottom), 1)

    return Chart(
        [(round(100 * n / (len(ratings) - 1), 1), depth(r)) for n, r in enumerate(ratings)],
        [(rating, depth(rating)) for rating in range(bottom, top + 1, step)],
    )
