"""Every torpedo in flight, as arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from swars.modes.fixed import HEIGHT, WIDTH, Vector

Integers = NDArray[np.int64]

_FAR_CORNER = np.array([[WIDTH], [HEIGHT]], np.uint64)


class Torpedoes(NamedTuple):
    """A column a torpedo: rows x and y in `places` and `velocities`. Never changed in place."""

    places: Integers
    velocities: Integers
    owners: Integers

    def with_shot(self, place: Vector, velocity: Vector, owner: int) -> "Torpedoes":
        return Torpedoes(
            np.concatenate((self.places, np.array(place, np.int64)[:, None]), axis=1),
            np.concatenate((self.velocities, np.array(velocity, np.int64)[:, None]), axis=1),
            np.concatenate((self.owners, np.array([owner], np.int64))),
        )

    def moved(self) -> "Torpedoes":
        return Torpedoes(self.places + self.velocities, self.velocities, self.owners)

    def near(self, place: Vector, reach: int) -> list[int]:
        """The columns within a square round `place`: the few worth an exact test."""
        close = np.abs(self.places - np.array(place, np.int64)[:, None]) <= reach
        columns: list[int] = (close[0] & close[1]).nonzero()[0].tolist()
        return columns

    def last_move(self, column: int) -> tuple[Vector, Vector]:
        x, y = self.places[:, column].tolist()
        dx, dy = self.velocities[:, column].tolist()
        return (x - dx, y - dy), (x, y)

    def still_flying(self, spent: Sequence[int]) -> "Torpedoes":
        """Without the spent columns and those that have left the field."""
        # Seen as unsigned, a negative place is huge, so one comparison covers all four edges.
        outside = self.places.view(np.uint64) > _FAR_CORNER
        if not spent and not np.count_nonzero(outside):
            return self
        keep = ~(outside[0] | outside[1])
        keep[list(spent)] = False
        return Torpedoes(*(array.compress(keep, axis=-1) for array in self))

    def digest(self) -> bytes:
        return b"".join(array.astype("<i8").tobytes() for array in self)


def no_torpedoes() -> Torpedoes:
    return Torpedoes(np.zeros((2, 0), np.int64), np.zeros((2, 0), np.int64), np.zeros(0, np.int64))
