"""What a rollback looks and sounds like."""

from dataclasses import replace
from itertools import pairwise
from math import pi

import pytest

from swars.client.ui.events import NewEvents
from swars.client.ui.motion import Motion, lag
from swars.client.ui.page import Arena
from swars.scene import Body, Effect, Event, Look, Scene


def arena(tick, x=0.0, speed=0.0, heading=0.0, events=()):
    ship = Body("ship", Look.SHIP, (x, 0), 22, (speed, 0), heading)
    return Arena(b"id", Scene((ship,), events=events), tick, tick / 60, 0, ("A", "B"), (0, 0))


def drawn_x(motion, shown, now, seconds):
    return motion.poses(shown, lag(shown, now), seconds)[0].place[0]


@pytest.mark.parametrize("refresh_rate", [20, 50, 60, 144, 240])
def test_a_flight_is_even_at_any_refresh_rate(refresh_rate):
    motion, times = Motion(), [1 + frame / refresh_rate for frame in range(50)]
    places = [
        drawn_x(motion, arena(int(t * 60), int(t * 60) * 4, 4), t, 1 / refresh_rate) for t in times
    ]
    assert [b - a for a, b in pairwise(places)] == pytest.approx([240 / refresh_rate] * 49)


def test_a_correction_is_eased_in_and_ends_exactly():
    motion = Motion()
    drawn_x(motion, arena(0, 100), 0, 1 / 60)
    places = [100, *(drawn_x(motion, arena(tick, 160), tick / 60, 1 / 60) for tick in range(1, 60))]
    steps = [b - a for a, b in pairwise(places)]
    assert 0 < min(steps) <= max(steps) < 15
    assert places[-1] == pytest.approx(160, abs=0.001)


def test_my_own_change_of_course_is_not_held_back():
    motion = Motion()
    drawn_x(motion, arena(0, 100), 0, 1 / 60)
    assert drawn_x(motion, arena(1, 104, 4), 2 / 60, 1 / 60) == pytest.approx(104)


@pytest.mark.parametrize("after", [arena(1, 900), replace(arena(1, 150), jumps=1)])
def test_a_wormhole_or_a_seek_is_not_eased(after):
    motion = Motion()
    drawn_x(motion, arena(0, 100), 0, 1 / 60)
    assert drawn_x(motion, after, 1 / 60, 1 / 60) == after.scene.bodies[0].place[0]


def test_a_ship_turns_the_short_way():
    motion = Motion()
    motion.poses(arena(0, heading=pi - 0.1), 0, 1 / 60)
    heading = motion.poses(arena(1, heading=0.1 - pi), 0, 1 / 60)[0].heading % (2 * pi)
    assert pi - 0.1 < heading < pi + 0.1


def test_a_kill_that_a_rollback_undoes_and_redoes_is_played_once():
    kill, new = Event(Effect.KILL, 1, 9, (5, 5)), NewEvents()
    frames = (), (kill,), (), (replace(kill, place=(9, 9)),)
    assert [new.of(arena(0, events=events)) for events in frames] == [[], [kill], [], []]


def test_a_seek_plays_nothing_old_and_lets_it_play_again():
    kill, new = Event(Effect.KILL, 1, 9, (5, 5)), NewEvents()
    assert new.of(arena(9, events=(kill,))) == []
    assert new.of(replace(arena(0), jumps=1)) == []
    assert new.of(replace(arena(9, events=(kill,)), jumps=1)) == [kill]
