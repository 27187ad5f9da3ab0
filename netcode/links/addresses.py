"""The one reader and writer of HOST[:PORT], for options, the menu, tickets and invitations."""

import re
from ipaddress import IPv6Address, ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

LAST_PORT = 65535


class AddressError(ValueError):
    """Text that is not an address. The message is a sentence for whoever typed it."""


class TypedAddress(NamedTuple):
    host: str
    """A name or a number, not yet looked up."""
    port: int | None


def parse_address(text: str, *, default_host: str = "", last_port: int = LAST_PORT) -> TypedAddress:
    """Read HOST or HOST:PORT; and :PORT, where there is a `default_host`.

    An IPv6 address needs brackets only before a port, or where its last part may be one.
    """
    text = text.strip()
    if _is_ipv6_address(text):
        before, _, last = text.rpartition(":")
        if re.fullmatch(r"[1-9]\d{3}", last) and _is_ipv6_address(before):
            raise AddressError(f"Write [{before}]:{last} if {last} is the port, or else [{text}].")
        return TypedAddress(plain_host(text), None)
    before, _, last = text.rpartition(":")
    if last.isdecimal() and _is_ipv6_address(before):
        raise AddressError(f"Put the address in brackets before a port: [{before}]:{last}.")
    try:
        parts = urlsplit(f"//{text}")
        host, port = parts.hostname or default_host, parts.port
        host.encode("idna")
    except ValueError:
        raise _not_an_address() from None
    whole = text and parts.netloc == text and parts.username is None and not text.endswith(":")
    if not (whole and (re.fullmatch(r"[\w.-]{1,253}", host) or _is_ipv6_address(host))):
        raise _not_an_address()
    if port is not None and not 0 < port <= last_port:
        raise AddressError(f"Give a port from 1 to {last_port}.")
    return TypedAddress(plain_host(host), port)


def parse_host_and_port(text: str, *, default_host: str = "") -> tuple[str, int]:
    """As `parse_address`, where the port cannot be left out."""
    host, port = parse_address(text, default_host=default_host)
    if port is None:
        raise AddressError("Give a host and a port, such as relay.example.org:8471.")
    return host, port


def parse_bind(text: str) -> str:
    """A numeric address to listen on, of either family, with or without brackets."""
    host = text.strip()
    host = host[1:-1] if host.startswith("[") and host.endswith("]") else host
    if host == "localhost":
        return "127.0.0.1"
    try:
        ip_address(host)
    except ValueError:
        raise AddressError("Give an IPv4 or IPv6 address of this computer, with no port.") from None
    return plain_host(host)


def format_address(host: str, port: int | None = None) -> str:
    """As `parse_address` reads it, and as a URL has it: an IPv6 address is in brackets."""
    written = f"[{host}]" if is_ipv6(host) else host
    return written if port is None else f"{written}:{port}"


def is_ipv6(host: str) -> bool:
    """Of a host that has been read already."""
    return ":" in host


def plain_host(host: str) -> str:
    """The one spelling of an address, so that two compare equal: ::ffff:10.0.0.1 is 10.0.0.1."""
    if not is_ipv6(host):
        return host
    address = IPv6Address(host)
    return str(address.ipv4_mapped or address)


def without_zone(host: str) -> str:
    """The zone of fe80::1%eth0 names an adapter, and means nothing on another computer."""
    return host.partition("%")[0]


def _is_ipv6_address(text: str) -> bool:
    try:
        return re.fullmatch(r"[\w.-]*", IPv6Address(text).scope_id or "") is not None
    except ValueError:
        return False


def _not_an_address() -> AddressError:
    return AddressError("Give HOST or HOST:PORT, as in 192.168.1.7:29170.")
