"""A bot clicks no faster than a hand, or whichever fired most often would win."""

from math import dist

from netcode.game import Command
from swars.bots.orders import Pixel
from swars.bots.view import ALIVE, Glance
from swars.modes.mode import FIRE, FLY, AnyMode

CLICK_TICKS = 12
"""Between two presses of one button."""


class Hand:
    """A shot that comes too soon is dropped, since its aim would be stale. A flight waits."""

    def __init__(self, mode: AnyMode) -> None:
        self._controls = {control.action: control.command for control in mode.controls}
        self._free_at = {FLY: 0, FIRE: 0}
        self._flight: Pixel | None = None

    def may_fire(self, tick: int) -> bool:
        return tick >= self._free_at[FIRE]

    def clicks(
        self, glance: Glance, flight: Pixel | None, shot: Pixel | None, late: int = 0
    ) -> list[Command]:
        """For the orders that a bot gave on seeing `glance`, which came so many ticks late."""
        presses = [(FIRE, shot)] if shot and glance.can_fire else []
        self._flight = flight or self._flight
        if self._flight and (not glance.me[ALIVE] or _is_bound_for(self._flight, glance)):
            self._flight = None
        if self._flight and glance.tick >= self._free_at[FLY]:
            presses.append((FLY, self._flight))
            self._flight = None
        commands = []
        for action, place in presses:
            self._free_at[action] = glance.tick + late + CLICK_TICKS
            if (control := self._controls[action]) and (command := control(*place)):
                commands.append(command)
        return commands


def _is_bound_for(place: Pixel, glance: Glance) -> bool:
    """An order that would change nothing costs no click."""
    left, bottom, right, top = glance.edges
    inside = min(max(place[0], left), right), min(max(place[1], bottom), top)
    return dist(inside, glance.destination) < 1
