"""Beacons by broadcast, on every interface."""

import socket
import sys
from contextlib import suppress

from netcode.links.interfaces import ANY, arrivals, interfaces, send_to, udp_socket

BEACON_PORT = 29169


class Discovery:
    """Never raises: where broadcast is impossible, it hears and says nothing."""

    def __init__(self, bind: str) -> None:
        self._bind = bind
        self._socket: socket.socket | None = None
        with suppress(OSError):
            self._socket = udp_socket(_listening_host(bind), BEACON_PORT, shared=True)

    def broadcast(self, datagram: bytes) -> None:
        # Listed afresh each time: cables, Wi-Fi and VPNs come and go.
        for interface in interfaces(self._bind):
            with suppress(OSError), udp_socket(str(interface.ip), 0) as sender:
                sender.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
                send_to(sender, datagram, (str(interface.network.broadcast_address), BEACON_PORT))

    def receive(self) -> list[tuple[bytes, str]]:
        """Each datagram with its source host."""
        if self._socket is None:
            return []
        return [(datagram, source[0]) for datagram, source in arrivals(self._socket)]

    def close(self) -> None:
        if self._socket:
            self._socket.close()


def _listening_host(bind: str) -> str:
    """Windows hands broadcasts to a socket bound to the interface; other systems do not."""
    if bind == ANY or sys.platform == "win32":
        return bind
    return next((str(found.network.broadcast_address) for found in interfaces(bind)), bind)
