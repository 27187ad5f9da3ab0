"""The lasso. It is measured from the ship, so it comes back wherever the ship has got to."""

from typing import NamedTuple

from swars.modes.fixed import UNIT, Vector, per_tick, plus, scaled

AHEAD, LEFT, RIGHT = 0, 1, -1
"""In right angles from the heading."""
ROPE_SPEED = per_tick(720)
NOOSE = 32 * UNIT
"""How near to a cow's centre the end of the rope must come, on its way out or back."""
NO_COW = -1


class Lasso(NamedTuple):
    direction: Vector
    length: int = 0
    returning: bool = False
    cow: int = NO_COW

    def end(self, ship: Vector) -> Vector:
        return plus(ship, scaled(self.direction, self.length))

    def moved(self, reach: int) -> "Lasso | None":
        """None once it is back."""
        direction, length, returning, cow = self
        if returning or length == reach:
            return Lasso(direction, length - ROPE_SPEED, True, cow) if length > ROPE_SPEED else None
        return Lasso(direction, min(length + ROPE_SPEED, reach))
