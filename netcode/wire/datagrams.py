"""The clear start of every datagram. Its layout never changes, so any two versions can tell
that they differ."""

import struct
from enum import IntEnum
from typing import NamedTuple

from netcode.wire.packing import Malformed

PROTOCOL_VERSION = 1
MAX_DATAGRAM = 1200
ID_BYTES = 4
OPEN = bytes(ID_BYTES)
"""The connection id of datagrams meant for anybody: beacons and hellos."""

_MAGIC = b"SW"
_LAYOUT = struct.Struct(">4s2sBB")


class DatagramType(IntEnum):
    BEACON = 0
    HELLO = 1
    WELCOME = 2
    SEALED = 3


class Datagram(NamedTuple):
    connection_id: bytes
    """First, because ZeroMQ filters topics by prefix."""
    type: int
    body: bytes
    version: int = PROTOCOL_VERSION

    def encode(self) -> bytes:
        return _LAYOUT.pack(self.connection_id, _MAGIC, self.version, self.type) + self.body


def parse_datagram(data: bytes) -> Datagram:
    if not _LAYOUT.size <= len(data) <= MAX_DATAGRAM:
        raise Malformed("too short or too long")
    connection_id, magic, version, kind = _LAYOUT.unpack_from(data)
    if magic != _MAGIC:
        raise Malformed("not of this protocol")
    return Datagram(connection_id, kind, data[_LAYOUT.size :], version)


def preamble(connection_id: bytes) -> bytes:
    return connection_id + _MAGIC + bytes([PROTOCOL_VERSION])
