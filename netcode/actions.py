"""What the core asks of whoever owns the sockets."""

from typing import NamedTuple

from netcode.letters import Endpoint
from netcode.links.link import Kind


class Send(NamedTuple):
    datagram: bytes
    direct: Kind
    searching: Kind


class Announce(NamedTuple):
    """Send to everybody within reach of any link."""

    datagram: bytes
    broadcast: bool = False


class Dial(NamedTuple):
    endpoint: Endpoint


class Focus(NamedTuple):
    connection_id: bytes | None


Action = Send | Announce | Dial | Focus
