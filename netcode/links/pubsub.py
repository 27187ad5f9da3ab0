"""The standard link: ZeroMQ PUB/SUB, with the connection id as the topic."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import zmq

from netcode.links.interfaces import can_reach, own_hosts
from netcode.links.link import Link
from netcode.links.routes import MAX_ROUTES, RouteChoice
from netcode.links.zeromq import Sockets, ZmqSocket, frames
from netcode.wire.datagrams import MAX_DATAGRAM, OPEN
from netcode.wire.endpoints import Address, LinkKind

DIAL_SECONDS = 4.0
REMEMBER_SECONDS = 600.0
"""For a route on which the opponent has been heard."""
SILENCE_SECONDS = 3.0
"""In an outage TCP retries ever more rarely, but a new connection starts as soon as it can."""
REBUILD_SECONDS = 8.0
"""For a route not yet heard. A dialled SUB that was refused stays dead until it is rebuilt."""
PORT_ATTEMPTS = 20


@dataclass(eq=False)
class _Route:
    publisher: ZmqSocket
    subscriber: ZmqSocket
    wanted_until: float = float("inf")
    rebuild_at: float = float("inf")

    def close(self) -> None:
        self.publisher.close()
        self.subscriber.close()


class PubSubLink(Link):
    """Binds PUB to `port` and SUB to the next, so either side may be the one that is dialled.

    Port 0 takes a free pair. May raise OSError.
    """

    kind = LinkKind.ZMQ

    def __init__(self, key: bytes, bind: str, port: int) -> None:
        self._sockets = Sockets(key, bind, MAX_DATAGRAM)
        self._bind = bind
        try:
            self._listening, self.port = self._listen(port)
        except OSError:
            self._sockets.close()
            raise
        self._dialled: dict[Address, _Route] = {}
        self._route = RouteChoice[_Route]()
        self._topics: tuple[bytes, ...] = ()
        self.focus(None)

    def send(self, datagram: bytes) -> None:
        if self._route.current:
            self._route.current.publisher.send(datagram)
        else:
            self.announce(datagram)

    def announce(self, datagram: bytes) -> None:
        for route in self._routes():
            route.publisher.send(datagram)

    def receive(self, now: float) -> list[bytes]:
        self._sockets.admit()
        received = []
        for route in self._routes():
            for datagram in frames(route.subscriber):
                route.rebuild_at = now + SILENCE_SECONDS
                if self._route.is_opponents(datagram):
                    route.wanted_until = now + REMEMBER_SECONDS
                    self._route.note_opponent(route, now)
                received.append(datagram)
        for address, route in list(self._dialled.items()):
            if now > route.wanted_until:
                self._hang_up(address)
            elif now > route.rebuild_at:
                self._hang_up(address)
                self._connect(address, now, route.wanted_until)
        return received

    def dial(self, address: Address, now: float) -> None:
        if not can_reach(self._bind, address[0]):
            return
        if route := self._dialled.get(address):
            route.wanted_until = max(route.wanted_until, now + DIAL_SECONDS)
        elif address[1] < 65535 and len(self._dialled) < MAX_ROUTES:
            self._connect(address, now, now + DIAL_SECONDS)

    def focus(self, connection_id: bytes | None) -> None:
        self._route.focus(connection_id)
        earlier, self._topics = self._topics, (OPEN, connection_id) if connection_id else (b"",)
        for route in self._routes():
            for topic in self._topics:
                route.subscriber.subscribe(topic)
            for topic in earlier:
                route.subscriber.unsubscribe(topic)

    def addresses(self) -> Sequence[Address]:
        return [(host, self.port) for host in own_hosts(self._bind)]

    def sockets(self) -> Sequence[ZmqSocket]:
        return self._sockets.gate, *(route.subscriber for route in self._routes())

    def close(self) -> None:
        self._sockets.close()

    def _routes(self) -> list[_Route]:
        return [self._listening, *self._dialled.values()]

    def _listen(self, port: int) -> tuple[_Route, int]:
        attempts = 1 if port else PORT_ATTEMPTS
        while True:
            publisher, bound = self._sockets.listen(zmq.PUB, port)
            try:
                return _Route(publisher, self._sockets.listen(zmq.SUB, bound + 1)[0]), bound
            except OSError:
                publisher.close()
                attempts -= 1
                if not attempts:
                    raise

    def _connect(self, address: Address, now: float, wanted_until: float) -> None:
        with suppress(zmq.ZMQError):  # Out of descriptors, say. The address is dialled again.
            publisher = self._sockets.connect(zmq.PUB, (address[0], address[1] + 1))
            subscriber = self._sockets.connect(zmq.SUB, address)
            for topic in self._topics:
                subscriber.subscribe(topic)
            rebuild_at = now + REBUILD_SECONDS
            self._dialled[address] = _Route(publisher, subscriber, wanted_until, rebuild_at)

    def _hang_up(self, address: Address) -> None:
        route = self._dialled.pop(address)
        self._route.forget(route)
        route.close()
