"""Publishes a match's replay to spectators as it is written."""

import os
import time
from threading import Event, Thread

import zmq
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from netcode.keys import derive
from netcode.links.zeromq import Sockets, frames
from netcode.packing import pack

TOPIC_MARK = b"watch"
TOPIC_BYTES = len(TOPIC_MARK) + 8
NONCE_BYTES = 12
PIECE_BYTES = 32 * 1024
MAX_SPECTATORS = 32
ROUND_SECONDS = 0.1


def watch_cipher(key: bytes) -> ChaCha20Poly1305:
    return ChaCha20Poly1305(derive(key, "watch"))


class Gallery:
    """A spectator asks for the match from its start by subscribing to a new topic of its own.

    This has its own thread and ZeroMQ context, and does bounded work a round, so nothing that
    a spectator does can slow the match. Port 0 takes a free one. May raise OSError.
    """

    def __init__(self, key: bytes, bind: str, port: int) -> None:
        self._sockets = Sockets(key, bind, max_frame=256)
        try:
            self._publisher, self.port = self._sockets.listen(zmq.XPUB, port)
        except OSError:
            self._sockets.close()
            raise
        self._cipher = watch_cipher(key)
        self._replay = bytearray()
        self._sent: dict[bytes, tuple[bytearray, int]] = {}
        self._closing = Event()
        self._thread = Thread(target=self._work, name="gallery", daemon=True)
        self._thread.start()

    def begin_match(self) -> None:
        self._replay = bytearray()

    def write(self, data: bytes) -> None:
        self._replay += data

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _work(self) -> None:
        while not self._closing.wait(ROUND_SECONDS):
            self._round()
        if self._sent:
            self._round()
            time.sleep(ROUND_SECONDS)  # For the end of the match to leave the socket.
        self._sockets.close()

    def _round(self) -> None:
        self._sockets.admit()
        replay = self._replay
        for request in frames(self._publisher):
            subscribing, topic = request[:1] == b"\x01", request[1:]
            if not subscribing:
                self._sent.pop(topic, None)
            elif len(topic) == TOPIC_BYTES and len(self._sent) < MAX_SPECTATORS:
                self._sent[topic] = replay, 0
        for topic, (watched, offset) in self._sent.items():
            if watched is not replay and offset == len(watched):
                watched, offset = replay, 0
            piece = bytes(watched[offset : offset + PIECE_BYTES])
            self._sent[topic] = watched, offset + len(piece)
            nonce = os.urandom(NONCE_BYTES)
            sealed = self._cipher.encrypt(nonce, pack((offset, piece)), topic)
            self._publisher.send(topic + nonce + sealed)
