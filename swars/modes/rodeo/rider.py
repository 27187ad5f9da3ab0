"""One player's ship in the rodeo, and what each command does to it."""

from typing import NamedTuple

from netcode.game import Command
from swars.modes.classic.ship import clicked_point
from swars.modes.fixed import Vector, cross, dot, minus, per_tick, scaled, turned
from swars.modes.rodeo.controls import BRAKE, BURST, POINT
from swars.modes.rodeo.flight import Flight
from swars.modes.rodeo.lasso import AHEAD, LEFT, RIGHT, Lasso
from swars.modes.rodeo.level import Level
from swars.scene import Effect


class Rider(NamedTuple):
    flight: Flight
    flying: bool
    bursts: int
    lasso: Lasso | None = None
    cows: tuple[int, ...] = ()
    """Those in tow."""
    back_at: int = 0
    """After a crash, the tick at which it is on the pad again. Otherwise zero."""
    delivered: int = 0
    flights: int = 0
    crashes: int = 0
    orders: int = 0
    """How many commands it has obeyed. With `jumps` and `flights`, this names its events."""
    jumps: int = 0

    @property
    def waiting(self) -> bool:
        return not self.flying and not self.back_at

    def obeyed(self, command: Command, level: Level) -> "tuple[Rider, Effect] | None":
        """None if the command means nothing just now."""
        flight = self.flight
        if self.waiting and command.kind == POINT:
            way = minus(clicked_point(command), flight.place)
            velocity = scaled(way if any(way) else flight.velocity, per_tick(level.launch_speed))
            flight = Flight(flight.place, velocity)
            return self._replace(flight=flight, flying=True, flights=self.flights + 1), Effect.BURST
        if not self.flying:
            return None
        if command == BRAKE:
            return self._replace(flight=flight.braked(per_tick(level.brake_speed))), Effect.BRAKE
        if command == BURST and self.bursts:
            flight = flight.burst(per_tick(level.burst_speed))
            return self._replace(flight=flight, bursts=self.bursts - 1), Effect.BURST
        if command.args and not self.lasso:
            side = command.args[0]
            if command.kind == POINT:
                side = side_toward(flight, clicked_point(command))
            return self._replace(lasso=Lasso(turned(flight.velocity, side))), Effect.LASSO
        return None


def side_toward(flight: Flight, point: Vector) -> int:
    way = minus(point, flight.place)
    leftward = cross(flight.velocity, way)
    if dot(flight.velocity, way) >= abs(leftward):
        return AHEAD
    return LEFT if leftward > 0 else RIGHT
