"""The protocol can grow: what is unknown is skipped, and what is new goes only to who takes it."""

from dataclasses import astuple, replace

import pytest

from netcode.discovery.beacon import Beacon, parse_beacon
from netcode.links.simulated import SimulatedLink
from netcode.session.events import MessageTraced
from netcode.session.introductions import Introductions
from netcode.wire.control import Again, Capabilities, PeerCapability, Reach, parse_control
from netcode.wire.datagrams import OPEN, Datagram, DatagramType
from netcode.wire.endpoints import Endpoint, LinkKind
from netcode.wire.packets import Envelope
from netcode.wire.packing import pack
from tests.support.simulation import Simulation


def traced_simulation():
    simulation = Simulation(step=0.02)
    for slot in (0, 1):
        simulation.start(slot, trace=True)
    return simulation


def messages_at(side):
    return [event.message for event in side.events if isinstance(event, MessageTraced)]


@pytest.mark.parametrize(
    ("odd", "dropped"),
    [(["greeting", "good game"], 0), (["abort", "bored"], 0), (["again", 7], 1), (5, 1)],
)
def test_an_odd_message_costs_its_neighbours_nothing(odd, dropped):
    simulation = traced_simulation()
    red, yellow = simulation.until_playing()
    red.events.clear()
    stream = yellow.session.connection.stream
    # The first chunk is lost, so that its repeat completes all three messages at once.
    simulation.cut(LinkKind.UDP, senders=(1,))
    stream.post(pack(["again", True]))
    simulation.run(0.04)
    simulation.cut(LinkKind.UDP, False)
    stream.post(pack(odd))
    stream.post(pack(["again", False]))
    simulation.run(0.5)
    assert messages_at(red) == [Again(True), Again(False)]
    assert (red.session.dropped, red.peer.outcome) == (dropped, None)


def test_an_address_that_cannot_be_dialled_spoils_no_other():
    entries = [[2, "not an address", 9], [16, "10.0.0.8", 9], [2, "10.0.0.9", 9, "more"]]
    reach = parse_control(pack(["reach", entries]))
    assert reach == Reach((Endpoint(LinkKind.UDP, "10.0.0.9", 9),))


def test_fields_and_capabilities_of_a_later_release_are_ignored():
    assert parse_control(pack(["again", True, "best of 3"])) == Again(True)
    announced = parse_control(pack(["capabilities", ["time-travel", "skips-unknown"]]))
    assert announced == Capabilities(frozenset({PeerCapability.SKIPS_UNKNOWN}))
    beacon = Beacon(bytes(8), 1, "Yellow", "classic", 1, 2, 3)
    body = bytes(8) + pack((*astuple(beacon), "more"))
    assert parse_beacon(Datagram(OPEN, DatagramType.BEACON, body)) == beacon


def test_an_envelope_of_an_unknown_kind_is_a_sign_of_life():
    simulation = Simulation(step=0.02)
    red, yellow = simulation.until_playing()
    sealed = yellow.session.connection.channel.seal(pack([2, 0, 0, 9, "voice"]))
    red.session.receive(sealed, LinkKind.UDP, simulation.now + 1)
    assert (red.session.dropped, red.session.connection.heard_at) == (0, simulation.now + 1)


def test_each_side_announces_its_capabilities_once():
    simulation = traced_simulation()
    for side in simulation.until_playing():
        announcements = [m for m in messages_at(side) if isinstance(m, Capabilities)]
        assert announcements == [Capabilities(frozenset(PeerCapability))]
        assert side.session.connection.their_capabilities == frozenset(PeerCapability)


def test_nothing_new_is_sent_to_a_program_that_does_not_skip(monkeypatch):
    encode = Envelope.encode
    monkeypatch.setattr(Envelope, "encode", lambda e: encode(replace(e, skips_unknown=False)))
    for side in traced_simulation().until_playing():
        assert messages_at(side)
        assert not [m for m in messages_at(side) if isinstance(m, Capabilities)]
        assert side.session.connection.their_capabilities == frozenset()


@pytest.mark.parametrize("released", [False, True])
def test_ipv6_addresses_are_told_only_to_a_program_that_takes_them(monkeypatch, released):
    encode = Envelope.encode
    monkeypatch.setattr(
        Envelope, "encode", lambda e: encode(replace(e, skips_unknown=not released))
    )
    monkeypatch.setattr(SimulatedLink, "addresses", lambda _: [("fd00::9", 9), ("10.0.0.9", 9)])
    for side in traced_simulation().until_playing():
        told = [[e.host for e in m.endpoints] for m in messages_at(side) if isinstance(m, Reach)]
        assert told[-1] == (["10.0.0.9"] if released else ["fd00::9", "10.0.0.9"])
        assert not released or len(told) == 1


def test_only_ipv6_addresses_that_can_be_a_players_are_dialled():
    hosts = "fd00::9", "::1", "::", "ff02::1", "fe80::1", "fd00::9%2", "::ffff:224.0.0.1"
    introductions = Introductions()
    introductions.learn(parse_control(pack(["reach", [[2, host, 9] for host in hosts]])), 0)
    dials = introductions.dials(LinkKind.RELAY, 0)
    assert [dial.endpoint.host for dial in dials] == ["fd00::9", "::1"]
