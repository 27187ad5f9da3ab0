"""Swapping addresses over a link that works, to find a better one."""

from collections.abc import Sequence
from ipaddress import IPv4Address

from netcode.actions import Dial
from netcode.letters import MAX_ENDPOINTS, Endpoint, Reach
from netcode.links.link import Kind

MAX_LETTERS = 8
FIRST_RETRY_SECONDS = 4.0


class Introductions:
    """The opponent may name anybody's address, so each is tried ever more rarely."""

    def __init__(self) -> None:
        self._told: tuple[Endpoint, ...] = ()
        self._theirs: tuple[Endpoint, ...] = ()
        self._letters = 0
        self._retry_at = 0.0
        self._interval = FIRST_RETRY_SECONDS

    def news(self, mine: Sequence[Endpoint]) -> Reach | None:
        if (endpoints := tuple(mine[:MAX_ENDPOINTS])) == self._told:
            return None
        self._told = endpoints
        return Reach(endpoints)

    def learn(self, letter: Reach, now: float) -> None:
        self._letters += 1
        if self._letters <= MAX_LETTERS:
            self._theirs = tuple(e for e in letter.endpoints if _is_a_player(IPv4Address(e.host)))
            self._retry_at, self._interval = now, FIRST_RETRY_SECONDS

    def dials(self, heard: Kind, now: float) -> list[Dial]:
        untried = [Dial(endpoint) for endpoint in self._theirs if endpoint.link not in heard]
        if not untried or now < self._retry_at:
            return []
        self._retry_at = now + self._interval
        self._interval *= 2
        return untried


def _is_a_player(host: IPv4Address) -> bool:
    return not (host.is_multicast or host.is_unspecified or host.is_reserved or host.is_link_local)
