"""Forecasts of a ship's own track, made by the game itself."""

from collections.abc import Sequence

from netcode.game import Command
from swars.modes.fixed import to_pixels
from swars.modes.rodeo.rider import Rider
from swars.modes.rodeo.rules import Rodeo, RodeoState
from swars.scene import Point


def alone(rodeo: Rodeo, state: RodeoState, slot: int) -> RodeoState:
    """The state with any rival left on the pad: it cannot affect this slot's flight."""
    parked = Rider(rodeo.pad, False, 0)
    riders = tuple(rider if n == slot else parked for n, rider in enumerate(state.riders))
    return state._replace(riders=riders, recent_events=())


def stepped(rodeo: Rodeo, state: RodeoState, slot: int, mine: Sequence[Command]) -> RodeoState:
    return rodeo.step(state, ((), mine) if slot else (mine, ()))


def guideline(
    rodeo: Rodeo, state: RodeoState, slot: int, commands: Sequence[Command], ticks: int
) -> list[Point]:
    """Where the ship would be after each tick, given these commands now and then no more."""
    state = alone(rodeo, state, slot)
    track = []
    for _ in range(ticks):
        state = stepped(rodeo, state, slot, commands)
        if not state.riders[slot].flying:
            break
        track.append(to_pixels(state.riders[slot].flight.place))
        commands = ()
    return track
