"""Opens the direct links, on the ports that a player asks for or on free ones."""

from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from ipaddress import ip_address
from typing import TypeVar

from netcode.links.addresses import AddressError, is_ipv6, parse_bind
from netcode.links.interfaces import (
    ANY,
    ANY_IPV6,
    can_reach,
    everywhere,
    interfaces,
    own_hosts,
    resolve,
)
from netcode.links.link import Link, LinkError
from netcode.links.options import DEFAULT_PORTS, LinkOptions
from netcode.links.pubsub import PubSubLink
from netcode.links.udp import UdpLink
from netcode.wire.endpoints import DIRECT_LINKS, Address, Endpoint, LinkKind

Opened = TypeVar("Opened")

MAX_HOSTS_OF_A_NAME = 12


def bind_host(options: LinkOptions) -> str:
    """May raise LinkError."""
    with suppress(AddressError, OSError):
        host = parse_bind(options.bind or ANY_IPV6)
        if host == ANY_IPV6:
            return everywhere()
        if host == ANY or interfaces(host):
            _check_zone(host)
            return resolve(host)[0] if "%" in host else host
    mine = ", ".join(dict.fromkeys([*own_hosts(everywhere()), "127.0.0.1"]))
    raise LinkError(f"This computer has no address {options.bind}. Bind to one of: {mine}.")


def on_port(port: int, open_on: Callable[[int], Opened]) -> Opened:
    """Open something on `port` or, if that is taken or forbidden, on a free one."""
    try:
        return open_on(port)
    except OSError:
        try:
            return open_on(0)
        except OSError as error:
            raise LinkError(
                f"Cannot open a port: {error.strerror}. A shared folder needs none."
            ) from None


def direct_links(options: LinkOptions, key: bytes, reflector: Address | None = None) -> list[Link]:
    """ZeroMQ and UDP, as far as they are allowed. May raise LinkError."""
    links: list[Link] = []
    if not options.kinds & DIRECT_LINKS:
        return links
    host, port = bind_host(options), options.port or DEFAULT_PORTS[options.slot]
    with ExitStack() as on_failure:
        if LinkKind.ZMQ in options.kinds:
            pubsub = on_port(port, partial(PubSubLink, key, host))
            links.append(on_failure.enter_context(closing(pubsub)))
            port = pubsub.port
        if LinkKind.UDP in options.kinds:
            links.append(on_port(port, partial(UdpLink, key, host, reflector=reflector)))
        on_failure.pop_all()
    return links


def peer_addresses(options: LinkOptions) -> list[Address]:
    """Every address that `peer` may mean. May raise LinkError."""
    if options.peer is None:
        return []
    name, port = options.peer
    try:
        found = resolve(name)
    except OSError:
        raise LinkError(f"Cannot find the computer {name}. Give its numeric address.") from None
    bind = bind_host(options)
    hosts = [host for host in found if can_reach(bind, host)][:MAX_HOSTS_OF_A_NAME]
    if not hosts:
        family = "IPv6" if is_ipv6(found[0]) else "IPv4"
        why = f"the game is bound to {bind}" if options.bind else "this computer has no IPv6"
        raise LinkError(f"Cannot dial {name}: it has only {family}, and {why}.")
    if len(hosts) == 1:
        _check_zone(hosts[0])
    return [(host, each) for each in ([port] if port else DEFAULT_PORTS) for host in hosts]


def _check_zone(host: str) -> None:
    if is_ipv6(host) and "%" not in host and ip_address(host).is_link_local:
        raise LinkError(
            f"{host} could be on any of this computer's networks. "
            f"Add the adapter's name or number, as in {host}%eth0."
        )


def standing_endpoints(options: LinkOptions) -> list[Endpoint]:
    """What to dial without waiting for a beacon."""
    addresses = peer_addresses(options)
    if not addresses and (bind := bind_host(options)) in (ANY, ANY_IPV6, "127.0.0.1", "::1"):
        # macOS has no broadcast on loopback, and both players may be on this computer.
        addresses = [("::1" if bind == "::1" else "127.0.0.1", DEFAULT_PORTS[1 - options.slot])]
    return [Endpoint(link, *address) for address in addresses for link in DIRECT_LINKS]
