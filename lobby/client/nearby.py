"""The lobbies that announce themselves on this network, for a list to choose from."""

from contextlib import suppress
from dataclasses import dataclass

from lobby.announcement import ANNOUNCEMENT_PORT, Announcement
from lobby.invitation import Invitation, is_loopback
from netcode.discovery.broadcast import Discovery
from netcode.links.interfaces import everywhere
from netcode.wire.packing import Malformed

MEMORY_SECONDS = 5.0
MAX_LOBBIES = 32
MAX_FROM_ONE_HOST = 2


@dataclass(frozen=True)
class NearbyLobby:
    title: str
    """A stranger's words, which anybody may copy."""
    invitation: Invitation


class HeardLobbies:
    """A newcomer never takes the place of a lobby that is listed, so a flood moves nothing."""

    def __init__(self) -> None:
        self._heard: dict[Invitation, tuple[str, float]] = {}

    def hear(self, datagram: bytes, source: str, now: float) -> None:
        with suppress(Malformed):
            announcement = Announcement.decode(datagram)
            invitation = announcement.invitation(source)
            self._forget(now)
            if invitation in self._heard or self._has_room_for(source):
                self._heard[invitation] = announcement.title, now

    def listed(self, now: float) -> list[NearbyLobby]:
        """In the order first heard. One on this computer is not listed again on loopback."""
        self._forget(now)
        outer = {
            (each.port, each.fingerprint) for each in self._heard if not is_loopback(each.host)
        }
        return [
            NearbyLobby(title, each)
            for each, (title, _) in self._heard.items()
            if not (is_loopback(each.host) and (each.port, each.fingerprint) in outer)
        ]

    def _has_room_for(self, source: str) -> bool:
        from_there = sum(each.host == source for each in self._heard)
        return len(self._heard) < MAX_LOBBIES and from_there < MAX_FROM_ONE_HOST

    def _forget(self, now: float) -> None:
        self._heard = {
            each: said for each, said in self._heard.items() if now - said[1] < MEMORY_SECONDS
        }


class NearbyLobbies:
    """Only listens, and never blocks. Call `lobbies` often: it takes the announcements in."""

    def __init__(self, bind: str | None = None) -> None:
        self._discovery = Discovery(bind or everywhere(), ANNOUNCEMENT_PORT)
        self._heard = HeardLobbies()

    def lobbies(self, now: float) -> list[NearbyLobby]:
        for datagram, source in self._discovery.receive():
            self._heard.hear(datagram, source, now)
        return self._heard.listed(now)

    def close(self) -> None:
        self._discovery.close()
