"""The system's proxy: whether it is for this lobby, and a tunnel through it."""

import base64
import http.client
import socket
import urllib.request
from dataclasses import dataclass, field
from ipaddress import ip_address, ip_network
from urllib.parse import unquote, urlsplit

from lobby.invitation import Invitation, is_local_name, is_loopback
from netcode.links.addresses import format_address
from netcode.links.lookup import resolve_within
from netcode.wire.endpoints import Address
from netcode.wire.packing import printable

LOOKUP_SECONDS = 1.0
_NEARBY = tuple(
    map(
        ip_network,
        (
            *("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16", "127.0.0.0/8"),
            *("100.64.0.0/10", "fc00::/7", "fe80::/10", "::1/128"),
        ),
    )
)


class ProxyRefused(ConnectionError):
    """The proxy answered, and said no. The message is a clause for the player."""


@dataclass(frozen=True)
class Proxy:
    scheme: str
    address: Address
    credentials: str = field(repr=False)

    def __str__(self) -> str:
        return f"the proxy at {printable(format_address(*self.address), 60)}"

    @property
    def usable(self) -> bool:
        return self.scheme == "http"

    def tunnel(self, connection: socket.socket, lobby: Invitation) -> None:
        """Have a connection to this proxy lead on to the lobby. May raise OSError."""
        lines = [f"CONNECT {lobby.authority} HTTP/1.1", f"Host: {lobby.authority}"]
        if self.credentials:
            encoded = base64.b64encode(self.credentials.encode()).decode()
            lines.append(f"Proxy-Authorization: Basic {encoded}")
        connection.sendall("\r\n".join([*lines, "", ""]).encode())
        with http.client.HTTPResponse(connection, method="CONNECT") as reply:
            try:
                reply.begin()
            except http.client.HTTPException:
                raise ConnectionError("it does not speak HTTP") from None
        if reply.status in (401, 407):
            if self.credentials:
                raise ProxyRefused(f"{self} refuses the name and password in HTTPS_PROXY")
            raise ProxyRefused(f"{self} wants a login: set HTTPS_PROXY=http://NAME:PASSWORD@PROXY")
        if reply.status >= 500:
            raise ProxyRefused(f"{self} cannot reach it, status {reply.status}")
        if reply.status >= 300:
            raise ProxyRefused(f"{self} does not allow it, status {reply.status}")


def proxy_for(lobby: Invitation) -> Proxy | None:
    """From the environment or, on Windows and macOS, the system's settings. Never for loopback."""
    known = urllib.request.getproxies()
    url = known.get("https") or known.get("all")
    if not url or is_loopback(lobby.host):
        return None
    if any(map(urllib.request.proxy_bypass, (lobby.host, lobby.authority))):
        return None
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        address = parts.hostname or "", parts.port or 80
    except ValueError:
        return None
    login = f"{parts.username}:{parts.password or ''}" if parts.username else ""
    return Proxy(parts.scheme, address, unquote(login))


def is_nearby(host: str) -> bool:
    """Whether it is on a private network, and so to be tried without the proxy first."""
    found = map(ip_address, resolve_within(host, LOOKUP_SECONDS))
    return any(each in network for each in found for network in _NEARBY) or is_local_name(host)
