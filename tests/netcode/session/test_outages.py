"""Failover, pauses, rejoining and rematches, on simulated links."""

from dataclasses import replace

import pytest

from netcode.game import Outcome, Result
from netcode.history import QUIT, Entry, Foul
from netcode.replay import ReplayError
from netcode.wire.control import Resume
from netcode.wire.endpoints import LinkKind
from tests.support.counting import POINT, counting_rules, stir
from tests.support.simulation import Simulation

TIMEOUT = Outcome((Result.ABORTED,) * 2, "timeout")


def bytes_a_second(simulation, kind):
    wire = simulation.wires[kind][0]
    before = wire.bytes_carried
    simulation.run(2)
    return (wire.bytes_carried - before) / 2


def in_use(simulation):
    return [side.session.connection.failover.in_use for side in simulation.sides]


@pytest.mark.parametrize(
    ("delay", "links"), [(0.001, LinkKind.ZMQ), (0.02, LinkKind.ZMQ | LinkKind.UDP)]
)
def test_udp_joins_zeromq_only_when_the_round_trip_is_long(delay, links):
    simulation = Simulation({LinkKind.ZMQ: {"delay": delay}, LinkKind.UDP: {"delay": delay}})
    simulation.until_playing()
    assert in_use(simulation) == [links, links]
    assert (bytes_a_second(simulation, LinkKind.UDP) > 1000) == (LinkKind.UDP in links)


def test_udp_joins_when_tcp_stalls_and_stays():
    simulation = Simulation({LinkKind.ZMQ: {}, LinkKind.UDP: {}})
    simulation.until_playing()
    simulation.cut(LinkKind.ZMQ)
    simulation.run(0.3)
    simulation.cut(LinkKind.ZMQ, False)
    simulation.run(5)
    assert in_use(simulation) == [LinkKind.ZMQ | LinkKind.UDP] * 2


@pytest.mark.parametrize("senders", [(0,), (1,), (0, 1)])
def test_the_folder_takes_over_from_a_cut_network_and_hands_back(senders):
    simulation = Simulation({LinkKind.ZMQ: {"delay": 0.002}, LinkKind.FOLDER: {"delay": 0.05}})
    simulation.clicking(10)
    red, yellow = simulation.until_playing()
    assert bytes_a_second(simulation, LinkKind.FOLDER) < 300
    simulation.cut(LinkKind.ZMQ, senders=senders)
    simulation.run(3)
    assert in_use(simulation) == [LinkKind.FOLDER] * 2
    simulation.cut(LinkKind.ZMQ, False)
    simulation.clicking(0)
    simulation.run(2)
    assert in_use(simulation) == [LinkKind.ZMQ] * 2
    assert bytes_a_second(simulation, LinkKind.FOLDER) < 300
    assert red.peer.pause.total_seconds == yellow.peer.pause.total_seconds == 0
    assert (yellow.commands_of(0), red.commands_of(1)) == (red.clicked, yellow.clicked)


@pytest.mark.parametrize(
    "faults",
    [
        {"delay": 0.05, "loss": 0.05},
        {"delay": 0.15, "jitter": 0.02, "loss": 0.2},
        {"delay": 0.25, "loss": 0.3},
    ],
)
def test_a_poor_link_never_freezes_and_carries_little(faults):
    simulation = Simulation({LinkKind.UDP: faults}, step=0.008)
    simulation.clicking()
    red, yellow = simulation.until_playing()
    simulation.run(10)
    assert red.peer.pause.total_seconds == yellow.peer.pause.total_seconds == 0
    assert red.session.connection.rtt == pytest.approx(2 * faults["delay"], abs=0.02)
    assert red.session.connection.loss == pytest.approx(faults["loss"], rel=0.6)
    assert bytes_a_second(simulation, LinkKind.UDP) < 4000 + 10_000 * (faults["delay"] - 0.05)


@pytest.mark.parametrize("senders", [(0,), (0, 1)])
def test_play_resumes_after_25_seconds_with_the_clicks_made_meanwhile(senders):
    simulation = Simulation({LinkKind.UDP: {"delay": 0.05}}, step=0.01)
    simulation.clicking(1)
    red, yellow = simulation.until_playing()
    simulation.cut(LinkKind.UDP, senders=senders)
    simulation.run(25)
    assert yellow.peer.timeline.tick - yellow.confirmed.tick == 30
    simulation.cut(LinkKind.UDP, False)
    simulation.clicking(0)
    assert simulation.until(lambda: not red.peer.pause.held and not yellow.peer.pause.held) < 0.2
    simulation.run(15)
    assert red.peer.pause.seconds == yellow.peer.pause.seconds == 0
    assert (yellow.commands_of(0), red.commands_of(1)) == (red.clicked, yellow.clicked)


@pytest.mark.parametrize("senders", [(0,), (0, 1)])
def test_both_sides_give_up_after_30_seconds(senders):
    simulation = Simulation(step=0.015)
    simulation.until_playing()
    simulation.cut(LinkKind.UDP, senders=senders)
    assert simulation.until_settled() == pytest.approx(31.5, abs=0.6)
    assert [side.peer.outcome for side in simulation.sides] == [TIMEOUT, TIMEOUT]


def test_dripping_ticks_does_not_prolong_a_pause():
    simulation = Simulation(step=0.015)
    red, yellow = simulation.until_playing()
    yellow.clock_rate, yellow.peer.ticker.ticked_at = 0.02, simulation.now * 0.02
    assert simulation.until(lambda: red.peer.outcome) < 33
    assert red.peer.outcome == TIMEOUT


def crash_and_restart(simulation, slot):
    rejoin = simulation.sides[slot].crash()
    simulation.run(3)
    return simulation.start(slot, rejoin)


@pytest.mark.parametrize("slot", [0, 1])
def test_a_restarted_program_rejoins_twice_and_finishes_the_same_match(slot):
    simulation = Simulation({LinkKind.UDP: {"delay": 0.03, "loss": 0.1}}, counting_rules(ticks=600))
    simulation.until_playing()
    header = simulation.sides[slot].peer.header
    for _ in range(2):
        simulation.clicking(50)
        simulation.run(3)
        crash_and_restart(simulation, slot)
        assert simulation.until(lambda: simulation.sides[slot].peer) < 1.5
    simulation.until_settled()
    red, yellow = simulation.sides
    assert red.ending == yellow.ending
    assert (red.confirmed.tick, simulation.sides[slot].peer.header) == (600, header)


def test_a_crash_loses_the_last_ticks_and_the_survivor_gives_them_back():
    simulation = Simulation()
    red, _ = simulation.until_playing()
    simulation.until(lambda: red.peer.timeline.tick == 40)
    red.click(POINT)
    simulation.run(0.1)
    rejoin = red.crash()
    assert rejoin.replay.history(0).frontier <= 30
    restarted = simulation.start(0, rejoin)
    simulation.until(lambda: restarted.peer)
    assert restarted.commands_of(0) == [POINT]


def test_a_survivor_cannot_rewrite_the_match_for_a_player_who_rejoins():
    simulation = Simulation()
    red, yellow = simulation.until_playing()
    red.click(POINT)
    simulation.run(1.5)
    entries = yellow.peer.histories[0]._entries
    entries[:] = [Entry(t, stir(0) if command == POINT else command) for t, command in entries]
    restarted = crash_and_restart(simulation, 0)
    simulation.until(lambda: restarted.session.failure)
    assert "rewrote the match" in restarted.session.failure


@pytest.mark.parametrize(
    ("slot", "ticks_added", "command", "error", "words"),
    [
        (1, -10, None, Foul, "rewrote"),
        (0, 1, QUIT, Foul, "rewrote"),
        # That is also how an honest record looks beside a replay whose disk filled.
        (0, 91, None, ReplayError, "This computer's replay lacks the last 2 s"),
    ],
)
def test_a_survivor_can_neither_wind_back_nor_play_on_for_me(
    slot, ticks_added, command, error, words
):
    simulation = Simulation()
    red, _ = simulation.until_playing()
    simulation.run(0.5)
    rejoin = red.crash()
    rejoin.check(Resume(red.peer.header, tuple(history.span() for history in red.peer.histories)))
    spans = [rejoin.replay.history(each) for each in (0, 1)]
    frontier = spans[slot].frontier + ticks_added
    added = (Entry(frontier, command),) if command else ()
    spans[slot] = replace(spans[slot], frontier=frontier, entries=spans[slot].entries + added)
    with pytest.raises(error, match=words):
        rejoin.check(Resume(red.peer.header, tuple(spans)))


def test_an_outage_at_the_last_point_still_lets_both_see_the_result():
    simulation = Simulation({LinkKind.UDP: {"delay": 0.02}}, counting_rules(goal=1), step=0.01)
    red, yellow = simulation.until_playing()
    simulation.cut(LinkKind.UDP, senders=(0,))
    yellow.click(POINT)
    simulation.run(10)
    assert (red.peer.outcome.reason, red.peer.settled) == ("score", False)
    simulation.cut(LinkKind.UDP, False)
    assert simulation.until_settled() < 0.5
    assert red.ending == yellow.ending


def test_quitting_unheard_after_a_predicted_win_is_no_loss():
    simulation = Simulation({LinkKind.UDP: {"delay": 0.02}}, counting_rules(goal=1), step=0.01)
    red, yellow = simulation.until_playing()
    simulation.cut(LinkKind.UDP, senders=(0,))
    yellow.click(POINT)
    simulation.run(1)
    yellow.session.leave()
    simulation.until(lambda: yellow.peer.settled)
    assert red.peer.outcome.results == (Result.LOSS, Result.WIN)
    assert yellow.peer.outcome == Outcome((Result.ABORTED,) * 2, "quit")


@pytest.mark.parametrize("slot", [0, 1])
def test_leaving_while_the_match_is_being_agreed_forfeits_it_at_once(slot):
    simulation = Simulation({LinkKind.UDP: {"delay": 0.05}})
    simulation.until(lambda: simulation.sides[slot].session.connection)
    simulation.sides[slot].session.leave()
    assert simulation.until_settled() < 1
    assert simulation.sides[1 - slot].peer.outcome.results[slot] is Result.LOSS


def test_with_no_survivor_both_start_afresh():
    simulation = Simulation()
    red, yellow = simulation.until_playing()
    for slot, crashed in enumerate((red, yellow)):
        simulation.start(slot, crashed.crash())
    fresh, other = simulation.until_playing()
    assert fresh.peer.header == other.peer.header != red.peer.header


def test_the_room_code_alone_does_not_rejoin():
    simulation = Simulation()
    red, _ = simulation.until_playing()
    stranger = simulation.start(1)
    simulation.run(10)
    assert (stranger.peer, stranger.session.connection, red.peer.outcome) == (None, None, None)


@pytest.mark.parametrize("first", [0, 1])
def test_a_rematch_needs_both_and_has_a_new_id_seed_and_keys(first):
    simulation = Simulation({LinkKind.UDP: {"delay": 0.03, "loss": 0.2}}, counting_rules(ticks=30))
    simulation.until_settled()
    red, yellow = simulation.sides
    before, secret = red.peer, red.session.connection.channel.secret
    simulation.sides[first].session.ask_rematch()
    simulation.run(2)
    assert red.peer is before
    assert simulation.sides[1 - first].session.they_want_rematch
    simulation.sides[1 - first].session.ask_rematch()
    simulation.until(lambda: not red.peer.settled and not yellow.peer.settled)
    simulation.until_settled()
    assert red.ending == yellow.ending
    assert red.peer.header.match_id != before.header.match_id
    assert red.peer.header.seed != before.header.seed
    assert red.session.connection.channel.secret != secret


def test_there_is_no_rematch_with_somebody_who_has_left():
    simulation = Simulation(rules=counting_rules(ticks=30))
    simulation.until_settled()
    red, yellow = simulation.sides
    assert red.session.can_rematch(simulation.now)
    yellow.session.leave()
    simulation.run(0.1)
    assert not red.session.can_rematch(simulation.now)


@pytest.mark.parametrize("asleep", [False, True])
def test_a_player_who_is_suspended_for_25_s_plays_on(asleep):
    simulation = Simulation(step=0.016)
    red, yellow = simulation.until_playing()
    simulation.suspend(0, 25, asleep)
    tick = yellow.confirmed.tick
    assert yellow.peer.pause.seconds == pytest.approx(24.5, abs=0.1)
    simulation.run(1)
    assert yellow.confirmed.tick - tick >= 55
    assert (red.peer.outcome, yellow.peer.outcome, yellow.peer.pause.held) == (None, None, False)
