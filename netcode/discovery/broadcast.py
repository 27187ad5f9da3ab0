"""Beacons by broadcast on every interface, or by multicast on one that has only IPv6."""

import socket
import sys
from collections.abc import Iterator
from contextlib import suppress

from netcode.links.addresses import is_ipv6
from netcode.links.interfaces import (
    ANY,
    ANY_IPV6,
    arrivals,
    interfaces,
    ipv6_only_adapters,
    send_to,
    udp_socket,
)

BEACON_PORT = 29169
ALL_NODES = "ff02::1"
"""IPv6 has no broadcast, but every computer on a network is in this group."""


class Discovery:
    """Never raises: where broadcast is impossible, it hears and says nothing."""

    def __init__(self, bind: str, port: int = BEACON_PORT) -> None:
        self._bind, self._port = bind, port
        self._sockets: list[socket.socket] = []
        for host in _listening_hosts(bind):
            with suppress(OSError):
                self._sockets.append(udp_socket(host, port, shared=True))

    def broadcast(self, datagram: bytes) -> None:
        broadcast(datagram, self._bind, self._port)

    def receive(self) -> list[tuple[bytes, str]]:
        """Each datagram with its source host."""
        return [
            (datagram, host)
            for listener in self._sockets
            for datagram, (host, _) in arrivals(listener)
            # Only some systems hand IPv4's broadcasts to an IPv6 socket as well.
            if is_ipv6(host) == (listener.family == socket.AF_INET6)
        ]

    def close(self) -> None:
        for listener in self._sockets:
            listener.close()


def broadcast(datagram: bytes, bind: str, port: int) -> None:
    # Listed afresh each time: cables, Wi-Fi and VPNs come and go.
    for interface in interfaces(bind):
        if interface.version == 4:
            _send(datagram, str(interface.ip), (str(interface.network.broadcast_address), port))
    for index, host in ipv6_only_adapters(bind).items():
        _send(datagram, host, (f"{ALL_NODES}%{index}", port))


def _send(datagram: bytes, source: str, everybody: tuple[str, int]) -> None:
    with suppress(OSError), udp_socket(source, 0) as sender:
        if not is_ipv6(source):
            sender.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        send_to(sender, datagram, everybody)


def _listening_hosts(bind: str) -> Iterator[str]:
    """Windows hands broadcasts to a socket bound to the interface; other systems do not."""
    if bind == ANY_IPV6:
        yield from (ANY, ANY_IPV6)
    elif bind == ANY or sys.platform == "win32":
        yield bind
    elif is_ipv6(bind):
        yield from (f"{ALL_NODES}%{index}" for index in ipv6_only_adapters(bind))
    else:
        yield next((str(found.network.broadcast_address) for found in interfaces(bind)), bind)
