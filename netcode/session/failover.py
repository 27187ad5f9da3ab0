"""Which links a packet goes on. The first copy wins, so there is no hand-over to get wrong."""

from typing import NamedTuple

from netcode.wire.endpoints import LinkKind

LATELY = 0.12
"""A link silent for this long is in doubt, and the next best wakes."""
TRUST_SECONDS = 1.0
KEEP_ALIVE_SECONDS = 0.5
UDP_JOINS_ABOVE_RTT = 0.020
NO_LINKS = LinkKind(0)


class LinkChoice(NamedTuple):
    direct: LinkKind
    """Links that work: use the route on which the opponent is known to be."""
    searching: LinkKind
    """Links in doubt or on standby: try every route."""


class Failover:
    def __init__(self, available: LinkKind, now: float) -> None:
        self.in_use = NO_LINKS
        """What to tell the player."""
        self.steady = False
        """False for the first moments, while slower links are still connecting."""
        self._began_at = now
        self._links = list(available)
        self._heard_at = dict.fromkeys(self._links, float("-inf"))
        self._newest = dict.fromkeys(self._links, -1)
        self._doubted_at = dict.fromkeys(self._links, now)
        self._heard_by_opponent = NO_LINKS
        self._keep_alive_at = now
        self._zmq_has_worked = False
        self._udp_joined = False

    def note_arrival(self, link: LinkKind, counter: int, now: float) -> None:
        """A second copy counts. One that is old on this link does not: anybody can replay."""
        if counter > self._newest[link]:
            self._newest[link] = counter
            self._heard_at[link] = now

    def note_report(self, heard_by_opponent: LinkKind) -> None:
        self._heard_by_opponent = heard_by_opponent

    def heard(self, now: float, within: float = LATELY) -> LinkKind:
        return LinkKind(sum(link for link in self._links if now - self._heard_at[link] < within))

    def choose(self, now: float, rtt: float) -> LinkChoice:
        trusted = self._trusted(now)
        if LinkKind.ZMQ in trusted:
            self._zmq_has_worked = True
            self._udp_joined |= rtt > UDP_JOINS_ABOVE_RTT
        else:
            self._udp_joined |= self._zmq_has_worked

        awake = NO_LINKS
        for link in self._links:
            awake |= link
            if link in trusted:
                break
        if self._udp_joined and LinkKind.UDP in self._links:
            awake |= LinkKind.UDP
        self.in_use = awake & trusted or self._fallback(now)
        self.steady = now - self._began_at >= 2 * TRUST_SECONDS

        if now >= self._keep_alive_at:
            self._keep_alive_at = now + KEEP_ALIVE_SECONDS
            return LinkChoice(awake & trusted, LinkKind(sum(self._links)) & ~(awake & trusted))
        return LinkChoice(awake & trusted, awake & ~trusted)

    def _trusted(self, now: float) -> LinkKind:
        """The links that have worked both ways, without a gap, for a while."""
        working = self.heard(now) & self._heard_by_opponent
        trusted = NO_LINKS
        for link in self._links:
            if link not in working:
                self._doubted_at[link] = now
            elif now - self._doubted_at[link] >= TRUST_SECONDS:
                trusted |= link
        return trusted

    def _fallback(self, now: float) -> LinkKind:
        """With no link trusted: the same as before while that is heard, else the best heard."""
        heard = self.heard(now, TRUST_SECONDS)
        return self.in_use & heard or next(iter(heard), self.in_use)
