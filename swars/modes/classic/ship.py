"""A ship: where it flies, and when it may fire."""

from typing import NamedTuple

from netcode.game import Command
from swars.modes.classic.options import DuelOptions
from swars.modes.fixed import HEIGHT, UNIT, WIDTH, Vector, scaled

POSITION = "position"
TORPEDO = "torpedo"
MAX_CLICK = 32_000
"""How far from the field's corner a click may be, in pixels."""
MAX_QUEUED = 64
"""Clicks beyond this many waiting shots are dropped, so that no options let a state swell."""


class Gun(NamedTuple):
    shots: int = 0
    rounds: int = 0
    reloaded_at: int = 0
    """The tick since which the next round has been loading."""
    ready_at: int = 0
    queue: tuple[Vector, ...] = ()
    """The points clicked and not yet fired at."""

    def clicked(self, point: Vector, tick: int, options: DuelOptions) -> "Gun":
        """Queue a shot. Where there is a magazine that takes a round, and needs one."""
        if len(self.queue) >= MAX_QUEUED:
            return self
        if not options.magazine:
            return self._replace(queue=(*self.queue, point))
        if not self.rounds:
            return self
        since = tick if self.rounds == options.magazine else self.reloaded_at
        return self._replace(queue=(*self.queue, point), rounds=self.rounds - 1, reloaded_at=since)


class Ship(NamedTuple):
    place: Vector
    destination: Vector
    heading: Vector
    gun: Gun
    deaths: int = 0
    respawn_at: int = 0
    """Zero while the ship is alive."""

    @property
    def alive(self) -> bool:
        return not self.respawn_at

    def flown(self, speed: int) -> "Ship":
        """One tick further toward the destination, where it halts exactly."""
        place, destination, _, gun, deaths, respawn_at = self
        if place == destination:
            return self
        left = destination[0] - place[0], destination[1] - place[1]
        heading = scaled(left, speed)
        if left[0] ** 2 + left[1] ** 2 <= speed * speed:
            place = destination
        else:
            place = place[0] + heading[0], place[1] + heading[1]
        return Ship(place, destination, heading, gun, deaths, respawn_at)

    def aim(self, point: Vector, speed: int) -> Vector:
        """The velocity of a torpedo fired toward `point`."""
        direction = point[0] - self.place[0], point[1] - self.place[1]
        return scaled(direction if direction != (0, 0) else self.heading, speed)

    def confined(self, inset: Vector) -> "Ship":
        place, destination = clamped(self.place, inset), clamped(self.destination, inset)
        return self._replace(place=place, destination=destination)


def is_click(command: Command) -> bool:
    return command.kind in (POSITION, TORPEDO) and names_a_point(command)


def names_a_point(command: Command) -> bool:
    return len(command.args) == 2 and max(map(abs, command.args)) <= MAX_CLICK


def clicked_point(command: Command) -> Vector:
    return command.args[0] * UNIT, command.args[1] * UNIT


def clamped(point: Vector, inset: Vector = (0, 0)) -> Vector:
    return (
        min(max(point[0], inset[0]), WIDTH - inset[0]),
        min(max(point[1], inset[1]), HEIGHT - inset[1]),
    )
