"""Control messages: agreeing on a match, resuming it, and what comes after.

They are delivered reliably and in order. A kind or a last field that a later release has added
is skipped.
"""

from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from ipaddress import IPv6Address, ip_address
from typing import Any

from netcode.game import Rules
from netcode.header import MAX_DATE, MAX_NAME, Header, rules_from_wire, rules_to_wire
from netcode.history import Span
from netcode.wire.endpoints import Endpoint, LinkKind
from netcode.wire.packing import Malformed, pack, printable, unpack

MAX_ENDPOINTS = 16
MAX_REASON = 300
ABORT_REASONS = ("timeout", "desync", "foul")


class PeerCapability(StrEnum):
    """What a program can take beyond release 1.0. Send nothing new to one that lacks it."""

    SKIPS_UNKNOWN = "skips-unknown"
    IPV6 = "ipv6"


@dataclass(frozen=True)
class Offer:
    """Player 1's rules, with a hash that commits it to its share of the seed."""

    name: str
    rules: Rules
    date: int
    commitment: bytes


@dataclass(frozen=True)
class Accept:
    name: str
    share: bytes


@dataclass(frozen=True)
class Refuse:
    reason: str


@dataclass(frozen=True)
class Reveal:
    share: bytes


@dataclass(frozen=True)
class Resume:
    """The survivor's record of the match, for a player who rejoins."""

    header: Header
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class Reach:
    """Where else I can be dialled."""

    endpoints: tuple[Endpoint, ...]


@dataclass(frozen=True)
class Abort:
    reason: str
    """One of ABORT_REASONS."""


@dataclass(frozen=True)
class Again:
    """Whether I want a rematch. False means that I am leaving."""

    wanted: bool


@dataclass(frozen=True)
class Capabilities:
    announced: frozenset[PeerCapability]


OpeningMessage = Offer | Accept | Refuse | Reveal | Resume
ControlMessage = OpeningMessage | Reach | Abort | Again | Capabilities

_TAGS = {
    Offer: "offer",
    Accept: "accept",
    Refuse: "refuse",
    Reveal: "reveal",
    Resume: "resume",
    Reach: "reach",
    Abort: "abort",
    Again: "again",
    Capabilities: "capabilities",
}


def encode_control(message: ControlMessage) -> bytes:
    fields: tuple[Any, ...]
    match message:
        case Offer(name, rules, date, commitment):
            fields = name, rules_to_wire(rules), date, commitment
        case Resume(header, spans):
            fields = header.to_wire(), [span.to_wire() for span in spans]
        case Capabilities(announced):
            fields = (sorted(announced),)
        case _:
            fields = tuple(vars(message).values())
    return pack((_TAGS[type(message)], *fields))


def parse_control(data: bytes) -> ControlMessage | None:
    """None for a kind that this release does not know. May raise Malformed."""
    match unpack(data):
        case ["offer", str(name), rules, int(date), bytes(commitment), *_] if 0 <= date < MAX_DATE:
            return Offer(printable(name, MAX_NAME), rules_from_wire(rules), date, commitment)
        case ["accept", str(name), bytes(share), *_]:
            return Accept(printable(name, MAX_NAME), share)
        case ["refuse", str(reason), *_]:
            return Refuse(printable(reason, MAX_REASON))
        case ["reveal", bytes(share), *_]:
            return Reveal(share)
        case ["resume", header, [first, second], *_]:
            return Resume(Header.from_wire(header), (Span.from_wire(first), Span.from_wire(second)))
        case ["reach", [*endpoints], *_] if len(endpoints) <= MAX_ENDPOINTS:
            return Reach(tuple(filter(None, map(_parse_endpoint, endpoints))))
        case ["abort", str(reason), *_]:
            return Abort(reason) if reason in ABORT_REASONS else None
        case ["again", bool(wanted), *_]:
            return Again(wanted)
        case ["capabilities", [*names], *_]:
            return Capabilities(frozenset(known for known in PeerCapability if known in names))
        case [str(tag), *_] if tag not in _TAGS.values():
            return None
    raise Malformed("not a control message")


def _parse_endpoint(value: object) -> Endpoint | None:
    """None for a kind of link or of address that this release cannot dial."""
    match value:
        case [int(link), str(host), int(port), *_] if (
            link in (LinkKind.ZMQ, LinkKind.UDP) and 0 < port < 65536
        ):
            with suppress(ValueError):
                address = ip_address(host)
                if isinstance(address, IPv6Address) and (address.scope_id or address.ipv4_mapped):
                    return None
                # Made anew, because msgpack's `true` passes for an integer.
                return Endpoint(LinkKind(int(link)), str(address), int(port))
    return None
