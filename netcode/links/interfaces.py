"""This computer's IPv4 addresses, and UDP sockets that never raise."""

import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Interface, ip_address

import ifaddr

from netcode.links.link import MAX_DATAGRAM, Address

ANY = "0.0.0.0"
MAX_BURST = 256
"""Datagrams taken from one socket at a time, so that a flood cannot hold up a tick."""


def interfaces(bind: str = ANY) -> list[IPv4Interface]:
    found = list(_listed(int(time.monotonic())))
    if bind == ANY:
        return found
    # All of 127.0.0.0/8 is this computer's, though only one address is listed.
    return [
        IPv4Interface(f"{bind}/{interface.network.prefixlen}")
        for interface in found
        if str(interface.ip) == bind or (interface.is_loopback and ip_address(bind).is_loopback)
    ][:1]


@lru_cache(maxsize=1)
def _listed(second: int) -> tuple[IPv4Interface, ...]:
    """Asked once a second at most: it takes milliseconds on Windows, and can fail there."""
    try:
        ips = [ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    except OSError:
        return ()
    return tuple(IPv4Interface(f"{i.ip}/{i.network_prefix}") for i in ips if isinstance(i.ip, str))


def own_hosts(bind: str = ANY) -> list[str]:
    """The addresses to give another player: loopback only if there is nothing else."""
    found = interfaces(bind)
    return [str(i.ip) for i in [i for i in found if not i.is_loopback] or found]


def udp_socket(host: str, port: int, shared: bool = False) -> socket.socket:
    """Bound and non-blocking. Several programs can bind a `shared` one and hear a broadcast."""
    made = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        if shared:
            made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            if hasattr(socket, "SO_REUSEPORT"):  # macOS needs it; Windows lacks it.
                made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        made.bind((host, port))
    except OSError:
        made.close()
        raise
    made.setblocking(False)
    return made


def send_to(udp: socket.socket, datagram: bytes, address: Address) -> None:
    with suppress(OSError):
        udp.sendto(datagram, address)


def arrivals(udp: socket.socket) -> Iterator[tuple[bytes, Address]]:
    for _ in range(MAX_BURST):
        try:
            yield udp.recvfrom(MAX_DATAGRAM + 1)
        except BlockingIOError:
            return
        except OSError:  # Windows reports here an oversized datagram, or an earlier refusal.
            continue
