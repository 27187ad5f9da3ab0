"""What a player may ask of the links. Nothing here opens one."""

from dataclasses import dataclass
from pathlib import Path

from netcode.links.addresses import LAST_PORT, TypedAddress, parse_address
from netcode.wire.endpoints import ALL_LINKS, LinkKind

DEFAULT_PORTS = (29170, 29173)
"""By slot. Each player uses three: PUB and UDP, then SUB, then the one for spectators."""
WATCH_OFFSET = 2
LAST_FIRST_PORT = LAST_PORT - WATCH_OFFSET


@dataclass(frozen=True)
class LinkOptions:
    slot: int = 0
    kinds: LinkKind = ALL_LINKS
    """The links that may be used."""
    bind: str | None = None
    port: int | None = None
    peer: tuple[str, int | None] | None = None
    folder: Path | None = None


def parse_peer(text: str) -> TypedAddress:
    """Another player's address. May raise AddressError."""
    return parse_address(text, last_port=LAST_FIRST_PORT)
