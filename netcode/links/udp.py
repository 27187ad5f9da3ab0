"""The UDP link. It suffers no head-of-line blocking, and punches through NAT."""

import hmac
import os
import socket
import struct
from collections.abc import Sequence
from dataclasses import dataclass

from netcode.crypto.keys import derive
from netcode.links import reflection
from netcode.links.addresses import is_ipv6
from netcode.links.interfaces import arrivals, can_reach, own_hosts, send_to, udp_socket
from netcode.links.link import Link
from netcode.links.routes import MAX_ROUTES, RouteChoice
from netcode.wire.endpoints import Address, LinkKind

PROBE_DELAYS = (0.0, 0.1, 0.3, 0.7, 1.5, 3.0)
"""An address gets only these few small probes until it echoes one."""
QUIET_SECONDS = 0.5
FORGET_SECONDS = 60.0
REFLECT_SECONDS = 15.0

_PROBE = struct.Struct(">4s8s8s8s")
_PROBE_MARK = b"\xffhi\x00"
_NOTHING = bytes(8)


@dataclass
class _Probing:
    began_at: float
    probes: int = 0


class UdpLink(Link):
    """Sends only to addresses that have echoed a nonce under `key`. May raise OSError."""

    kind = LinkKind.UDP

    def __init__(self, key: bytes, bind: str, port: int, reflector: Address | None = None) -> None:
        self._socket = udp_socket(bind, port)
        self.port: int = self._socket.getsockname()[1]
        self._key = key
        self._bind = bind
        self._nonce_key = os.urandom(32)
        self._attempts: dict[Address, _Probing] = {}
        self._proven: dict[Address, float] = {}
        """When each proven address was last heard."""
        self._route = RouteChoice[Address]()
        self._upkeep_at = 0.0
        # An IPv6 address is the same inside a router and outside it.
        self._reflector = None if reflector and is_ipv6(reflector[0]) else reflector
        self._reflect_at = 0.0
        self._public: Address | None = None

    def send(self, datagram: bytes) -> None:
        if self._route.current:
            send_to(self._socket, datagram, self._route.current)
        else:
            self.announce(datagram)

    def announce(self, datagram: bytes) -> None:
        for address in self._proven:
            send_to(self._socket, datagram, address)

    def receive(self, now: float) -> list[bytes]:
        self._upkeep(now)
        received = []
        for datagram, source in arrivals(self._socket):
            if len(datagram) == _PROBE.size and datagram.startswith(_PROBE_MARK):
                self._answer_probe(datagram, source, now)
            elif source == self._reflector:
                self._public = reflection.reflected_address(datagram, self._nonce(source))
                self._reflect_at = now + (REFLECT_SECONDS if self._public else 0)
            else:
                self._note_source(datagram, source, now)
                received.append(datagram)
        return received

    def dial(self, address: Address, now: float) -> None:
        wanted = address not in self._proven and can_reach(self._bind, address[0])
        if wanted and len(self._attempts) < MAX_ROUTES:
            self._attempts.setdefault(address, _Probing(now))

    def focus(self, connection_id: bytes | None) -> None:
        self._route.focus(connection_id)

    def addresses(self) -> Sequence[Address]:
        local = [(host, self.port) for host in own_hosts(self._bind)]
        return [self._public, *local] if self._public and self._public not in local else local

    def sockets(self) -> Sequence[socket.socket]:
        return (self._socket,)

    def close(self) -> None:
        self._socket.close()

    def _note_source(self, datagram: bytes, source: Address, now: float) -> None:
        if source in self._proven:
            self._proven[source] = now
            if self._route.is_opponents(datagram):
                self._route.note_opponent(source, now)
        elif self._route.is_opponents(datagram) and len(datagram) >= _PROBE.size:
            self._probe(source)  # The opponent's address may have changed.

    def _answer_probe(self, datagram: bytes, source: Address, now: float) -> None:
        _, nonce, echo, tag = _PROBE.unpack(datagram)
        if not hmac.compare_digest(tag, self._tag(nonce, echo)):
            return
        if hmac.compare_digest(echo, self._nonce(source)):
            self._proven[source] = now
            self._attempts.pop(source, None)
            if len(self._proven) > MAX_ROUTES:
                others = (address for address in self._proven if address != self._route.current)
                del self._proven[min(others, key=self._proven.__getitem__)]
        if nonce != _NOTHING:
            # Only a first probe is answered with a question, so two links cannot rally for ever.
            ask = echo == _NOTHING and source not in self._proven
            self._probe(source, echo=nonce, ask=ask)

    def _upkeep(self, now: float) -> None:
        for address, attempt in list(self._attempts.items()):
            if attempt.probes == len(PROBE_DELAYS):
                del self._attempts[address]
            elif now - attempt.began_at >= PROBE_DELAYS[attempt.probes]:
                attempt.probes += 1
                self._probe(address)
        if now < self._upkeep_at:
            return
        self._upkeep_at = now + QUIET_SECONDS
        for address, heard_at in list(self._proven.items()):
            if now - heard_at > FORGET_SECONDS and address != self._route.current:
                del self._proven[address]
            elif now - heard_at > QUIET_SECONDS:
                self._probe(address)
        if self._reflector and now >= self._reflect_at:
            question = reflection.question(self._nonce(self._reflector))
            send_to(self._socket, question, self._reflector)

    def _probe(self, address: Address, echo: bytes = _NOTHING, ask: bool = True) -> None:
        nonce = self._nonce(address) if ask else _NOTHING
        probe = _PROBE.pack(_PROBE_MARK, nonce, echo, self._tag(nonce, echo))
        send_to(self._socket, probe, address)

    def _nonce(self, address: Address) -> bytes:
        """Computed, not stored, so that strangers cost no memory."""
        return derive(self._nonce_key, "nonce", f"{address[0]}:{address[1]}".encode())[:8]

    def _tag(self, nonce: bytes, echo: bytes) -> bytes:
        return derive(self._key, "probe", nonce + echo)[:8]
