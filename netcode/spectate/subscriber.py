"""A spectator's socket."""

import zmq

from netcode.links.zeromq import Sockets, frames
from netcode.spectate.pieces import PIECE_BYTES
from netcode.wire.endpoints import Address

MAX_QUEUED_PIECES = 1024
"""Ten come a second, so this is far more than a publisher with heartbeats sends unanswered."""


class ReplaySubscriber:
    """Receives what the ReplayPublisher at an address sends to one topic. Never blocks."""

    def __init__(self, key: bytes, bind: str, publisher: Address, topic: bytes) -> None:
        self._sockets = Sockets(key, bind, 2 * PIECE_BYTES, MAX_QUEUED_PIECES)
        self._socket = self._sockets.connect(zmq.SUB, publisher)
        self._socket.subscribe(topic)

    def receive(self) -> list[bytes]:
        return list(frames(self._socket))

    def close(self) -> None:
        self._sockets.close()
