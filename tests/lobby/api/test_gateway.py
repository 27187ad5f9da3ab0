"""The relay through a real node's own port, and the node's watch on its relays."""

import asyncio
import itertools
import threading
import time
from contextlib import ExitStack, closing, suppress

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from lobby.client import Client
from lobby.client.threaded import ThreadedAccess
from lobby.invitation import Invitation
from lobby.relay import forwarder
from lobby.relay.passes import PassChecker
from lobby.server.api import gateway, relay_watch
from lobby.server.db.database import Database
from lobby.server.db.keys import relay_key
from netcode.links import relay_wire as wire
from netcode.links.relay import RelayLink
from swars.cli.lobby_doctor import examine_lobby
from tests.support.needs import until
from tests.support.relaying import (
    BOUND,
    PING,
    TAG,
    LinkPair,
    bind_message,
    free_port,
    make_pass,
    relay_at,
)


class Club:
    """A database, and nodes and relays on loopback that share its key."""

    def __init__(self, stack, lobbies, file):
        self.stack, self._lobbies, self._file = stack, lobbies, file
        with closing(Database(file)) as database:
            database.migrate()
            with database.write() as connection:
                self.key = relay_key(connection)
        self.address = "127.0.0.1", free_port()
        self.name = "{}:{}".format(*self.address)

    def relay(self, name=None):
        return relay_at(self.address, PassChecker(self.key.public_key(), name or self.name))

    def node(self, **changes):
        return self._lobbies(self._file, **{"relays": (self.name,)} | changes)

    def running(self, **changes):
        self.stack.enter_context(self.relay())
        return self.node(**changes)

    def a_pass(self, slot=0, **terms):
        return make_pass(slot, **{"key": self.key, "relay": self.name} | terms)

    def pair(self, nodes, passes=None):
        passes = passes or (self.a_pass(0), self.a_pass(1))
        links = [
            RelayLink(self.address, each, "127.0.0.1", gateway_of(node))
            for node, each in zip(nodes, passes, strict=True)
        ]
        return self.stack.enter_context(closing(LinkPair(links)))

    def greet(self, node, relay_pass, address=None):
        headers = {"x-forwarded-for": address} if address else None
        url = node.url.replace("http", "ws") + "/relay"
        socket = self.stack.enter_context(connect(url, proxy=None, additional_headers=headers))
        socket.send(wire.OPEN + TAG + relay_pass[wire.KEY_BYTES :])
        with suppress(ConnectionClosed):
            socket.send(PING)
        return socket

    def seat(self, node, relay_pass, address=None):
        socket = self.greet(node, relay_pass, address)
        socket.send(bind_message(socket.recv(30), relay_pass))
        assert socket.recv(30) == BOUND
        return socket


def gateway_of(node):
    return ThreadedAccess(Client(Invitation.parse(node.url))).open_gateway


@pytest.fixture
def club(lobbies, tmp_path, monkeypatch):
    monkeypatch.setattr(relay_watch, "STEP_SECONDS", 0.02)
    monkeypatch.setattr("netcode.links.relay_binding.PING_EVERY", 0.05)
    with ExitStack() as stack:
        yield Club(stack, lobbies, tmp_path / "lobby.sqlite")


def reason(socket):
    said = socket.recv(30)
    assert said[: wire.HEAD_BYTES] == wire.REFUSED + TAG
    return said[wire.HEAD_BYTES :].decode()


def until_closed(socket):
    with pytest.raises(ConnectionClosed):
        while True:
            socket.recv(30)


def test_a_websocket_meets_every_route_at_any_node_and_gives_way_to_each_better_one(club):
    pair = club.pair([club.running(), club.node()])
    pair.block(0, "udp", "zmq")
    pair.exchange("websocket", "udp")
    pair.block(1, "udp")
    pair.exchange("websocket", "zmq")
    pair.block(1, "udp", "zmq")
    pair.exchange("websocket", "websocket")
    pair.block(0, "udp")
    pair.block(1)
    pair.exchange("zmq", "udp")
    assert [len(link.sockets()) for link in pair.links] == [2, 1]


def test_a_ticket_leaves_out_the_host_of_the_nodes_own_relay_and_other_nodes_lead_there(club):
    first = club.running(own_relay_host="127.0.0.1")
    second = club.node(relays=(f":{free_port()}",), own_relay_host="127.0.0.1")
    tickets = first.duel().tickets
    assert [(t.relay, t.gateway) for t in tickets] == [(f":{club.address[1]}", True)] * 2
    pair = club.pair([first, second], [ticket.relay_pass for ticket in tickets])
    pair.block(1, "udp", "zmq")
    pair.exchange("udp", "websocket")


def test_only_the_lobbys_own_pass_for_one_of_its_own_relays_opens_the_way(club):
    node = club.running(max_relayed=1)
    passes = {
        "the pass is not from this relay's lobby": make_pass(0, relay=club.name),
        "the pass has expired": club.a_pass(expires=1),
        "the pass is damaged": club.a_pass()[:-1],
        "the pass is for a relay that this node does not know": club.a_pass(relay="other.test:1"),
    }
    assert [reason(club.greet(node, each)) for each in passes.values()] == list(passes)
    club.seat(node, club.a_pass(0))
    assert reason(club.greet(node, club.a_pass(1))) == "the lobby carries as many players as it can"


def test_an_overheard_pass_neither_sends_nor_receives_in_its_holders_place(club):
    node, adas, own = club.running(), club.a_pass(0), club.a_pass(match=1)
    ada, bob = club.seat(node, adas), club.seat(node, club.a_pass(1))
    eve = club.greet(node, adas)
    eve.send(bind_message(eve.recv(30), own))
    eve.send(wire.SEND + TAG + b"forged" * 9)
    assert eve.recv(30).startswith(wire.CHALLENGE)
    for sender, receiver in ((bob, ada), (ada, bob)):
        sender.send(wire.SEND + TAG + b"hello")
        assert receiver.recv(30) == wire.DELIVER + TAG + b"hello"


def test_two_on_one_node_stay_in_touch_as_either_leaves_for_udp_and_comes_back(club):
    pair = club.pair([club.running()] * 2)
    pair.block(0, "udp", "zmq")
    for blocked, route in ((("udp", "zmq"), "websocket"), ((), "udp")) * 2:
        pair.block(1, *blocked)
        pair.exchange("websocket", route)


def test_a_pass_and_an_address_have_only_so_many_sockets(club, monkeypatch):
    monkeypatch.setattr(gateway, "SOCKETS_PER_PASS", 1)
    monkeypatch.setattr(gateway, "SOCKETS_PER_ADDRESS", 2)
    node = club.running()
    for slot in (0, 1):
        club.seat(node, club.a_pass(slot), "192.0.2.1")
    assert "as many players" in reason(club.greet(node, club.a_pass(0), "192.0.2.2"))
    with pytest.raises(Exception, match="HTTP 403"):
        club.greet(node, club.a_pass(match=1), "192.0.2.1")
    club.seat(node, club.a_pass(match=1), "192.0.2.2")


def test_a_player_who_is_back_as_the_node_starts_is_not_told_that_the_relay_is_down(
    club, monkeypatch
):
    greeted, relay_of = threading.Event(), gateway.Gateway._relay_of

    def noting(*given):
        asyncio.get_running_loop().call_soon(greeted.set)
        return relay_of(*given)

    def slow_to_look_up(*given, **options):
        assert greeted.wait(30)
        return RelayLink(*given, **options)

    monkeypatch.setattr(gateway.Gateway, "_relay_of", noting)
    monkeypatch.setattr(relay_watch, "RelayLink", slow_to_look_up)
    club.seat(club.running(), club.a_pass())


def test_an_oversized_message_a_flood_and_a_socket_without_a_seat_are_cut_off(club, monkeypatch):
    node = club.running()
    for sent in ([bytes(wire.MAX_MESSAGE + 1)], [bytes(1000)] * 600):
        socket = club.seat(node, club.a_pass())
        with suppress(ConnectionClosed):
            for message in sent:
                socket.send(message)
        until_closed(socket)
        assert socket.close_code == (1009 if len(sent) == 1 else 1006)
    monkeypatch.setattr(gateway, "UNSEATED_SECONDS", 0)
    until_closed(club.greet(node, club.a_pass()))


def test_a_node_is_not_held_to_the_relays_limit_for_one_address_but_its_players_are(
    club, monkeypatch
):
    monkeypatch.setattr(forwarder, "CHECKS_PER_HOST", 1)
    monkeypatch.setattr(gateway, "CHECKS_PER_HOST", 2)
    frozen, noted = time.time(), []
    monkeypatch.setattr(relay_watch.WatchedRelay, "_note", lambda _, problem: noted.append(problem))
    club.stack.enter_context(club.relay())
    node = club.node(clock=lambda: frozen)
    until(lambda: None in noted, "the node to have its seat")
    for match in range(6):
        club.seat(node, club.a_pass(match=match), f"192.0.2.{match // 2}")
    third = club.greet(node, relay_pass := club.a_pass(match=9), "192.0.2.0")
    third.send(bind_message(third.recv(30), relay_pass))
    third.send(PING)
    assert third.recv(30).startswith(wire.CHALLENGE)


def test_a_dead_or_mistaken_relay_is_told_to_host_and_players_until_it_works(
    club, monkeypatch, caplog
):
    monkeypatch.setattr(relay_watch, "DEAD_AFTER", 0.5)
    node = club.node()

    def health():
        return node.http.get("/healthz").text

    until(lambda: f"The relay at {club.name} does not answer the lobby on UDP." in health())
    assert node.http.get("/healthz").status_code == 503
    assert f"the relay at {club.name} does not answer the lobby on UDP" in caplog.messages
    assert [ticket.relay_down for ticket in node.duel().tickets] == [True, True]
    clock = itertools.count(0, 0.2)
    with closing(RelayLink(club.address, club.a_pass(), gateway=gateway_of(node))) as link:
        until(lambda: link.receive(next(clock)) or link.refusal)
        assert link.refusal == "the lobby cannot reach it either"
    with club.relay("misspelt.test:1"):
        until(lambda: "(the pass is for another relay)" in health())
    with club.relay():
        until(lambda: node.http.get("/healthz").status_code == 200)


def test_matches_go_to_a_live_relay(club, monkeypatch):
    monkeypatch.setattr(relay_watch, "DEAD_AFTER", 0.5)
    dead = [f"127.0.0.1:{free_port()}" for _ in range(9)]
    node = club.running(relays=(*dead, club.name))
    until(lambda: [not r["problem"] for r in node.http.get("/relays").json()] == [0] * 9 + [1])
    assert node.duel().tickets[0].relay == club.name
    assert node.http.get("/healthz").status_code == 200


def test_the_doctor_tries_every_route(club):
    node = club.running()
    assert [(each.subject, each.health) for each in examine_lobby(node.url, "127.0.0.1")] == [
        (subject, "ok")
        for subject in ("lobby", "tls", "socket", "websocket", "udp", "tcp", "relay")
    ]
    (wrong,) = examine_lobby(f"{node.url}/swars", None)
    assert wrong.text.startswith("A lobby answers there, but not under /swars.")
