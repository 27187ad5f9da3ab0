"""Sealed datagrams: each has a counter, and none is accepted twice."""

from typing import NamedTuple

from netcode.crypto.noise import CipherKeys
from netcode.wire.datagrams import Datagram, DatagramType

REPLAY_WINDOW = 2048
_COUNTER_BYTES = 4


class Opened(NamedTuple):
    counter: int
    plaintext: bytes


class Channel:
    def __init__(self, connection_id: bytes, keys: CipherKeys) -> None:
        self.connection_id = connection_id
        self.secret = keys.secret
        self.sealed_count = 0
        self.newest = -1
        """The highest counter accepted."""
        self._keys = keys
        self._seen = 0

    def seal(self, plaintext: bytes) -> bytes:
        counter = self.sealed_count
        self.sealed_count += 1
        body = counter.to_bytes(_COUNTER_BYTES) + self._keys.sending.encrypt(counter, plaintext)
        return Datagram(self.connection_id, DatagramType.SEALED, body).encode()

    def open(self, datagram: Datagram) -> Opened:
        """Raises Malformed unless the opponent sealed it. Says nothing of whether it is new."""
        counter = int.from_bytes(datagram.body[:_COUNTER_BYTES])
        ciphertext = datagram.body[_COUNTER_BYTES:]
        return Opened(counter, self._keys.receiving.decrypt(counter, ciphertext))

    def accept(self, counter: int) -> bool:
        """True once for each opened counter, and never for one older than the window."""
        age = self.newest - counter
        if age < 0:
            self._seen = (self._seen << min(-age, REPLAY_WINDOW) | 1) % (1 << REPLAY_WINDOW)
            self.newest = counter
            return True
        if age >= REPLAY_WINDOW or self._seen >> age & 1:
            return False
        self._seen |= 1 << age
        return True
