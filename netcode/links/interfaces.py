"""This computer's addresses, a name's addresses, and UDP sockets that never raise."""

import re
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from ipaddress import IPv4Interface, IPv6Interface, ip_address, ip_interface
from typing import Any, NamedTuple

import ifaddr
import psutil

from netcode.links.addresses import is_ipv6, plain_host, without_zone
from netcode.wire.datagrams import MAX_DATAGRAM
from netcode.wire.endpoints import Address

ANY = "0.0.0.0"
"""Every IPv4 address."""
ANY_IPV6 = "::"
"""Every address, of both families."""
MAX_BURST = 256
"""Datagrams taken from one socket at a time, so that a flood cannot hold up a tick."""
STATE_SECONDS = 30

Interface = IPv4Interface | IPv6Interface

_BRIDGE = re.compile(
    r"docker|br-|veth|virbr|lx[cd]br|incusbr|podman|cni|flannel|vmnet|vmware|vbox|virtualbox"
    r"|bridge\d",
    re.IGNORECASE,
)
"""How the adapters of containers and virtual machines are named."""
_FAR_AWAY = {4: "198.51.100.1", 6: "2001:db8:ffff::1"}
"""Reserved for examples, so only a default route leads there."""


class _Assigned(NamedTuple):
    interface: Interface
    adapter: str
    adapter_index: int


@cache
def everywhere() -> str:
    """What to bind so as to be reached at every address: over IPv6 too, where there is any."""
    return ANY_IPV6 if socket.has_dualstack_ipv6() else ANY


def can_reach(bind: str, host: str) -> bool:
    """Whether a socket bound to `bind` has the family of the numeric `host`."""
    return bind == ANY_IPV6 or is_ipv6(bind) == is_ipv6(host)


def resolve(name: str) -> list[str]:
    """Every address of a name, in the system's order. May block, and may raise OSError."""
    try:
        found = socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)
    except UnicodeError:
        raise socket.gaierror(socket.EAI_NONAME, "Not a name") from None
    return list(dict.fromkeys(plain_address(address)[0] for *_, address in found))


def interfaces(bind: str = ANY) -> list[Interface]:
    """The addresses that a socket bound to `bind` has. May raise ValueError."""
    found = [assigned.interface for assigned in _listed(int(time.monotonic()))]
    if bind in (ANY, ANY_IPV6):
        return [each for each in found if can_reach(bind, str(each.ip))]
    host = ip_address(without_zone(bind))
    # All of 127.0.0.0/8 is this computer's, though only one address is listed.
    return [
        ip_interface(f"{host}/{each.network.prefixlen}")
        for each in found
        if each.version == host.version
        and (each.ip == host or (each.ip.is_loopback and host.is_loopback))
    ][:1]


def ipv6_only_adapters(bind: str) -> dict[int, str]:
    """By index, with an address of each: those on which `bind` has IPv6 and no IPv4 network."""
    bound = {each.ip for each in interfaces(bind)}
    mine = [
        (index, host)
        for interface, _, index in _listed(int(time.monotonic()))
        if (host := interface.ip) in bound and not (host.is_loopback or host.is_link_local)
    ]
    with_ipv4 = {index for index, host in mine if host.version == 4}
    return {index: str(host) for index, host in mine if index not in with_ipv4}


def own_hosts(bind: str = ANY) -> list[str]:
    """The addresses to give another player, the likeliest first.

    That is the source of the default route, IPv4's before IPv6's. Bridges of containers come last.
    An adapter that is down is left out, and loopback is given only if there is nothing else.
    """
    if bind not in (ANY, ANY_IPV6):
        return [str(each.ip) for each in interfaces(bind)]
    return list(_ranked(bind, int(time.monotonic())))


@lru_cache(maxsize=2)
def _ranked(bind: str, second: int) -> tuple[str, ...]:
    down = _adapters_that_are_down(_listed(second), second // STATE_SECONDS)
    # A link-local IPv6 address needs a zone, which only the one who dials it can name.
    live = [
        (host, bool(_BRIDGE.match(adapter)))
        for interface, adapter, _ in _listed(second)
        if can_reach(bind, str(host := interface.ip))
        and adapter not in down
        and not (host.version == 6 and host.is_link_local)
    ]
    outer = [(host, bridge) for host, bridge in live if not host.is_loopback] or live
    routed: set[str | None] = set()
    for version in (4, 6):
        family = [(host, bridge) for host, bridge in outer if host.version == version]
        if len(family) > 1:
            routed.add(_default_source(version))
        else:
            routed.update(str(h) for h, bridge in family if not (bridge or h.is_link_local))
    outer.sort(key=lambda e: (str(e[0]) not in routed, e[1], e[0].is_link_local, e[0].version))
    return tuple(dict.fromkeys(str(host) for host, _ in outer))


@lru_cache(maxsize=1)
def _listed(second: int) -> tuple[_Assigned, ...]:
    """Asked once a second at most: it takes milliseconds on Windows, and can fail there."""
    try:
        ips = [(ip, adapter.index or 0) for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    except OSError:
        return ()
    listed = []
    for ip, index in ips:
        host = ip.ip if isinstance(ip.ip, str) else ip.ip[0]
        listed.append(_Assigned(ip_interface(f"{host}/{ip.network_prefix}"), ip.nice_name, index))
    return tuple(listed)


@lru_cache(maxsize=1)
def _adapters_that_are_down(listed: tuple[_Assigned, ...], period: int) -> set[str]:
    """Asked again only when the addresses change or the period does: on Windows it costs a tick."""
    try:
        return {name for name, state in psutil.net_if_stats().items() if not state.isup}
    except (OSError, RuntimeError):
        return set()


def _default_source(version: int) -> str | None:
    """Connecting a UDP socket only looks the route up. Nothing is sent."""
    family = socket.AF_INET if version == 4 else socket.AF_INET6
    with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
        probe.connect((_FAR_AWAY[version], 9))
        return plain_address(probe.getsockname())[0]
    return None


def plain_address(address: tuple[Any, ...]) -> Address:
    """From a socket's form: IPv4 as itself, and a link-local host with its zone, as fe80::1%2."""
    host, port, *more = address
    if not more:
        return host, port
    host, zone = plain_host(without_zone(host)), more[1]
    return f"{host}%{zone}" if zone else host, port


def socket_address(family: int, address: Address) -> tuple[Any, ...]:
    """The reverse of `plain_address`, for a socket of this family. May raise OSError."""
    if family != socket.AF_INET6:
        return address
    host, _, zone = address[0].partition("%")
    index = int(zone) if zone.isdecimal() else socket.if_nametoindex(zone) if zone else 0
    return host if is_ipv6(host) else f"::ffff:{host}", address[1], 0, index


def udp_socket(host: str, port: int, shared: bool = False) -> socket.socket:
    """Bound and non-blocking. Several programs can bind a `shared` one and hear a broadcast.

    One that is bound to ANY_IPV6 serves both families, through `send_to` and `arrivals`.
    """
    made = socket.socket(socket.AF_INET6 if is_ipv6(host) else socket.AF_INET, socket.SOCK_DGRAM)
    try:
        if host == ANY_IPV6:
            made.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        if shared:
            made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            if hasattr(socket, "SO_REUSEPORT"):  # macOS needs it; Windows lacks it.
                made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        made.bind(socket_address(made.family, (host, port)))
    except OSError:
        made.close()
        raise
    made.setblocking(False)
    return made


def send_to(udp: socket.socket, datagram: bytes, address: Address) -> None:
    with suppress(OSError):
        udp.sendto(datagram, socket_address(udp.family, address))


def arrivals(udp: socket.socket, limit: int = MAX_DATAGRAM) -> Iterator[tuple[bytes, Address]]:
    """A datagram longer than `limit` comes cut, one byte past it."""
    for _ in range(MAX_BURST):
        try:
            datagram, source = udp.recvfrom(limit + 1)
        except BlockingIOError:
            return
        except OSError:  # Windows reports here an oversized datagram, or an earlier refusal.
            continue
        yield datagram, plain_address(source)
