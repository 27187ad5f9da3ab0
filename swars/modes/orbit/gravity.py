"""What terrain does to torpedoes: it bends them, absorbs them and carries them off."""

import numpy as np

from netcode.game import TICK_RATE
from swars.modes.arrays import Integers, divided, square_roots
from swars.modes.classic.torpedoes import Torpedoes
from swars.modes.fixed import UNIT, per_tick
from swars.modes.terrain.motion import Terrain, TerrainState


class Gravity:
    """Its arrays have a row for each planet and a column for each torpedo."""

    def __init__(self, terrain: Terrain, top_speed: int) -> None:
        """No torpedo goes faster than `top_speed` along either axis."""
        self._terrain = terrain
        self._top_speed = top_speed
        table = [
            (p.field * UNIT, max(p.field - p.radius, 1) * UNIT, per_tick(p.pull) // TICK_RATE)
            for p in terrain.planets
        ]
        self._fields, self._depths, self._pulls = _rows(table)
        self._mouths = tuple(mouth for mouth, _ in terrain.mouths)

    def bent(self, terrain_state: TerrainState, torpedoes: Torpedoes) -> Torpedoes:
        places, velocities, owners = torpedoes
        toward = np.array(terrain_state.planets, np.int64).reshape(-1, 2, 1) - places
        squares = toward * toward
        distances = square_roots(squares[:, 0] + squares[:, 1]) + 1
        into_field = np.minimum(np.maximum(self._fields - distances, 0), self._depths)
        if not np.count_nonzero(into_field):
            return torpedoes
        pulls = divided(
            toward * (self._pulls * into_field)[:, None], (self._depths * distances)[:, None]
        )
        velocities = np.minimum(velocities + pulls.sum(axis=0), self._top_speed)
        return Torpedoes(places, np.maximum(velocities, -self._top_speed), owners)

    def met(self, terrain_state: TerrainState, torpedoes: Torpedoes) -> tuple[Torpedoes, list[int]]:
        """The torpedoes once wormholes have had their turn, and the columns that hit something."""
        circles = np.array(terrain_state.solids + self._mouths, np.int64).reshape(-1, 3, 1)
        offsets = circles[:, :2] - torpedoes.places
        offsets *= offsets
        rows, columns = (offsets[:, 0] + offsets[:, 1] <= circles[:, 2] ** 2).nonzero()
        absorbed, places = [], torpedoes.places.copy()
        for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
            if row < len(terrain_state.solids):
                absorbed.append(column)
            elif jump := self._terrain.jump(*torpedoes.last_move(column)):
                places[:, column] += jump
        return Torpedoes(places, torpedoes.velocities, torpedoes.owners), absorbed


def _rows(table: list[tuple[int, int, int]]) -> Integers:
    return np.array(table, np.int64).reshape(-1, 3).T[:, :, None]
