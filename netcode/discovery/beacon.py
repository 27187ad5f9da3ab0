"""The beacon: "I am here". It goes out by broadcast, and over every link."""

import hmac
from dataclasses import astuple, dataclass, replace

from netcode.crypto.keys import derive
from netcode.header import MAX_NAME
from netcode.wire.datagrams import ID_BYTES, OPEN, Datagram, DatagramType
from netcode.wire.packing import Malformed, pack, printable, unpack

INSTANCE_BYTES = 8
_TAG_BYTES = 8


@dataclass(frozen=True)
class Beacon:
    instance: bytes
    """Random for each run of the program."""
    slot: int
    name: str
    mode: str
    zmq_port: int = 0
    """Zero where there is no such socket, as for the other ports."""
    udp_port: int = 0
    watch_port: int = 0
    connection_id: bytes = OPEN
    """The connection that the player is busy with."""

    @property
    def busy(self) -> bool:
        return self.connection_id != OPEN

    def encode(self, key: bytes) -> bytes:
        body = pack(astuple(self))
        return Datagram(OPEN, DatagramType.BEACON, _room_tag(key, body) + body).encode()


def is_of_room(datagram: Datagram, key: bytes) -> bool:
    """Holds for a beacon of any version: like the preamble, the room tag never changes."""
    tag, body = datagram.body[:_TAG_BYTES], datagram.body[_TAG_BYTES:]
    return hmac.compare_digest(tag, _room_tag(key, body))


def parse_beacon(datagram: Datagram) -> Beacon:
    match unpack(datagram.body[_TAG_BYTES:]):
        case [bytes(instance), int(slot), str(name), str(mode), a, b, c, bytes(busy_with), *_] if (
            len(instance) == INSTANCE_BYTES
            and slot in (0, 1)
            and all(type(port) is int and 0 <= port < 65536 for port in (a, b, c))
            and len(busy_with) == ID_BYTES
        ):
            beacon = Beacon(instance, slot, name, mode, a, b, c, busy_with)
            return replace(beacon, name=printable(name, MAX_NAME), mode=printable(mode, MAX_NAME))
    raise Malformed("not a beacon")


def _room_tag(key: bytes, body: bytes) -> bytes:
    return derive(key, "beacon", body)[:_TAG_BYTES]
