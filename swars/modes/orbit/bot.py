"""The duel's bot, with a way to see how its shots will bend."""

from math import atan2, tau

import numpy as np

from swars.modes.arrays import columns
from swars.modes.classic.bot import DuelBot
from swars.modes.classic.torpedoes import Torpedoes
from swars.modes.fixed import UNIT, on_circle, to_pixels
from swars.modes.mode import Skill
from swars.modes.orbit.guideline import RANGE_TICKS
from swars.modes.orbit.rules import Orbit, OrbitState
from swars.modes.orbit.scene import orbit_scene
from swars.scene import Point

RAYS = 180


class Fan:
    """Flies shots in every direction at once, for about the price of one guideline."""

    def __init__(self, orbit: Orbit, slot: int) -> None:
        self._orbit, self._slot = orbit, slot
        speed = orbit.duel.torpedo_speed
        self._velocities = columns([on_circle(speed, ray, RAYS) for ray in range(RAYS)])
        self._state: OrbitState | None = None
        self._tracks = np.zeros((RANGE_TICKS, 2, RAYS))
        self._lengths = np.zeros(RAYS, np.int64)

    def forecast(self, state: OrbitState, point: Point) -> list[Point]:
        if state is not self._state:
            self._fly(state)
        x, y = to_pixels(state.duel.ships[self._slot].place)
        ray = round(atan2(point[1] - y, point[0] - x) / tau * RAYS) % RAYS
        return [(x, y) for x, y in self._tracks[: self._lengths[ray], :, ray].tolist()]

    def _fly(self, state: OrbitState) -> None:
        self._state, terrain_state, gravity = state, state.terrain_state, self._orbit.gravity
        muzzles = columns([state.duel.ships[self._slot].place] * RAYS)
        # The rays' numbers ride where owners would, so they follow the columns that survive.
        shots = Torpedoes(muzzles, self._velocities, np.arange(RAYS))
        self._lengths[:] = 0
        for tick in range(RANGE_TICKS):
            terrain_state = self._orbit.terrain.after(terrain_state)
            shots, absorbed = gravity.met(terrain_state, gravity.bent(terrain_state, shots).moved())
            shots = shots.still_flying(absorbed)
            self._tracks[tick][:, shots.owners] = shots.places / UNIT
            self._lengths[shots.owners] = tick + 1


def orbit_bot(orbit: Orbit, slot: int, skill: Skill, seed: int) -> DuelBot:
    return DuelBot(orbit, slot, skill, seed, orbit_scene, Fan(orbit, slot).forecast)
