"""The relay's sockets and its loop."""

import socket
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

import zmq

from lobby.relay.forwarder import Forwarder
from lobby.relay.passes import PassChecker
from lobby.relay.streams import Streams
from netcode.links.interfaces import udp_socket
from netcode.links.relay_wire import MAX_MESSAGE
from netcode.wire.endpoints import Address

MAX_BATCH = 256
RECEIVE_BUFFER = 4 * 1024 * 1024


class RelayError(Exception):
    """A relay that cannot start. The message is for the host."""


class Relay:
    """Listens on one port number, by UDP and by TCP. Making one may raise RelayError."""

    def __init__(self, address: Address, checker: PassChecker) -> None:
        self._forwarder = Forwarder(checker, time.time())
        try:
            with ExitStack() as on_failure:
                self._udp = on_failure.enter_context(udp_socket(*address))
                self.address: Address = address[0], self._udp.getsockname()[1]
                self._streams = Streams(self.address)
                on_failure.pop_all()
        except (OSError, OverflowError, zmq.ZMQError) as error:
            raise RelayError(
                f"The relay cannot listen on {address[0]} port {address[1]} "
                f"({getattr(error, 'strerror', error)}). Choose another --port, or another "
                "address of this computer for --bind."
            ) from error
        with suppress(OSError):  # macOS refuses what Linux quietly trims.
            self._udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, RECEIVE_BUFFER)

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
                    self._forwarder.tick(time.time())
                    self._streams.tick(self._forwarder)
        finally:
            self._streams.close()
            self._udp.close()

    def _serve_udp(self) -> None:
        # Nearly every packet takes this path, so it makes no call that it can spare.
        receive, send, handle = self._udp.recvfrom, self._udp.sendto, self._forwarder.handle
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
            match self._forwarder.handle(source, message):
                case (_, bytes(connection)), reply:
                    self._streams.send(connection, reply)
                case target, reply:
                    with suppress(OSError):
                        self._udp.sendto(reply, target)
