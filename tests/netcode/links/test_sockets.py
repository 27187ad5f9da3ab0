"""The ZeroMQ and UDP links, on loopback."""

import socket
import time
from contextlib import ExitStack, closing

import pytest
import zmq

from netcode.crypto.keys import derive
from netcode.links import reflection
from netcode.links.interfaces import ANY_IPV6, arrivals, everywhere, interfaces, udp_socket
from netcode.links.link import LinkError
from netcode.links.options import LinkOptions
from netcode.links.ports import peer_addresses
from netcode.links.pubsub import REBUILD_SECONDS, PubSubLink
from netcode.links.routes import MAX_ROUTES
from netcode.links.udp import PROBE_DELAYS, UdpLink
from netcode.links.zeromq import Sockets
from netcode.wire.datagrams import OPEN
from tests.support.needs import need, until

HOST = "127.0.0.1"
KEY = bytes(32)


@pytest.fixture
def closed():
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


def carry(sender, receiver, datagram, *also, skew=0.0):
    """Everything that arrives up to the first copy of a datagram that is sent until it does."""
    arrived = []

    def step():
        now = time.monotonic() + skew
        sender.receive(now)
        for each in (*also, datagram):
            sender.announce(each)
        arrived.extend(receiver.receive(now))
        return datagram in arrived

    until(step)
    return set(arrived)


@pytest.mark.parametrize("kind", [PubSubLink, UdpLink])
def test_one_side_dials_and_both_can_send(closed, kind):
    caller, answerer = closed(kind(KEY, HOST, 0)), closed(kind(KEY, HOST, 0))
    caller.dial((HOST, answerer.port), time.monotonic())
    carry(caller, answerer, b"out")
    carry(answerer, caller, b"back")


@pytest.mark.parametrize("kind", [PubSubLink, UdpLink])
def test_each_link_works_over_ipv6(closed, kind):
    need(everywhere() == ANY_IPV6 and interfaces("::1"), "IPv6 on loopback")
    caller, answerer = closed(kind(KEY, "::1", 0)), closed(kind(KEY, "::1", 0))
    assert answerer.addresses() == [("::1", answerer.port)]
    caller.dial(("::1", answerer.port), time.monotonic())
    carry(caller, answerer, b"out")
    carry(answerer, caller, b"back")


def test_a_peer_of_the_other_family_is_explained():
    with pytest.raises(LinkError) as refusal:
        peer_addresses(LinkOptions(bind=HOST, peer=("::1", None)))
    assert (
        str(refusal.value)
        == "Cannot dial ::1: it has only IPv6, and the game is bound to 127.0.0.1."
    )


def test_a_link_local_peer_needs_its_adapter():
    need(everywhere() == ANY_IPV6, "IPv6")
    with pytest.raises(LinkError, match="as in fe80::1%eth0"):
        peer_addresses(LinkOptions(peer=("fe80::1", None)))
    assert peer_addresses(LinkOptions(peer=("fe80::1%1", 5000))) == [("fe80::1%1", 5000)]


def test_the_connection_id_is_the_topic(closed):
    caller, answerer = closed(PubSubLink(KEY, HOST, 0)), closed(PubSubLink(KEY, HOST, 0))
    answerer.focus(b"mine")
    caller.dial((HOST, answerer.port), time.monotonic() + 60)
    carry(caller, answerer, OPEN + b"beacon")
    assert carry(caller, answerer, b"mine!", b"else!") <= {b"mine!", OPEN + b"beacon"}


@pytest.mark.parametrize("learnt_by_being_dialled", [False, True])
def test_zeromq_turns_away_another_room(closed, learnt_by_being_dialled):
    answerer, stranger = closed(PubSubLink(KEY, HOST, 0)), closed(Sockets(b"other", HOST, 100))
    publisher = stranger._new(zmq.PUB)
    host, key = (b"127.0.0.9", KEY) if learnt_by_being_dialled else (HOST.encode(), b"other")
    publisher.plain_username = host
    publisher.plain_password = derive(key, "zeromq", host)[:16].hex().encode()
    refusals = publisher.get_monitor_socket(zmq.EVENT_HANDSHAKE_FAILED_AUTH)
    publisher.connect(f"tcp://{HOST}:{answerer.port + 1}")
    arrived = []

    def refused():
        publisher.send(b"let me in")
        arrived.extend(answerer.receive(0))
        return refusals.poll(0)

    until(refused)
    assert arrived == []


def test_a_dialled_route_that_an_oversized_frame_killed_is_rebuilt(closed):
    caller, answerer = closed(PubSubLink(KEY, HOST, 0)), closed(PubSubLink(KEY, HOST, 0))
    caller.dial((HOST, answerer.port), time.monotonic() + 600)
    carry(answerer, caller, b"before")
    subscriber = caller.sockets()[-1]
    lost = subscriber.get_monitor_socket(zmq.EVENT_DISCONNECTED)
    answerer.announce(bytes(100_000))
    until(lambda: caller.receive(time.monotonic()) is None or lost.poll(0))
    assert carry(answerer, caller, b"after", skew=2 * REBUILD_SECONDS) <= {b"before", b"after"}


def test_a_route_that_falls_silent_is_dialled_anew_after_three_seconds(closed):
    caller, answerer = closed(PubSubLink(KEY, HOST, 0)), closed(PubSubLink(KEY, HOST, 0))
    caller.dial((HOST, answerer.port), 1)
    until(lambda: answerer.receive(0) or answerer.announce(b"hello") or caller.receive(1))
    answerer.close()
    subscriber = caller.sockets()[-1]
    until(lambda: not caller.receive(1) and not subscriber.poll(50))
    caller.receive(3.9)
    assert caller.sockets()[-1] is subscriber
    caller.receive(4.1)
    assert (subscriber.closed, len(caller.sockets())) == (True, 3)


def test_a_flood_of_addresses_opens_only_so_many_sockets(closed):
    link = closed(PubSubLink(KEY, HOST, 0))
    with ExitStack() as stack:
        for _ in range(MAX_ROUTES + 20):
            bystander = stack.enter_context(socket.create_server((HOST, 0)))
            before = link.sockets()
            link.dial(bystander.getsockname(), 0)
            assert set(before) <= set(link.sockets())
    assert len(link.sockets()) == MAX_ROUTES + 2
    link.receive(60)
    assert len(link.sockets()) == 2


def test_a_taken_port_raises(closed):
    first = closed(PubSubLink(KEY, HOST, 0))
    with pytest.raises(OSError, match="in use"):
        PubSubLink(KEY, HOST, first.port)


def test_an_address_that_never_echoes_gets_only_a_few_small_probes(closed):
    link, bystander = closed(UdpLink(KEY, HOST, 0)), closed(udp_socket(HOST, 0))
    link.dial(bystander.getsockname(), 0)
    for tenth in range(600):
        link.receive(tenth / 10)
        link.announce(bytes(1000))
    sizes = []
    until(lambda: sizes.extend(len(d) for d, _ in arrivals(bystander)) or len(sizes) >= 6)
    assert sizes == [28] * len(PROBE_DELAYS)


def test_udp_follows_an_opponent_to_a_new_address(closed):
    near, far = closed(UdpLink(KEY, HOST, 0)), closed(UdpLink(KEY, HOST, 0))
    near.focus(b"ours")
    far.dial((HOST, near.port), time.monotonic())
    carry(far, near, b"ours" + bytes(30))
    far._socket = closed(udp_socket(HOST, 0))
    carry(far, near, b"ours" + bytes(31))
    carry(near, far, b"found you")


def test_udp_learns_its_outside_address_from_a_reflector(closed):
    reflector = closed(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
    reflector.bind((HOST, 0))
    link = closed(UdpLink(KEY, HOST, 0, reflector.getsockname()))
    link.receive(1)
    question, source = reflector.recvfrom(100)
    answer = reflection.answer(question, ("203.0.113.5", 4000))
    assert len(answer) == len(question)
    reflector.sendto(answer, source)
    until(lambda: link.receive(1) or len(link.addresses()) == 2)
    assert link.addresses() == [("203.0.113.5", 4000), (HOST, link.port)]
