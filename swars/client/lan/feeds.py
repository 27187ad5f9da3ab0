"""Where a spectator finds a match's feed: by its beacons, or at the address that was given."""

from netcode.discovery.nearby import Nearby
from netcode.links.options import WATCH_OFFSET
from netcode.links.ports import bind_host, peer_addresses
from netcode.spectate.subscriber import ReplaySubscriber
from netcode.wire.datagrams import OPEN
from netcode.wire.endpoints import Address
from swars.client.lan.watch import FeedSource
from swars.client.match.request import Request


class LanFeeds(FeedSource):
    """May raise LinkError."""

    def __init__(self, request: Request) -> None:
        self._bind = bind_host(request.link_options)
        self._dialled = [
            (OPEN, (host, port + WATCH_OFFSET))
            for host, port in peer_addresses(request.link_options)
        ]
        self._nearby = Nearby(request.bind, request.room)
        self._subscriber: ReplaySubscriber | None = None
        super().__init__(self._nearby.key)

    def publishers(self, now: float) -> list[tuple[bytes, Address]]:
        return self._dialled or self._nearby.publishers(now)

    def subscribe(self, publisher: Address, topic: bytes) -> None:
        if self._subscriber:
            self._subscriber.close()
        self._subscriber = ReplaySubscriber(self.key, self._bind, publisher, topic)

    def receive(self) -> list[bytes]:
        return self._subscriber.receive() if self._subscriber else []

    def close(self) -> None:
        self._nearby.close()
        if self._subscriber:
            self._subscriber.close()
