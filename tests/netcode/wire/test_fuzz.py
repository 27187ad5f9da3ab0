"""Every parser, fed bytes at random and good messages with one part replaced."""

from contextlib import suppress
from dataclasses import astuple, replace

import msgpack
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from netcode.discovery.beacon import Beacon, parse_beacon
from netcode.game import Result, RulesError
from netcode.history import Entry, Span
from netcode.links.tail import Tail
from netcode.replay import MAGIC, ReplayError, parse_replay
from netcode.wire.control import (
    Abort,
    Accept,
    Again,
    Capabilities,
    Offer,
    PeerCapability,
    Reach,
    Refuse,
    Resume,
    Reveal,
    encode_control,
    parse_control,
)
from netcode.wire.datagrams import OPEN, Datagram, DatagramType
from netcode.wire.endpoints import Endpoint, LinkKind
from netcode.wire.framing import frame
from netcode.wire.packets import Chunk, Envelope, Packet, Receipt, parse_envelope
from netcode.wire.packing import Malformed, pack, printable, unpack
from swars.modes import Setup
from swars.modes.classic import CLASSIC
from swars.modes.classic.controls import click
from swars.modes.registry import open_game
from tests.support.counting import POINT, counting_header, counting_rules
from tests.support.simulation import Simulation, straight_run

SPAN = Span(-30, 9, (Entry(3, POINT),))
"""It starts after the countdown's last claim, so near tick 0 it is taken."""
ENVELOPES = [
    Envelope(LinkKind.UDP, 5, 0.01, b)
    for b in (Packet(SPAN, 2, 1.5), Chunk(0, b"x"), Receipt(1), None)
]
MESSAGES = [
    Offer("Red", counting_rules(), 5, bytes(32)),
    Accept("Yellow", bytes(32)),
    Refuse("No."),
    Reveal(bytes(32)),
    Resume(counting_header(), (SPAN, SPAN)),
    Reach((Endpoint(LinkKind.UDP, "10.0.0.1", 9),)),
    Abort("timeout"),
    Again(True),
    Capabilities(frozenset(PeerCapability)),
]
BEACON = Beacon(bytes(8), 1, "Yellow", "classic", 1, 2, 3)
RULES = CLASSIC.rules(Setup())
REPLAY = (
    (1, "1.0.0", 0, (bytes(16), ("classic", 1, 2, RULES.options), 7, ("a", "b"), 0, ())),
    ("span", 0, Span(-180, 9, (Entry(3, click("torpedo", 1, 2)),)).to_wire()),
    ("span", 1, Span(-180, 9).to_wire()),
    ("end", ("aborted", "aborted"), "timeout"),
)

values = st.recursive(
    st.one_of(
        st.sampled_from([None, True, -1, 0, 1, 2, 2**31, 2**63, 2**64 - 1, -(2**63), 0.5]),
        st.integers(-200, 200),
        st.text(max_size=20),
        st.binary(max_size=64),
        st.just(msgpack.ExtType(1, b"")),
    ),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=5,
)


@st.composite
def spoiled(draw, value):
    if not isinstance(value, tuple | dict) or not value or draw(st.integers(0, 7)) == 7:
        return draw(values)
    if isinstance(value, dict):
        key = draw(st.sampled_from(sorted(value)))
        return {**value, key: draw(spoiled(value[key]))}
    at = draw(st.integers(0, len(value) - 1))
    return (*value[:at], draw(spoiled(value[at])), *value[at + 1 :])


def near(messages):
    return st.binary(max_size=80) | st.sampled_from(messages).map(unpack).flatmap(spoiled).map(pack)


@pytest.mark.parametrize("envelope", ENVELOPES)
def test_an_envelope_survives_the_wire(envelope):
    assert parse_envelope(envelope.encode()) == envelope


@pytest.mark.parametrize("message", MESSAGES)
def test_a_control_message_survives_the_wire(message):
    assert parse_control(encode_control(message)) == message


@settings(max_examples=60)
@given(
    st.lists(near([envelope.encode() for envelope in ENVELOPES]), max_size=6),
    st.lists(near([encode_control(message) for message in MESSAGES]), max_size=6),
    st.sampled_from([0, 1]),
    st.sampled_from([None, -100, -10, 0]),
)
@example([ENVELOPES[0].encode()], [], 0, -10)
def test_nothing_that_an_opponent_seals_crashes_a_session_or_scores_by_itself(
    envelopes, messages, slot, at_tick
):
    simulation = Simulation(step=0.05)
    victim, liar = simulation.sides[slot], simulation.sides[1 - slot]
    simulation.until(lambda: liar.session.connection)
    if at_tick is not None:
        simulation.until(lambda: victim.peer and victim.peer.timeline.tick >= at_tick)
    for message in messages:
        liar.session.connection.stream.post(message)
    for envelope in envelopes:
        simulation.wires[LinkKind.UDP][1 - slot].put(liar.session.connection.channel.seal(envelope))
    liar.running = at_tick != -10  # In silence, its true packets cannot give the false ones away.
    simulation.run(4 if at_tick in (None, -100) else 1)
    if victim.peer is None:
        return
    peer, confirmed = victim.peer, victim.confirmed
    assert peer.outcome or peer.timeline.tick > SPAN.frontier, "it must get past the countdown"
    assert peer.outcome is None or peer.outcome.results[slot] is not Result.LOSS
    assert confirmed.state == straight_run(
        confirmed.game, peer.header.seed, peer.histories, confirmed.tick
    )
    ordered = [e.command for e in peer.histories[1 - slot].span(frontier=confirmed.tick).entries]
    assert (confirmed.score[slot], confirmed.score[1 - slot]) == (0, ordered.count(POINT))


@given(near([pack(astuple(BEACON))]))
@example(b"\xdd\xff\xff\xff\xff")
@example(b"\x91" * 1100)
@example(pack(astuple(replace(BEACON, zmq_port=True))))
def test_a_beacon_is_well_formed_or_refused(body):
    with suppress(Malformed):
        beacon = parse_beacon(Datagram(OPEN, DatagramType.BEACON, bytes(8) + body))
        assert beacon.name == printable(beacon.name, 24)
        assert str(beacon.zmq_port).isdecimal()


@given(st.text(max_size=40))
@example("a" * 23 + " b")
def test_a_cleaned_name_is_clean(name):
    assert printable(printable(name, 24), 24) == printable(name, 24)


def test_a_name_is_cleaned_alike_on_every_python():
    new_in_unicode_15 = "\U0001fa77"
    assert printable(f" A\x1b[2J\u202e\u200b  {new_in_unicode_15}\n", 24) == "A[2J \U0001fa77"


@settings(max_examples=300)
@given(spoiled(REPLAY).filter(lambda records: isinstance(records, tuple)))
def test_a_replay_plays_or_is_refused_with_a_sentence(records):
    try:
        replay = parse_replay(MAGIC + b"".join(frame(pack(record)) for record in records))
        played = replay.playback(open_game)
        played.run()
        reason = replay.outcome(played).reason
        assert reason == printable(reason, 24)
    except (ReplayError, RulesError) as error:
        assert str(error).endswith(".")


@given(
    st.lists(
        st.binary(max_size=40) | st.binary(max_size=9).map(lambda b: frame(b"torn")[:7] + b),
        max_size=4,
    )
)
def test_a_tail_finds_its_way_past_any_junk(tmp_path_factory, junk):
    path = tmp_path_factory.mktemp("tail") / "file"
    path.write_bytes(frame(b"first"))
    tail = Tail(path)
    assert tail.read(0) == [b"first"]
    with path.open("ab") as file:
        file.write(b"".join(junk) + frame(b"next") * 200)
    assert [r for now in range(1, 9) for r in tail.read(now)][-200:] == [b"next"] * 200
