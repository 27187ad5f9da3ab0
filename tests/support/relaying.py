"""A lobby's key and passes, and a player's side of the relay's protocol done by hand."""

import itertools
import secrets
import socket
import threading
import time
from contextlib import contextmanager, suppress

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from lobby.relay.passes import Grant, PassChecker, issue_pass
from lobby.relay.server import Relay
from netcode.links import relay_wire as wire
from netcode.wire.datagrams import MAX_DATAGRAM
from tests.support.needs import until

LOBBY_KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
CHECKER = PassChecker(LOBBY_KEY.public_key(), "relay.test:1")
TAG = b"tag!"
PING = wire.PING + TAG + bytes(wire.NONCE_BYTES)
BOUND = wire.BOUND + TAG


def make_pass(slot, match=0, expires=None, key=LOBBY_KEY, relay=CHECKER.relay_name):
    grant = Grant(match.to_bytes(16), slot, expires or int(time.time()) + 3600)
    return issue_pass(key, relay, grant)


def bind_message(challenge, relay_pass):
    nonce = challenge[wire.HEAD_BYTES :]
    holder = Ed25519PrivateKey.from_private_bytes(relay_pass[: wire.KEY_BYTES])
    proof = holder.sign(wire.challenge_text(nonce))
    return wire.BIND + TAG + nonce + proof + relay_pass[wire.KEY_BYTES :]


def free_port(and_the_next=False):
    """Free on loopback for UDP and TCP alike, and below those that the system hands out."""
    while True:
        port = 20_000 + secrets.randbelow(12_000)
        with suppress(OSError):
            for number in range(port, port + 1 + and_the_next):
                for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
                    with socket.socket(type=kind) as trial:
                        trial.bind(("127.0.0.1", number))
            return port


@contextmanager
def relay_at(address, checker=CHECKER):
    stop = threading.Event()
    thread = threading.Thread(target=Relay(address, checker).run, args=(stop.is_set,))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


class LinkPair:
    """Both links of a match, on a clock that gains a fifth of a second at each look."""

    def __init__(self, links):
        self.links = links
        self._clock = itertools.count(0, 0.2)
        self._serial = itertools.count()
        self._blocked = [(), ()]
        for slot, link in enumerate(links):
            for way in link._ways:
                way.open = self._behind_firewall(slot, way.kind, way.open)

    def block(self, slot, *routes):
        """From now on, these routes of that player, and no others, lose all that they send."""
        self._blocked[slot] = routes

    def exchange(self, *routes):
        """Wait until a new datagram of the largest size has crossed each way, by these routes."""
        datagram, reached = next(self._serial).to_bytes(MAX_DATAGRAM), set()

        def crossed():
            now = next(self._clock)
            on_course = tuple(link.route for link in self.links) == routes
            for link in self.links:
                if on_course:
                    link.send(datagram)
                if datagram in link.receive(now):
                    reached.add(link)
            return len(reached) == 2 and on_course

        until(crossed, f"an exchange by {routes}")

    def close(self):
        for link in self.links:
            link.close()

    def _behind_firewall(self, slot, kind, open_route):
        def opened():
            route = open_route()
            send = route.send
            route.send = lambda message: kind in self._blocked[slot] or send(message)
            return route

        return opened
