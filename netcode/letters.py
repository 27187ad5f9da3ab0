"""The messages that go by mail: agreeing on a match, resuming it, and what comes after."""

from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address
from typing import Any, NamedTuple

from netcode.game import Rules
from netcode.header import MAX_DATE, MAX_NAME, Header, rules_from_wire, rules_to_wire
from netcode.history import Span
from netcode.links.link import Kind
from netcode.packing import Malformed, pack, printable, unpack

MAX_ENDPOINTS = 16
MAX_REASON = 300


class Endpoint(NamedTuple):
    link: Kind
    host: str
    port: int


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


@dataclass(frozen=True)
class Again:
    """Whether I want a rematch. False means that I am leaving."""

    wanted: bool


Letter = Offer | Accept | Refuse | Reveal | Resume | Reach | Abort | Again


def encode_letter(letter: Letter) -> bytes:
    fields: tuple[Any, ...]
    match letter:
        case Offer(name, rules, date, commitment):
            fields = name, rules_to_wire(rules), date, commitment
        case Resume(header, spans):
            fields = header.to_wire(), [span.to_wire() for span in spans]
        case _:
            fields = tuple(vars(letter).values())
    return pack((type(letter).__name__.lower(), *fields))


def parse_letter(data: bytes) -> Letter:
    match unpack(data):
        case ["offer", str(name), rules, int(date), bytes(commitment)] if 0 <= date < MAX_DATE:
            return Offer(printable(name, MAX_NAME), rules_from_wire(rules), date, commitment)
        case ["accept", str(name), bytes(share)]:
            return Accept(printable(name, MAX_NAME), share)
        case ["refuse", str(reason)]:
            return Refuse(printable(reason, MAX_REASON))
        case ["reveal", bytes(share)]:
            return Reveal(share)
        case ["resume", header, [first, second]]:
            return Resume(Header.from_wire(header), (Span.from_wire(first), Span.from_wire(second)))
        case ["reach", [*endpoints]] if len(endpoints) <= MAX_ENDPOINTS:
            return Reach(tuple(map(_parse_endpoint, endpoints)))
        case ["abort", ("timeout" | "desync" | "foul") as reason]:
            return Abort(reason)
        case ["again", bool(wanted)]:
            return Again(wanted)
    raise Malformed("not a letter")


def _parse_endpoint(value: object) -> Endpoint:
    match value:
        case [int(link), str(host), int(port)] if link in (Kind.ZMQ, Kind.UDP) and 0 < port < 65536:
            with suppress(ValueError):
                # Made anew, because msgpack's `true` passes for an integer.
                return Endpoint(Kind(int(link)), str(IPv4Address(host)), int(port))
    raise Malformed("not an address")
