"""The two ways to reach a relay: UDP, and ZeroMQ on TCP."""

import socket
from contextlib import suppress

import zmq

from netcode.links.link import Address
from netcode.links.relay_wire import MAX_MESSAGE, Reassembly, delimit
from netcode.packing import Malformed

MAX_BATCH = 256
# TCP backs off for longer and longer in an outage; a new connection starts at once.
STALLED_AFTER = 2.5


class UdpRoute:
    def __init__(self, relay: Address, bind: str | None) -> None:
        self._relay = relay
        # Not connected, so that it follows this computer to a new address.
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.setblocking(False)
        try:
            self.socket.bind((bind or "", 0))
        except OSError:
            self.socket.close()
            raise

    def send(self, message: bytes) -> None:
        with suppress(OSError):
            self.socket.sendto(message, self._relay)

    def receive(self, now: float) -> list[bytes]:
        messages = []
        for _ in range(MAX_BATCH):
            try:
                messages.append(self.socket.recv(MAX_MESSAGE + 1))
            except BlockingIOError:
                break
            except OSError:  # Windows reports here that an earlier datagram bounced.
                continue
        return messages

    def close(self) -> None:
        self.socket.close()


class ZmqRoute:
    def __init__(self, relay: Address, bind: str | None) -> None:
        source = f"{bind}:0;" if bind else ""
        self._endpoint = f"tcp://{source}{relay[0]}:{relay[1]}"
        self._context = zmq.Context()
        self.socket = self._dial()
        self._connection = b""
        self._reassembly = Reassembly()
        self._heard = 0.0

    def send(self, message: bytes) -> None:
        if self._connection:
            with suppress(zmq.ZMQError):
                self.socket.send_multipart((self._connection, delimit(message)), zmq.DONTWAIT)

    def receive(self, now: float) -> list[bytes]:
        messages = []
        try:
            for _ in range(MAX_BATCH):
                connection, chunk = self.socket.recv_multipart(zmq.DONTWAIT)
                # An empty chunk marks each end of a connection's life.
                if not chunk and self._connection:
                    self._redial()
                    break
                self._connection, self._heard = connection, now
                messages += self._reassembly.feed(chunk)
        except zmq.Again:
            if self._connection and now - self._heard > STALLED_AFTER:
                self._redial()
        except Malformed:
            self._redial()
        return messages

    def close(self) -> None:
        self._context.destroy(linger=0)

    def _dial(self) -> "zmq.Socket[bytes]":
        stream: zmq.Socket[bytes] = self._context.socket(zmq.STREAM)
        stream.setsockopt(zmq.SNDHWM, 64)
        stream.setsockopt(zmq.RCVHWM, 256)
        stream.setsockopt(zmq.RECONNECT_IVL, 100)
        stream.setsockopt(zmq.CONNECT_TIMEOUT, 1000)
        stream.connect(self._endpoint)
        return stream

    def _redial(self) -> None:
        self.socket.close(linger=0)
        self.socket, self._connection, self._reassembly = self._dial(), b"", Reassembly()
