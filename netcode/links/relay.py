"""The link through a relay, for peers who cannot reach each other."""

import math
import secrets
import socket
from collections.abc import Sequence
from dataclasses import dataclass

import zmq
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from netcode.links import relay_wire as wire
from netcode.links.link import Address, Kind, Link, LinkError
from netcode.links.relay_routes import UdpRoute, ZmqRoute
from netcode.packing import printable

PING_EVERY = 0.5
PING_AGAIN_AFTER = 0.2
UDP_PATIENCE = 1.5


@dataclass
class _Attempt:
    """A route, and how it is doing."""

    route: UdpRoute | ZmqRoute
    next_ping: float = -math.inf
    next_bind: float = -math.inf


class RelayLink(Link):
    """Uses UDP while the relay answers there, and ZeroMQ while it does not.

    The relay forgets nothing that the pass cannot restore, so after its restart, or a change of
    my address, the link binds again by itself. Making one looks up the relay's name, which may
    block, and may raise LinkError.
    """

    kind = Kind.RELAY

    def __init__(self, relay: Address, relay_pass: bytes, bind: str | None = None) -> None:
        if len(relay_pass) <= wire.KEY_BYTES:
            raise LinkError("The lobby's relay pass is damaged. Queue again.")
        self._holder = Ed25519PrivateKey.from_private_bytes(relay_pass[: wire.KEY_BYTES])
        self._grant = relay_pass[wire.KEY_BYTES :]
        self._tag = secrets.token_bytes(wire.TAG_BYTES)
        self._bind = bind
        try:
            self.address: Address = socket.gethostbyname(relay[0]), relay[1]
            self._udp = _Attempt(UdpRoute(self.address, bind))
        except (OSError, UnicodeError) as error:
            raise LinkError(
                f"Cannot use the relay at {printable(relay[0], 80)} ({error}). "
                "Check your connection, or tell the lobby's host."
            ) from error
        self._zmq: _Attempt | None = None
        self._in_use: _Attempt | None = None
        self._udp_deadline: float | None = None
        self.refusal: str | None = None
        """Why the relay will not take my pass, while it will not."""

    @property
    def route(self) -> str | None:
        """Where the relay last said that it knows me: "udp" or "zmq"."""
        if self._in_use is None:
            return None
        return "udp" if self._in_use is self._udp else "zmq"

    def send(self, datagram: bytes) -> None:
        if self._in_use:
            self._in_use.route.send(wire.SEND + self._tag + datagram)

    def receive(self, now: float) -> list[bytes]:
        datagrams = self._serve(self._udp, now)
        if self._zmq:
            datagrams += self._serve(self._zmq, now)
        if self._udp_deadline is None:
            self._udp_deadline = now + UDP_PATIENCE
        if now < self._udp_deadline:
            self._close_zmq()
        elif not self._zmq:
            self._zmq = _Attempt(ZmqRoute(self.address, self._bind))
        return datagrams

    def sockets(self) -> Sequence["socket.socket | zmq.Socket[bytes]"]:
        return [attempt.route.socket for attempt in (self._udp, self._zmq) if attempt]

    def close(self) -> None:
        self._close_zmq()
        self._udp.route.close()

    def _serve(self, attempt: _Attempt, now: float) -> list[bytes]:
        datagrams = []
        for message in attempt.route.receive(now):
            if message[1 : wire.HEAD_BYTES] != self._tag or len(message) > wire.MAX_MESSAGE:
                continue
            body = message[wire.HEAD_BYTES :]
            match message[:1]:
                case wire.DELIVER:
                    datagrams.append(body)
                case wire.CHALLENGE if now >= attempt.next_bind:
                    attempt.next_bind = now + PING_AGAIN_AFTER
                    proof = self._holder.sign(wire.challenge_text(body))
                    attempt.route.send(wire.BIND + self._tag + body + proof + self._grant)
                case wire.BOUND:
                    self._bound(attempt, now)
                case wire.REFUSED:
                    self.refusal = printable(body.decode(errors="replace"), 80)
                    attempt.next_bind = now + 1
        if now >= attempt.next_ping:
            attempt.next_ping = now + PING_AGAIN_AFTER
            attempt.route.send(wire.PING + self._tag + bytes(wire.NONCE_BYTES))
        return datagrams

    def _bound(self, attempt: _Attempt, now: float) -> None:
        self._in_use, self.refusal = attempt, None
        attempt.next_ping = now + PING_EVERY
        if attempt is self._udp:
            self._udp_deadline = now + UDP_PATIENCE

    def _close_zmq(self) -> None:
        if self._zmq:
            if self._in_use is self._zmq:
                self._in_use = self._udp
            self._zmq.route.close()
            self._zmq = None
