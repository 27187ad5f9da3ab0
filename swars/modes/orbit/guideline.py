"""Forecasts of a shot, made by the game itself."""

import numpy as np

from swars.modes.classic.controls import click
from swars.modes.classic.ship import TORPEDO, Gun
from swars.modes.classic.torpedoes import no_torpedoes
from swars.modes.fixed import to_pixels
from swars.modes.orbit.rules import Orbit, OrbitState
from swars.scene import Point

RANGE_TICKS = 64


def guideline(orbit: Orbit, state: OrbitState, slot: int, pointer: Point) -> list[Point]:
    """Where a torpedo fired at `pointer` now would be after each tick, while it lasts."""
    ships = list(state.duel.ships)
    ships[slot] = ships[slot]._replace(gun=Gun(rounds=1))
    # With the opponent gone for good, the forecast shows terrain's work and promises no hit.
    ships[1 - slot] = ships[1 - slot]._replace(respawn_at=-1)
    alone = state.duel._replace(ships=tuple(ships), torpedoes=no_torpedoes(), recent_events=())
    state = state._replace(duel=alone, fired_at=np.zeros(0, np.int64))
    shot = click(TORPEDO, round(pointer[0]), round(pointer[1]))
    commands = [[shot] if owner == slot else [] for owner in range(orbit.players)]
    track: list[Point] = []
    while len(track) < RANGE_TICKS:
        state = orbit.step(state, commands)
        if not state.fired_at.size:
            break
        track.append(to_pixels(state.duel.torpedoes.last_move(0)[1]))
        commands = [[], []]
    return track
