"""Torpedoes against enemies. A torpedo bursts on the first that it meets, and hurts all near."""

from typing import NamedTuple

import numpy as np

from swars.modes.classic.torpedoes import Torpedoes
from swars.modes.fixed import UNIT, distance_squared, minus, passes_within
from swars.modes.swarm.enemies import BRUTE, POINTS, Enemies

TORPEDO_RADIUS = 6 * UNIT
SPLASH = 46 * UNIT
BRUTE_BLAST = 150 * UNIT
"""A brute's end takes the small enemies round it along."""


class Strike(NamedTuple):
    enemies: Enemies
    """With their wounds, and the dead still among them."""
    spent: list[int]
    points: list[int]
    """By slot. Two who hit an enemy in the tick of its end both score."""


def strike(enemies: Enemies, torpedoes: Torpedoes, players: int) -> Strike | None:
    if not (targets := _targets(enemies, torpedoes)):
        return None
    damage = np.zeros((players, enemies.kinds.size), np.int64)
    for torpedo, enemy in targets.items():
        damage[torpedoes.owners[torpedo]] += enemies.within(enemies.place_of(enemy), SPLASH)
    small = enemies.kinds != BRUTE
    for brute in ((enemies.health <= damage.sum(axis=0)) & ~small).nonzero()[0].tolist():
        damage[damage[:, brute] > 0] += small & enemies.within(enemies.place_of(brute), BRUTE_BLAST)
    health = np.maximum(enemies.health - damage.sum(axis=0), 0)
    points = ((damage > 0) * (health == 0) * POINTS[enemies.kinds]).sum(axis=1)
    return Strike(enemies._replace(health=health), list(targets), points.tolist())


def _targets(enemies: Enemies, torpedoes: Torpedoes) -> dict[int, int]:
    """For each torpedo that touched an enemy at any moment of this tick, that enemy's column."""
    radii = enemies.radii + TORPEDO_RADIUS
    closing = np.abs(enemies.velocities).max() + np.abs(torpedoes.velocities).max()
    close = np.abs(torpedoes.places[:, :, None] - enemies.places[:, None]) <= radii + closing
    touches = []
    shots, marks = (close[0] & close[1]).nonzero()
    for torpedo, enemy in zip(shots.tolist(), marks.tolist(), strict=True):
        (start, end), place = torpedoes.last_move(torpedo), enemies.place_of(enemy)
        was = minus(place, (enemies.velocities.item(0, enemy), enemies.velocities.item(1, enemy)))
        if passes_within(minus(start, was), minus(end, place), radii.item(enemy)):
            touches.append((distance_squared(start, was), torpedo, enemy))
    return {torpedo: enemy for _, torpedo, enemy in sorted(touches, reverse=True)}
