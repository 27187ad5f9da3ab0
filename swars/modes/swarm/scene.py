"""How the swarm looks."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from swars.modes.classic.scene import magazines, seconds_left, ship_bodies, torpedo_crowd
from swars.modes.fixed import UNIT
from swars.modes.recent_events import as_events
from swars.modes.swarm.enemies import ARMOUR, KINDS, Enemies
from swars.modes.swarm.rules import MAX_LIVES, WAVE_BONUS, WAVES_A_LIFE, Swarm, SwarmState
from swars.scene import FIELD_WIDTH, NEUTRAL, Crowd, Gauge, Label, Scene, Tally, View

CLOCK_SECONDS = 300
"""The time limit is shown once it is this near."""


def swarm_scene(swarm: Swarm, state: SwarmState, view: View) -> Scene:
    options = swarm.options
    seconds = seconds_left(options.time_limit, state.tick)
    lives = (Gauge("lives", lives, MAX_LIVES, slot) for slot, lives in enumerate(state.lives))
    return Scene(
        bodies=tuple(
            replace(body, faint=state.tick < state.shields[slot])
            for slot, ship in enumerate(state.ships)
            for body in ship_bodies(ship, slot, options.kill_radius, view)
        ),
        crowds=(*_crowds(state.enemies), torpedo_crowd(state.torpedoes)),
        labels=tuple(_labels(swarm, state, view)),
        gauges=(*lives, *magazines(state.ships, options.magazine)),
        events=as_events(state.recent_events),
        tallies=(
            Tally("Waves cleared", (str(state.wave),) * swarm.players),
            Tally("Shots", tuple(str(ship.gun.shots) for ship in state.ships)),
        ),
        seconds_left=seconds if seconds is not None and seconds <= CLOCK_SECONDS else None,
    )


def _crowds(enemies: Enemies) -> Iterator[Crowd]:
    """One for each size, since a brute shrinks as its armour is shot away."""
    places, velocities = enemies.places.T / UNIT, enemies.velocities.T / UNIT
    for kind, health in sorted(
        {*zip(enemies.kinds.tolist(), enemies.health.tolist(), strict=True)}
    ):
        these = (enemies.kinds == kind) & (enemies.health == health)
        radius = (KINDS[kind].radius + ARMOUR * (health - 1)) / UNIT
        sides = np.full(np.count_nonzero(these), NEUTRAL)
        yield Crowd(KINDS[kind].look, radius, places[these], velocities[these], sides)


def _labels(swarm: Swarm, state: SwarmState, view: View) -> Iterator[Label]:
    centre = FIELD_WIDTH / 2
    if swarm.outcome(state):
        return
    title = f"Wave {state.wave + 1} of {len(swarm.waves)}"
    if state.tick < state.wave_at:
        yield Label(title, (centre, 580), 34)
        if state.wave:
            life = " and an extra life" if state.wave % WAVES_A_LIFE == 0 else ""
            yield Label(f"Cleared: {state.wave * WAVE_BONUS} points{life}", (centre, 535), 17)
    elif view.slot is not None and not state.lives[view.slot] and any(state.lives):
        yield Label("You are back when your partner clears this wave", (centre, 74), 15)
    else:
        yield Label(title, (centre, 74), 13)
