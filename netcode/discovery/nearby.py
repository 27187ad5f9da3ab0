"""The games on this network, for a list to choose from."""

from contextlib import suppress
from dataclasses import dataclass

from netcode.crypto.keys import room_key
from netcode.discovery.beacon import Beacon
from netcode.discovery.broadcast import Discovery
from netcode.discovery.neighbours import Neighbours
from netcode.links.interfaces import everywhere
from netcode.wire.datagrams import DatagramType, parse_datagram
from netcode.wire.endpoints import Address
from netcode.wire.packing import Malformed


@dataclass(frozen=True)
class NearbyGame:
    name: str
    slot: int
    """That player's. To join, take the other."""
    mode: str
    host: str
    port: int
    watch_port: int
    busy: bool
    """A match is on, which can be watched but not joined."""
    private: bool
    """It has another room code than the one given."""


class Nearby:
    """Only listens. Call `games` often: it is what takes the beacons in."""

    def __init__(self, bind: str | None = None, room: str = "") -> None:
        self.key = room_key(room)
        self._discovery = Discovery(bind or everywhere())
        self._neighbours = Neighbours(self.key)

    def publishers(self, now: float) -> list[tuple[bytes, Address]]:
        """Where each player of a running match in my room publishes it, by connection id."""
        return sorted(
            (beacon.connection_id, (host, beacon.watch_port))
            for beacon, host, in_my_room in self._heard(now)
            if in_my_room and beacon.busy and beacon.watch_port
        )

    def games(self, now: float) -> list[NearbyGame]:
        """Each waiting player, and each running match once."""
        games: dict[bytes, NearbyGame] = {}
        for beacon, host, in_my_room in sorted(self._heard(now), key=lambda n: n[0].slot):
            game = NearbyGame(
                beacon.name,
                beacon.slot,
                beacon.mode,
                host,
                beacon.zmq_port or beacon.udp_port,
                beacon.watch_port,
                beacon.busy,
                not in_my_room,
            )
            games.setdefault(beacon.connection_id if beacon.busy else beacon.instance, game)
        return sorted(games.values(), key=lambda game: (game.busy, game.name, game.host, game.port))

    def close(self) -> None:
        self._discovery.close()

    def _heard(self, now: float) -> list[tuple[Beacon, str, bool]]:
        for data, host in self._discovery.receive():
            with suppress(Malformed):
                if (datagram := parse_datagram(data)).type == DatagramType.BEACON:
                    self._neighbours.hear(datagram, host, now)
        around = self._neighbours.around(now)
        return [(n.beacon, n.host, n.in_my_room) for n in around if n.beacon and n.host]
