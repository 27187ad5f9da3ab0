"""Joins a session to its links: the one place where the core meets I/O."""

import time
from collections.abc import Sequence
from math import ceil

import zmq

from netcode.actions import Announce, Dial, Focus, Send
from netcode.discovery import Discovery
from netcode.letters import Endpoint
from netcode.links.link import Kind, Link
from netcode.session import Session

UPKEEP_SECONDS = 1.0


class Bundle:
    """`standing` endpoints are dialled for as long as there is no opponent on their link."""

    def __init__(
        self,
        session: Session,
        links: Sequence[Link],
        discovery: Discovery | None = None,
        standing: Sequence[Endpoint] = (),
    ) -> None:
        self.session = session
        self.links = {link.kind: link for link in links}
        self._discovery = discovery
        self._standing = standing
        self._upkeep_at = float("-inf")
        session.links = Kind(sum(self.links))

    def pump(self, now: float) -> None:
        """Hand the session what has arrived, run it, and do as it asks."""
        session = self.session
        if now >= self._upkeep_at:
            self._upkeep(now)
        for kind, link in self.links.items():
            for datagram in link.receive(now):
                session.receive(datagram, kind, now)
        if self._discovery:
            for datagram, host in self._discovery.receive():
                session.receive(datagram, None, now, host)
        for action in session.update(now):
            match action:
                case Send(datagram, direct, searching):
                    for kind in direct:
                        self.links[kind].send(datagram)
                    for kind in searching:
                        self.links[kind].announce(datagram)
                case Announce(datagram, broadcast):
                    for link in self.links.values():
                        link.announce(datagram)
                    if broadcast and self._discovery:
                        self._discovery.broadcast(datagram)
                case Dial(endpoint):
                    self._dial(endpoint, now)
                case Focus(connection_id):
                    for link in self.links.values():
                        link.focus(connection_id)

    def wait(self, seconds: float) -> None:
        """Sleep, but wake for an arrival: the round trip should not include this sleep."""
        waiting = [(s, zmq.POLLIN) for link in self.links.values() for s in link.sockets()]
        if waiting:
            zmq.zmq_poll(waiting, max(ceil(seconds * 1000), 0))
        else:
            time.sleep(max(seconds, 0))

    def close(self) -> None:
        for link in self.links.values():
            link.close()
        if self._discovery:
            self._discovery.close()

    def _upkeep(self, now: float) -> None:
        self._upkeep_at = now + UPKEEP_SECONDS
        links, connection = self.links.values(), self.session.connection
        mine = [Endpoint(link.kind, *address) for link in links for address in link.addresses()]
        self.session.endpoints = mine
        heard = connection.failover.heard(now, UPKEEP_SECONDS) if connection else Kind(0)
        for endpoint in self._standing:
            if endpoint.link not in heard and endpoint not in mine:
                self._dial(endpoint, now)

    def _dial(self, endpoint: Endpoint, now: float) -> None:
        if link := self.links.get(endpoint.link):
            link.dial((endpoint.host, endpoint.port), now)
