import random

import pytest

from lobby.server.referee.stall_ruling import StallClock
from netcode.wire.packing import pack


def run(clock, seconds, frontiers_at, start=0.0, answering=(0, 1), jitter=0.0):
    chance = random.Random(1)
    for step in range(int(seconds * 5)):
        now = start + step / 5
        for slot in answering:
            clock.hear(slot, frontiers_at(now), True, 1000 + now + chance.uniform(0, jitter))
        clock = StallClock.from_bytes(clock.to_bytes())
    return clock


def test_silence_is_charged_after_three_seconds_of_grace():
    clock = run(StallClock(), 33.2, lambda now: (130, 100), answering=[0])
    assert clock.charges() == (0, pytest.approx(30))


def test_half_speed_is_charged_and_waiting_for_it_is_not():
    clock = run(StallClock(), 60, lambda now: (int(now * 30) + 30, int(now * 30)))
    assert clock.charges() == (0, pytest.approx(59.8 * (0.9 - 0.5) - 1))


def test_trailing_at_full_speed_is_free_however_long_and_uneven():
    clock = run(StallClock(), 600, lambda now: (int(now * 58) + 60, int(now * 58)), jitter=0.15)
    assert clock.charges() == (0, 0)


def test_the_lobbys_downtime_costs_nobody_anything():
    before = run(StallClock(), 10, lambda now: (130, 100))
    charged = before.charges()
    after = run(before, 1.6, lambda now: (130, 100), start=3600, answering=[0])
    assert after.charges() == charged


def test_one_whose_socket_was_down_but_who_kept_playing_pays_nothing():
    clock = run(StallClock(), 20, lambda now: (int(now * 60),) * 2, answering=[0])
    assert clock.charges() == (0, 0)
    assert run(clock, 1, lambda now: (int(now * 60),) * 2, start=20).charges() == (0, 0)


def test_separate_stalls_add_up():
    clock = run(StallClock(), 12, lambda now: (130, 100))
    once = clock.charges()[1]
    clock = run(clock, 12, lambda now: (9030, 9000), start=200)
    assert clock.charges()[1] >= 2 * once > 14


@pytest.mark.parametrize("round_trip", [6, 12, 21])
def test_the_time_that_commands_take_to_reach_a_far_player_is_free(round_trip):
    """Slot 1 waits until slot 0 is held, and then leaps ahead of it, through the lobby alone."""
    clock, mine, theirs, known = StallClock(), 30, 0, 0
    turn, sent, handed = round_trip + 9, 30, 0
    for tick in range(600 * 60):
        mine = min(mine + 1, known + 30)
        if tick % turn == 0:
            sent = mine
        elif tick % turn == round_trip // 2:
            clock.hear(0, (sent, theirs), True, 1000 + tick / 60)
            handed = theirs
            if sent == theirs + 30:
                theirs = sent + 1
                clock.hear(1, (sent, theirs), True, 1000 + tick / 60)
        elif tick % turn == round_trip:
            known = handed
    assert mine > 200 * 60
    assert clock.charges()[0] == 0


def test_falling_behind_in_turns_buys_no_more_than_a_second_each_time():
    clock = StallClock()
    for turn in range(40):
        now, level = 1000 + 3 * turn, 30 * turn
        for after, ahead in ((0, 0), (0.1, 30), (1, 30), (2, 30), (2.9, 30)):
            for slot in (1, 0):
                clock.hear(slot, (level + ahead, level), True, now + after)
    assert clock.charges()[0] == 0
    assert clock.charges()[1] > 40 * (2 * 0.9 - 0.5) - 2


def flapping(now):
    """Slot 1's commands stop for 1.3 s in every 8, and slot 0 runs half a second on."""
    turns, into = divmod(now, 8)
    level = turns * (8 - 0.8) + max(into - 0.8, 0.5)
    if into < 1.3:
        return int((turns * 7.2 + min(into, 0.5)) * 60), int(turns * 7.2 * 60)
    return int(level * 60) + 2, int(level * 60)


def test_progress_counts_though_only_the_opponent_proves_it():
    assert max(run(StallClock(), 600, flapping, answering=[0]).charges()) < 1


def test_a_silent_player_who_is_ahead_pays_nothing_for_a_slow_opponent():
    clock = run(StallClock(), 20, lambda now: (int(now * 30), int(now * 30) + 30), answering=[0])
    assert clock.charges() == (pytest.approx(19.8 * 0.4 - 1, abs=0.1), 0)


def test_a_liar_cannot_drip_ticks_in_silence():
    clock = run(StallClock(), 40, lambda now: (int(now * 6) + 30, int(now * 6)), answering=[0])
    assert clock.forfeiting(30) == {1}


def test_a_liar_cannot_save_up_time_by_playing_in_silence():
    clock = run(StallClock(), 300, lambda now: (int(now * 60) + 2, int(now * 60)), answering=[0])
    clock = run(clock, 33, lambda now: (18_030, 18_000), start=300, answering=[0])
    assert clock.forfeiting(30) == {1}


def test_a_liar_cannot_wipe_out_silence_by_playing_until_the_clock_stops():
    clock = run(StallClock(), 20, lambda now: (130, 100), answering=[0])
    clock = run(clock, 17, lambda now: (3130, 3100), start=70, answering=[0])
    assert clock.forfeiting(30) == {1}


def test_a_liar_who_shows_old_commands_of_mine_leaves_me_nothing_to_pay():
    clock = run(StallClock(), 25, lambda now: (int(now * 6) + 30, int(now * 6)), answering=[0])
    assert clock.charges()[1] > 15
    for start in (25, 40):
        copy = StallClock.from_bytes(clock.to_bytes())
        assert run(copy, 1, lambda now: (int(now * 60),) * 2, start, [1]).charges()[1] == 0


def test_a_clock_that_an_earlier_release_stored_goes_on():
    sides = [(20.0, 130, False, 0.0, 0.0), (2.0, 100, True, 0.0, 0.0)]
    clock = StallClock.from_bytes(pack((1020.0, 1030.0, 20.0, sides)))
    assert run(clock, 5.2, lambda now: (130, 100), 20, [0]).charges() == (0, pytest.approx(22))
