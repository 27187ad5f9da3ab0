"""Opens the network links on the ports that a request asks for, or on free ones."""

import socket
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from typing import TypeVar

from netcode.letters import Endpoint
from netcode.links.interfaces import ANY, interfaces
from netcode.links.link import Address, Kind, Link, LinkError
from netcode.links.pubsub import PubSubLink
from netcode.links.udp import UdpLink
from swars.client.request import Request

DEFAULT_PORTS = (29170, 29173)
"""By slot. Each player uses three: PUB and UDP, then SUB, then the one for spectators."""
WATCH_OFFSET = 2
NETWORK = Kind.ZMQ | Kind.UDP

Opened = TypeVar("Opened")


def bind_host(request: Request) -> str:
    host = request.bind or ANY
    if host != ANY and not interfaces(host):
        mine = ", ".join(str(interface.ip) for interface in interfaces())
        raise LinkError(f"This computer has no address {host}. Give --bind one of: {mine}.")
    return host


def preferred_port(request: Request) -> int:
    return request.port or DEFAULT_PORTS[request.slot]


def on_port(port: int, open_on: Callable[[int], Opened]) -> Opened:
    """Open something on `port` or, if that is taken or forbidden, on a free one."""
    try:
        return open_on(port)
    except OSError:
        try:
            return open_on(0)
        except OSError as error:
            raise LinkError(f"Cannot open a port: {error.strerror}. Try --folder.") from None


def network_links(request: Request, key: bytes, reflector: Address | None = None) -> list[Link]:
    """The direct links that the request allows. May raise LinkError."""
    links: list[Link] = []
    if not request.links & NETWORK:
        return links
    host, port = bind_host(request), preferred_port(request)
    with ExitStack() as on_failure:
        if Kind.ZMQ in request.links:
            pubsub = on_failure.enter_context(
                closing(on_port(port, partial(PubSubLink, key, host)))
            )
            links.append(pubsub)
            port = pubsub.port
        if Kind.UDP in request.links:
            links.append(on_port(port, partial(UdpLink, key, host, reflector=reflector)))
        on_failure.pop_all()
    return links


def peer_addresses(request: Request) -> list[Address]:
    """Where `--peer` points. May raise LinkError."""
    if request.peer is None:
        return []
    name, port = request.peer
    try:
        host = socket.gethostbyname(name)
    except (OSError, UnicodeError):
        raise LinkError(f"Cannot find the computer {name}. Give --peer its IPv4 address.") from None
    return [(host, each) for each in ([port] if port else DEFAULT_PORTS)]


def standing_endpoints(request: Request) -> list[Endpoint]:
    """What to dial without waiting for a beacon."""
    addresses = peer_addresses(request)
    if not addresses and request.bind in (None, ANY, "127.0.0.1"):
        # macOS has no broadcast on loopback, and both players may be on this computer.
        addresses = [("127.0.0.1", DEFAULT_PORTS[1 - request.slot])]
    return [Endpoint(link, *address) for address in addresses for link in NETWORK]
