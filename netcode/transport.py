"""Joins a session to its links: the one place where the core meets I/O."""

import time
from collections.abc import Sequence
from itertools import zip_longest
from math import ceil
from typing import TYPE_CHECKING

from netcode.links.link import Link
from netcode.session.actions import Announce, Dial, Focus, LinkFacts, Send
from netcode.session.machine import Session
from netcode.wire.endpoints import Endpoint, LinkKind

if TYPE_CHECKING:
    from netcode.discovery.broadcast import Discovery

UPKEEP_SECONDS = 1.0
FLUSH_SECONDS = 0.035
"""For the last words to leave the sockets."""


class Transport:
    """`standing` endpoints are dialled for as long as there is no opponent on their link."""

    def __init__(
        self,
        session: Session,
        links: Sequence[Link],
        discovery: "Discovery | None" = None,
        standing: Sequence[Endpoint] = (),
    ) -> None:
        self.session = session
        self.links = {link.kind: link for link in links}
        self._discovery = discovery
        self._standing = standing
        self._upkeep_at = float("-inf")
        session.note_links(self._facts())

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
        import zmq  # Not at the top: a browser has no ZeroMQ, and never sleeps.

        waiting = [(s, zmq.POLLIN) for link in self.links.values() for s in link.sockets()]
        if waiting:
            zmq.zmq_poll(waiting, max(ceil(seconds * 1000), 0))
        else:
            time.sleep(max(seconds, 0))

    def close(self) -> None:
        if self.session.connection and any(link.sockets() for link in self.links.values()):
            time.sleep(FLUSH_SECONDS)
        for link in self.links.values():
            link.close()
        if self._discovery:
            self._discovery.close()

    def _upkeep(self, now: float) -> None:
        self._upkeep_at = now + UPKEEP_SECONDS
        self.session.note_links(facts := self._facts())
        connection = self.session.connection
        working = connection.working_links(now) if connection else LinkKind(0)
        for endpoint in self._standing:
            if endpoint.link not in working and endpoint not in facts.endpoints:
                self._dial(endpoint, now)

    def _facts(self) -> LinkFacts:
        links = self.links.values()
        # Each link's likeliest address comes first, because the opponent is told only so many.
        each = ([Endpoint(link.kind, *address) for address in link.addresses()] for link in links)
        return LinkFacts(
            LinkKind(sum(self.links)),
            {link.kind: link.port for link in links},
            tuple(endpoint for rank in zip_longest(*each) for endpoint in rank if endpoint),
            any(link.slow for link in links),
        )

    def _dial(self, endpoint: Endpoint, now: float) -> None:
        if link := self.links.get(endpoint.link):
            link.dial((endpoint.host, endpoint.port), now)
