"""The relay's sockets and its loop."""

import socket
import time
from collections.abc import Callable
from contextlib import suppress

import zmq

from lobby.relay.passes import Gate
from lobby.relay.streams import Streams
from lobby.relay.switchboard import Switchboard
from netcode.links.link import Address
from netcode.links.relay_wire import MAX_MESSAGE

MAX_BATCH = 256
RECEIVE_BUFFER = 4 * 1024 * 1024


class RelayError(Exception):
    """A relay that cannot start. The message is for the host."""


class Relay:
    """Listens on one port number, by UDP and by TCP. Making one may raise RelayError."""

    def __init__(self, address: Address, gate: Gate) -> None:
        self._switchboard = Switchboard(gate, time.time())
        self._udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._udp.setblocking(False)
        with suppress(OSError):  # macOS refuses what Linux quietly trims.
            self._udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, RECEIVE_BUFFER)
        try:
            self._udp.bind(address)
            self.address: Address = self._udp.getsockname()
            self._streams = Streams(self.address)
        except (OSError, OverflowError, zmq.ZMQError) as error:
            self._udp.close()
            raise RelayError(
                f"The relay cannot listen on {address[0]} port {address[1]} "
                f"({getattr(error, 'strerror', error)}). Choose another --port, or another "
                "IPv4 address of this computer for --bind."
            ) from error

    def run(self, stopping: Callable[[], bool]) -> None:
        """Serve until `stopping()`, which is asked five times a second at least. Then close."""
        poller = zmq.Poller()
        poller.register(self._udp, zmq.POLLIN)
        poller.register(self._streams.socket, zmq.POLLIN)
        next_tick = time.monotonic() + 1
        try:
            while not stopping():
                for ready, _ in poller.poll(200):
                    if ready is self._streams.socket:
                        self._serve_streams()
                    else:
                        self._serve_udp()
                if time.monotonic() >= next_tick:
                    next_tick = time.monotonic() + 1
                    self._switchboard.tick(time.time())
                    self._streams.tick(self._switchboard)
        finally:
            self._streams.close()
            self._udp.close()

    def _serve_udp(self) -> None:
        # Nearly every packet takes this path, so it makes no call that it can spare.
        receive, send, handle = self._udp.recvfrom, self._udp.sendto, self._switchboard.handle
        for _ in range(MAX_BATCH):
            try:
                message, source = receive(MAX_MESSAGE + 1)
                if outgoing := handle(source, message):
                    target, message = outgoing
                    if isinstance(target[1], int):
                        send(message, target)
                    else:
                        self._streams.send(target[1], message)
            except BlockingIOError:
                return
            except OSError:  # No route; or, on Windows, an earlier datagram bounced.
                continue

    def _serve_streams(self) -> None:
        for source, message in self._streams.receive():
            match self._switchboard.handle(source, message):
                case (_, bytes(connection)), reply:
                    self._streams.send(connection, reply)
                case target, reply:
                    with suppress(OSError):
                        self._udp.sendto(reply, target)
