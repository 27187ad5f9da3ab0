"""The relay's decisions, with no I/O: a message comes in, and at most one goes out."""

import hmac
import secrets
from collections import Counter
from dataclasses import dataclass
from ipaddress import IPv6Address

from lobby.relay.passes import GATEWAY_SLOT, Grant, PassChecker, PassRefused
from netcode.links import reflection
from netcode.links.addresses import is_ipv6, plain_host, without_zone
from netcode.links.relay_wire import (
    BIND,
    BOUND,
    CHALLENGE,
    DELIVER,
    HEAD_BYTES,
    MAX_MESSAGE,
    NONCE_BYTES,
    PING,
    REFUSED,
    SEND,
    SIGNATURE_BYTES,
)

MAX_SEATS = 4000
IDLE_SECONDS = 30
NONCE_SECONDS = 10
# Each second. A match sends 60 packets, and a school may put all its players behind one address.
PACKETS_PER_SEAT = 200
CHECKS_PER_HOST = 64
CHECKS_IN_ALL = 500

Source = tuple[str, int | bytes] | tuple[str, int, int, int]
"""A UDP address as the socket gives it, or a host with the id of a ZeroMQ connection."""

Outgoing = tuple[Source, bytes]


def household(host: str) -> str:
    """Whom to hold to the limits by address. On IPv6, one household has a whole /64."""
    host = plain_host(without_zone(host))
    return IPv6Address(host).exploded[:19] if is_ipv6(host) else host


@dataclass(slots=True)
class _Seat:
    source: Source
    grant: Grant
    send_head: bytes
    deliver_head: bytes
    opposite: "_Seat | None" = None
    allowance: int = PACKETS_PER_SEAT
    idle_seconds: int = 0

    def spend_packet(self) -> bool:
        """Whether it is within this second's allowance."""
        self.allowance -= 1
        return self.allowance >= 0

    def tick(self) -> None:
        self.idle_seconds = self.idle_seconds + 1 if self.allowance == PACKETS_PER_SEAT else 0
        self.allowance = PACKETS_PER_SEAT

    def face(self, opposite: "_Seat | None") -> None:
        self.opposite = opposite


class Forwarder:
    """Call `tick` once a second. It keeps nothing about a stranger until a nonce comes back."""

    def __init__(self, checker: PassChecker, now: float, max_seats: int = MAX_SEATS) -> None:
        self._checker = checker
        self._now = now
        self._max_seats = max_seats
        self._secret = secrets.token_bytes(32)
        self._seats: dict[Source, _Seat] = {}
        self._places: dict[tuple[bytes, int], _Seat] = {}
        self._checks: Counter[str] = Counter()
        self._gateways: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._seats)

    def __contains__(self, source: object) -> bool:
        return source in self._seats

    def handle(self, source: Source, message: bytes) -> Outgoing | None:
        seat = self._seats.get(source)
        if seat is not None and message[:HEAD_BYTES] == seat.send_head:
            to = seat.opposite
            if not seat.spend_packet() or to is None or len(message) > MAX_MESSAGE:
                return None
            return to.source, to.deliver_head + message[HEAD_BYTES:]
        kind, tag = message[:1], message[1:HEAD_BYTES]
        if seat is not None and kind in (PING, BIND) and SEND + tag == seat.send_head:
            return (source, BOUND + tag) if seat.spend_packet() else None
        reply = self._answer_stranger(source, message)
        return (source, reply) if reply and len(reply) <= len(message) else None

    def tick(self, now: float) -> None:
        """Renew the allowances, and free the seats that are idle or expired."""
        self._now = now
        self._checks.clear()
        for seat in list(self._seats.values()):
            seat.tick()
            if seat.idle_seconds >= IDLE_SECONDS or seat.grant.expires <= now:
                self._free(seat)

    def _answer_stranger(self, source: Source, message: bytes) -> bytes | None:
        kind, tag = message[:1], message[1:HEAD_BYTES]
        if kind not in (PING, SEND, BIND):
            host, port = plain_host(without_zone(source[0])), source[1]
            return reflection.answer(message, (host, port)) if isinstance(port, int) else None
        nonce = self._nonce(source, tag, age=0)
        if kind == BIND:
            echoed = message[HEAD_BYTES : HEAD_BYTES + NONCE_BYTES]
            if any(hmac.compare_digest(echoed, n) for n in (nonce, self._nonce(source, tag, 1))):
                return self._bind(source, tag, echoed, message[HEAD_BYTES + NONCE_BYTES :])
        return CHALLENGE + tag + nonce

    def _nonce(self, source: Source, tag: bytes, age: int) -> bytes:
        period = int(self._now // NONCE_SECONDS) - age
        subject = repr((source, tag, period)).encode()
        return hmac.digest(self._secret, subject, "sha256")[:NONCE_BYTES]

    def _bind(self, source: Source, tag: bytes, nonce: bytes, rest: bytes) -> bytes | None:
        # Checking signatures is the one costly thing that a stranger can ask for.
        # A gateway speaks for many addresses, and holds each to this limit itself.
        asker = household(source[0])
        spent = self._checks[asker] >= CHECKS_PER_HOST and source[0] not in self._gateways
        if spent or self._checks.total() >= CHECKS_IN_ALL:
            return None
        self._checks[asker] += 1
        proof, shown = rest[:SIGNATURE_BYTES], rest[SIGNATURE_BYTES:]
        try:
            self._seat(source, tag, self._checker.admit(shown, nonce, proof, self._now))
        except PassRefused as refusal:
            return REFUSED + tag + str(refusal).encode()
        return BOUND + tag

    def _seat(self, source: Source, tag: bytes, grant: Grant) -> None:
        place = grant.match_id, grant.slot
        if former := self._places.get(place):
            self._free(former)
        if former := self._seats.get(source):
            self._free(former)
        if len(self._seats) >= self._max_seats:
            raise PassRefused("the relay is full")
        seat = self._seats[source] = _Seat(source, grant, SEND + tag, DELIVER + tag)
        self._places[place] = seat
        if grant.slot == GATEWAY_SLOT:
            self._gateways[source[0]] += 1
        if opposite := self._places.get((grant.match_id, 1 - grant.slot)):
            seat.face(opposite)
            opposite.face(seat)

    def _free(self, seat: _Seat) -> None:
        del self._seats[seat.source], self._places[seat.grant.match_id, seat.grant.slot]
        if seat.grant.slot == GATEWAY_SLOT:
            self._gateways -= Counter([seat.source[0]])
        if seat.opposite:
            seat.opposite.face(None)
