"""All that an online driver needs of the world, so that a simulation can stand in for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from lobby.client.access import LobbyAccess
from lobby.client.connection import LobbyConnection
from lobby.messages import Ticket
from netcode.links.link import Link
from netcode.wire.endpoints import Endpoint
from swars.client.online.journal import MatchJournal
from swars.client.online.saved_reports import SavedReports


@dataclass(frozen=True)
class TicketLinks:
    links: Sequence[Link]
    standing: Sequence[Endpoint] = ()
    """What to dial without waiting for an introduction."""
    relay_trouble: Callable[[float], tuple[str, ...]] = lambda now: ()
    """Sentences for the player, if the relay does not answer."""


@dataclass(frozen=True)
class OnlineContext:
    username: str
    access: LobbyAccess
    saved: SavedReports
    open_links: Callable[[Ticket], TicketLinks]
    """May raise LinkError."""
    chance: Random
    journal: MatchJournal
    connection: LobbyConnection | None = None
    """The menus' own, to be used and left open. Otherwise a driver makes one."""
