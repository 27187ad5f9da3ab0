"""Who has lately been heard, so that a waiting player can be told why nobody comes."""

from dataclasses import dataclass
from enum import Enum, auto

from netcode.discovery.beacon import Beacon, is_of_room, parse_beacon
from netcode.wire.datagrams import PROTOCOL_VERSION, Datagram

MEMORY_SECONDS = 3.0
MAX_NEIGHBOURS = 256


class Obstacle(Enum):
    """Why somebody in my room cannot be played."""

    OTHER_VERSION = auto()
    BUSY = auto()
    SAME_SLOT = auto()


@dataclass(frozen=True)
class Neighbour:
    beacon: Beacon | None
    """None if it speaks another version."""
    version: int
    in_my_room: bool
    host: str | None
    """None if its beacon came by a link rather than by broadcast."""
    heard_at: float


class Neighbours:
    def __init__(self, key: bytes) -> None:
        self._key = key
        self._heard: dict[bytes | int, Neighbour] = {}

    def hear(self, datagram: Datagram, host: str | None, now: float) -> Neighbour:
        """Note a beacon. May raise Malformed."""
        beacon = parse_beacon(datagram) if datagram.version == PROTOCOL_VERSION else None
        neighbour = Neighbour(beacon, datagram.version, is_of_room(datagram, self._key), host, now)
        if beacon or neighbour.in_my_room:
            identity = beacon.instance if beacon else datagram.version
            earlier = self._heard.get(identity)
            # The copy that came by broadcast says more, so it is kept while it is fresh.
            if host or not earlier or not earlier.host or now - earlier.heard_at > 1:
                self._heard[identity] = neighbour
            if len(self._heard) > MAX_NEIGHBOURS:
                del self._heard[next(iter(self._heard))]
        return neighbour

    def around(self, now: float) -> list[Neighbour]:
        return [n for n in self._heard.values() if now - n.heard_at < MEMORY_SECONDS]

    def obstacles(self, me: Beacon, now: float) -> list[tuple[Obstacle, Neighbour]]:
        found = ((_obstacle(n.beacon, me), n) for n in self.around(now) if n.in_my_room)
        return [(obstacle, neighbour) for obstacle, neighbour in found if obstacle]


def _obstacle(theirs: Beacon | None, mine: Beacon) -> Obstacle | None:
    if theirs is None:
        return Obstacle.OTHER_VERSION
    if theirs.instance == mine.instance:
        return None
    if theirs.busy and theirs.connection_id != mine.connection_id:
        return Obstacle.BUSY
    return Obstacle.SAME_SLOT if theirs.slot == mine.slot else None
