"""A wave arrives in squads, each of one kind, from beyond an edge that no player is near."""

from collections.abc import Sequence
from typing import NamedTuple

from netcode.chance import draw
from swars.modes.fixed import HEIGHT, UNIT, WIDTH, Vector, distance_squared, plus, scaled, turned
from swars.modes.swarm.enemies import KINDS, Enemies
from swars.modes.swarm.waves import Wave

SQUAD_SIZES = 15, 5, 1
"""By kind."""
RANK = 5
SPACING = 48 * UNIT
GATE_DISTANCE = 380 * UNIT
GATE_ATTEMPTS = 16


class Squad(NamedTuple):
    kind: int
    size: int


def squads_of(wave: Wave) -> tuple[Squad, ...]:
    """With each kind's squads spread evenly through the wave."""
    counts = wave.drones, wave.darts, wave.brutes
    timed = [
        ((first + min(most, count - first) // 2) * 1000 // count, kind, min(most, count - first))
        for kind, (count, most) in enumerate(zip(counts, SQUAD_SIZES, strict=True))
        for first in range(0, count, most)
    ]
    return tuple(Squad(kind, size) for _, kind, size in sorted(timed))


def arriving(squad: Squad, seed: int, serial: int, players: Sequence[Vector]) -> Enemies:
    for attempt in range(GATE_ATTEMPTS):
        gate, inward = _edge_point(draw(2 * (WIDTH + HEIGHT), seed, "squad", serial, attempt))
        if all(distance_squared(gate, player) >= GATE_DISTANCE**2 for player in players):
            break
    (x, y), (u, v) = inward, turned(inward, 1)
    places = []
    for member in range(squad.size):
        rank, file = divmod(member, RANK)
        aside = (file + 1) // 2 * (-1) ** file * SPACING
        back = (rank + 1) * SPACING + abs(aside) // 2
        places.append(plus(gate, (u * aside - x * back, v * aside - y * back)))
    return Enemies.new(squad.kind, places, scaled(inward, KINDS[squad.kind].speed), serial)


def _edge_point(along: int) -> tuple[Vector, Vector]:
    """The point that far along the field's four edges, and the way in from it."""
    far, along = divmod(along, WIDTH + HEIGHT)
    inward = -1 if far else 1
    if along < WIDTH:
        return (along, far * HEIGHT), (0, inward)
    return (far * WIDTH, along - WIDTH), (inward, 0)
