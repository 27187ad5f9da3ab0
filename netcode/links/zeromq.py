"""ZeroMQ sockets set up for a game: quick to reconnect, never stale, closed to other rooms."""

import hmac
import sys
from collections.abc import Iterator
from ipaddress import ip_address

import zmq

from netcode.crypto.keys import derive
from netcode.links.addresses import format_address, is_ipv6, plain_host, without_zone
from netcode.links.interfaces import ANY, ANY_IPV6, MAX_BURST, interfaces
from netcode.wire.endpoints import Address

ZmqSocket = zmq.Socket[bytes]

MAX_QUEUED = 8192
"""Messages of one connection, of which libzmq may use as few as half.

Release 1.0 does send heartbeats, so its messages must never fill the queue. It hangs up on a
suspended program after 3.5 s, by when it has sent a thousand at the very most.
"""

_OPTIONS = {
    zmq.LINGER: 0,
    # No ZMTP heartbeats: libzmq aborts the process if it sends or answers one on a connection that
    # broke while its receive queue was full, as after a suspension. TCP finds dead ones instead.
    zmq.TCP_KEEPALIVE: 1,
    zmq.TCP_KEEPALIVE_IDLE: 2,
    zmq.TCP_KEEPALIVE_INTVL: 1,
    zmq.TCP_KEEPALIVE_CNT: 5,
    # Windows gives up soon enough by itself, and Wine refuses the option.
    zmq.TCP_MAXRT: 0 if sys.platform == "win32" else 3000,
    zmq.CONNECT_TIMEOUT: 700,
    zmq.RECONNECT_IVL: 100,
    zmq.HANDSHAKE_IVL: 10_000,
    zmq.SNDHWM: 128,
}
_READABLE = int(zmq.POLLIN)


class Sockets:
    """A context whose sockets talk only to holders of `key`. Belongs to one thread at a time.

    ZeroMQ caps a frame but not a message of many frames, so strangers must not connect at all.
    A password names the host that was dialled, so a stranger who gets itself dialled learns none
    that is good here. It is no secret from an eavesdropper; the channel does not depend on it.
    """

    def __init__(self, key: bytes, bind: str, max_frame: int, max_queued: int = MAX_QUEUED) -> None:
        self._context = zmq.Context()
        self._key = key
        self._bind = bind
        self._max_frame = max_frame
        self._max_queued = max_queued
        self.gate: ZmqSocket = self._context.socket(zmq.REP)
        self.gate.bind("inproc://zeromq.zap.01")

    def listen(self, kind: int, port: int) -> tuple[ZmqSocket, int]:
        """A bound socket and its port. Port 0 takes a free one. May raise OSError."""
        made = self._new(kind)
        made.plain_server = True
        made.ipv6 = is_ipv6(self._bind)
        try:
            made.bind(f"tcp://{format_address(self._bind)}:{port or '*'}")
        except zmq.ZMQError as error:
            made.close()
            raise OSError(error.errno, zmq.strerror(error.errno or 0)) from None
        return made, int(made.getsockopt_string(zmq.LAST_ENDPOINT).rpartition(":")[2])

    def connect(self, kind: int, address: Address) -> ZmqSocket:
        """May raise ZMQError."""
        made = self._new(kind)
        made.plain_username = host = without_zone(address[0]).encode()
        made.plain_password = self._password(host)
        if kind == zmq.PUB:
            made.immediate = 1  # Or it saves up stale messages while it is not connected.
        made.ipv6 = is_ipv6(address[0])
        source = "" if self._bind in (ANY, ANY_IPV6) else f"{format_address(self._bind, 0)};"
        try:
            made.connect(f"tcp://{source}{format_address(*address)}")
        except zmq.ZMQError:
            made.close()
            raise
        return made

    def admit(self) -> None:
        """Answer those who are waiting to connect, as ZeroMQ's authentication protocol asks."""
        for _ in range(MAX_BURST):
            if not _is_readable(self.gate):
                return
            version, request, _, source, *_, dialled, password = self.gate.recv_multipart()
            known = hmac.compare_digest(password, self._password(dialled))
            status = b"200" if known and self._may_be_me(dialled, source) else b"400"
            self.gate.send_multipart([version, request, status, b"", b"", b""])

    def close(self) -> None:
        self._context.destroy(linger=0)

    def _password(self, host: bytes) -> bytes:
        return derive(self._key, "zeromq", host)[:16].hex().encode()

    def _may_be_me(self, dialled: bytes, source: bytes) -> bool:
        """One of my addresses, or one beyond my networks, from which a port may be forwarded."""
        try:
            host = ip_address(dialled.decode())
            caller = plain_host(without_zone(source.decode()))
        except ValueError:
            return False
        mine = interfaces(self._bind)
        everywhere = self._bind in (ANY, ANY_IPV6)
        if any(host == each.ip for each in mine) or (host.is_loopback and everywhere):
            return True
        return str(host) != caller and not any(host in each.network for each in mine)

    def _new(self, kind: int) -> ZmqSocket:
        made: ZmqSocket = self._context.socket(kind)
        for option, value in _OPTIONS.items():
            made.set(option, value)
        made.maxmsgsize = self._max_frame
        made.rcvhwm = self._max_queued
        return made


def frames(source: ZmqSocket) -> Iterator[bytes]:
    for _ in range(MAX_BURST):
        if not _is_readable(source):
            return
        yield source.recv()


def _is_readable(source: ZmqSocket) -> bool:
    return bool(int(source.get(zmq.EVENTS)) & _READABLE)
