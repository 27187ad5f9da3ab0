"""Every torpedo in flight, as arrays."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from swars.modes.arrays import Integers, as_bytes
from swars.modes.fixed import HEIGHT, WIDTH, Vector

_FAR_CORNER = np.array([[WIDTH], [HEIGHT]], np.uint64)


class Torpedoes(NamedTuple):
    """A column a torpedo: rows x and y in `places` and `velocities`. Never changed in place."""

    places: Integers
    velocities: Integers
    owners: Integers

    def with_shot(self, place: Vector, velocity: Vector, owner: int) -> "Torpedoes":
        shot = np.array((*place, *velocity, owner), np.int64)
        return Torpedoes(
            np.concatenate((self.places, shot[:2, None]), axis=1),
            np.concatenate((self.velocities, shot[2:4, None]), axis=1),
            np.concatenate((self.owners, shot[4:])),
        )

    def moved(self) -> "Torpedoes":
        return Torpedoes(self.places + self.velocities, self.velocities, self.owners)

    def near(self, targets: Sequence[Vector], reach: int) -> list[int]:
        """The columns within a square round their owner's target: the few worth an exact test."""
        (x0, y0), (x1, y1) = targets
        corners = np.array((x0 - reach, x1 - reach, y0 - reach, y1 - reach), np.int64)
        into_square = self.places - corners.reshape(2, 2).take(self.owners, axis=1)
        # Seen as unsigned, a negative number is huge, so one comparison covers both sides.
        close = into_square.view(np.uint64) <= 2 * reach
        columns: list[int] = (close[0] & close[1]).nonzero()[0].tolist()
        return columns

    def last_move(self, column: int) -> tuple[Vector, Vector]:
        x, y = self.places[:, column].tolist()
        dx, dy = self.velocities[:, column].tolist()
        return (x - dx, y - dy), (x, y)

    def survivors(self, spent: Collection[int]) -> NDArray[np.bool_] | None:
        """Marks the columns that are neither spent nor off the field. None if that is all."""
        outside = self.places.view(np.uint64) > _FAR_CORNER
        if not spent and b"\1" not in outside.tobytes():  # A quarter of the cost of `any`.
            return None
        keep: NDArray[np.bool_] = ~(outside[0] | outside[1])
        if spent:
            keep[list(spent)] = False
        return keep

    def only(self, keep: NDArray[np.bool_]) -> "Torpedoes":
        places, velocities, owners = self
        return Torpedoes(places.compress(keep, 1), velocities.compress(keep, 1), owners[keep])

    def still_flying(self, spent: Collection[int]) -> "Torpedoes":
        """Without the spent columns and those that have left the field."""
        keep = self.survivors(spent)
        return self if keep is None else self.only(keep)

    def digest(self) -> bytes:
        return as_bytes(self)


def no_torpedoes() -> Torpedoes:
    return Torpedoes(np.zeros((2, 0), np.int64), np.zeros((2, 0), np.int64), np.zeros(0, np.int64))
