"""A state's memory of what just happened, from which its scene's events are made."""

from collections.abc import Sequence
from functools import lru_cache
from math import atan2
from typing import NamedTuple

from netcode.game import TICK_RATE
from swars.modes.fixed import Vector, to_pixels
from swars.scene import Effect, Event

# Longer than any rollback, so an event that arrives late is still seen.
MEMORY_TICKS = TICK_RATE + TICK_RATE // 4


class RecentEvent(NamedTuple):
    tick: int
    effect: Effect
    side: int
    ordinal: int
    place: Vector
    direction: Vector = (1, 0)


RecentEvents = tuple[RecentEvent, ...]


def remember(past: RecentEvents, new: Sequence[RecentEvent], tick: int) -> RecentEvents:
    while past and past[0].tick < tick - MEMORY_TICKS:
        past = past[1:]
    return (*past, *new) if new else past


def as_events(recent_events: RecentEvents) -> tuple[Event, ...]:
    return tuple(map(_as_event, recent_events))


@lru_cache(maxsize=256)  # One event is in every scene for over a second.
def _as_event(recent: RecentEvent) -> Event:
    _, effect, side, ordinal, place, direction = recent
    return Event(effect, side, ordinal, to_pixels(place), atan2(direction[1], direction[0]))
