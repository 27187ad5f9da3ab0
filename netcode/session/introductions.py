"""Swapping addresses over a link that works, to find a better one."""

from collections.abc import Sequence
from ipaddress import ip_address

from netcode.session.actions import Dial
from netcode.wire.control import MAX_ENDPOINTS, Reach
from netcode.wire.endpoints import Endpoint, LinkKind

MAX_REACHES = 8
FIRST_RETRY_SECONDS = 4.0


class Introductions:
    """The opponent may name anybody's address, so each is tried ever more rarely."""

    def __init__(self) -> None:
        self._told: tuple[Endpoint, ...] = ()
        self._theirs: tuple[Endpoint, ...] = ()
        self._reaches = 0
        self._retry_at = 0.0
        self._interval = FIRST_RETRY_SECONDS

    def to_tell(self, mine: Sequence[Endpoint], ipv6: bool) -> Reach | None:
        """`ipv6` is whether the opponent takes such addresses. Release 1.0 chokes on one."""
        endpoints = tuple(e for e in mine if ipv6 or ":" not in e.host)[:MAX_ENDPOINTS]
        if endpoints == self._told:
            return None
        self._told = endpoints
        return Reach(endpoints)

    def learn(self, reach: Reach, now: float) -> None:
        self._reaches += 1
        if self._reaches <= MAX_REACHES:
            self._theirs = tuple(e for e in reach.endpoints if _is_a_player(e.host))
            self._retry_at, self._interval = now, FIRST_RETRY_SECONDS

    def dials(self, heard: LinkKind, now: float) -> list[Dial]:
        untried = [Dial(endpoint) for endpoint in self._theirs if endpoint.link not in heard]
        if not untried or now < self._retry_at:
            return []
        self._retry_at = now + self._interval
        self._interval *= 2
        return untried


def _is_a_player(text: str) -> bool:
    host = ip_address(text)
    odd = host.is_multicast or host.is_unspecified or host.is_reserved or host.is_link_local
    return host.is_loopback or not odd
