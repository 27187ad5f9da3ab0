"""What a peer and a relay say to each other. docs/relay.md describes it in full."""

import struct

from netcode.wire.datagrams import MAX_DATAGRAM
from netcode.wire.packing import Malformed

# A message is one of these bytes, the link's tag, then a body.
# Neither end reacts to a kind that it sends itself, so two relays cannot be set bickering.
PING, BIND, SEND = b"p", b"b", b"s"
CHALLENGE, BOUND, REFUSED, DELIVER = b"C", b"B", b"R", b"D"
OPEN = b"o"
"""The first message to a gateway, which shows the pass. It goes no further."""
RELAY_IS_DOWN = "the lobby cannot reach it either"
"""A gateway's reason for a refusal."""

TAG_BYTES = 4
HEAD_BYTES = 1 + TAG_BYTES
NONCE_BYTES = 16
KEY_BYTES = 32
SIGNATURE_BYTES = 64
MAX_MESSAGE = HEAD_BYTES + MAX_DATAGRAM

_LENGTH = struct.Struct(">H")


def challenge_text(nonce: bytes) -> bytes:
    """What the holder of a pass signs, so that a copy made on the way is worth nothing."""
    return b"swars relay bind" + nonce


def delimit(message: bytes) -> bytes:
    """A message as it travels on TCP."""
    return _LENGTH.pack(len(message)) + message


class Reassembly:
    """Finds the messages in one TCP connection's bytes, holding at most one unfinished."""

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, chunk: bytes) -> list[bytes]:
        data, start, messages = self._rest + chunk, 0, []
        while (body := start + _LENGTH.size) <= len(data):
            (length,) = _LENGTH.unpack_from(data, start)
            if not HEAD_BYTES <= length <= MAX_MESSAGE:
                raise Malformed("not a relay message")
            if body + length > len(data):
                break
            start = body + length
            messages.append(data[body:start])
        self._rest = data[start:]
        return messages
