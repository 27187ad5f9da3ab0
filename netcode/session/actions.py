"""What the session asks of whoever owns the sockets, and what it is told about them."""

from collections.abc import Mapping
from typing import NamedTuple

from netcode.wire.endpoints import Endpoint, LinkKind


class Send(NamedTuple):
    datagram: bytes
    direct: LinkKind
    searching: LinkKind


class Announce(NamedTuple):
    """Send to everybody within reach of any link."""

    datagram: bytes
    broadcast: bool = False


class Dial(NamedTuple):
    endpoint: Endpoint


class Focus(NamedTuple):
    """From now on the opponent's datagrams begin with this id. None: there is no opponent."""

    connection_id: bytes | None


Action = Send | Announce | Dial | Focus


class LinkFacts(NamedTuple):
    kinds: LinkKind
    ports: Mapping[LinkKind, int]
    """For the beacon: where each link listens on this computer."""
    endpoints: tuple[Endpoint, ...]
    """For the opponent: every address at which I may be dialled."""
    slow: bool
    """Whether a link is so slow that the match should predict further ahead."""
