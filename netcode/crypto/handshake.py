"""The handshake on links that lose, repeat and reorder, and that strangers can reach."""

from contextlib import suppress

from netcode.crypto import noise
from netcode.crypto.channel import Channel
from netcode.crypto.keys import Entropy
from netcode.crypto.primitives import KEY_BYTES
from netcode.wire.datagrams import ID_BYTES, OPEN, Datagram, DatagramType, preamble
from netcode.wire.packing import Malformed

HELLO_INTERVAL = 0.1
MAX_PENDING = 64


class Caller:
    """Repeats one hello until somebody who holds the key answers it."""

    def __init__(self, key: bytes, connection_id: bytes, instance: bytes, entropy: Entropy) -> None:
        self.connection_id = connection_id
        self._noise = noise.Initiator(key, preamble(connection_id), entropy(32), instance)
        self._due_at = float("-inf")

    def hello(self, now: float) -> bytes | None:
        if now < self._due_at:
            return None
        self._due_at = now + HELLO_INTERVAL
        return Datagram(
            OPEN, DatagramType.HELLO, self.connection_id + self._noise.first_message
        ).encode()

    def welcomed(self, welcome: Datagram) -> tuple[bytes, Channel]:
        """The instance id of whoever answered, and a channel to them. May raise Malformed."""
        instance, keys = self._noise.finish(welcome.body)
        return instance, Channel(self.connection_id, keys)


class Listener:
    """Answers every hello, and commits to nobody until a sealed datagram proves them live.

    A hello can be recorded and replayed; the keys that its answer makes cannot be.
    """

    def __init__(self, key: bytes, instance: bytes, entropy: Entropy) -> None:
        self._key = key
        self._instance = instance
        self._entropy = entropy
        self._pending: dict[bytes, tuple[bytes, Channel]] = {}

    def welcome(self, hello: Datagram) -> bytes:
        """The answer, which is the same for every copy of a hello. May raise Malformed."""
        if hello.body not in self._pending:
            connection_id, message = hello.body[:ID_BYTES], hello.body[ID_BYTES:]
            if connection_id == OPEN or len(message) != KEY_BYTES + len(self._instance) + 16:
                raise Malformed("not a hello")
            reply, keys = noise.respond(
                self._key, preamble(connection_id), self._entropy(32), message, self._instance
            )
            if len(self._pending) == MAX_PENDING:
                del self._pending[next(iter(self._pending))]
            welcome = Datagram(connection_id, DatagramType.WELCOME, reply).encode()
            self._pending[hello.body] = welcome, Channel(connection_id, keys)
        return self._pending[hello.body][0]

    def has_welcomed(self, connection_id: bytes) -> bool:
        return any(channel.connection_id == connection_id for _, channel in self._pending.values())

    def proven(self, sealed: Datagram) -> Channel | None:
        """The channel of the caller who sealed this. Every other caller is then forgotten."""
        for _, channel in self._pending.values():
            if channel.connection_id == sealed.connection_id:
                with suppress(Malformed):
                    channel.open(sealed)
                    self._pending = {}
                    return channel
        return None
