"""The relay's decisions, with no I/O: a message comes in, and at most one goes out."""

import hmac
import secrets
from collections import Counter
from dataclasses import dataclass

from lobby.relay.passes import Gate, Grant, Refused
from netcode.links import reflection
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

Source = tuple[str, int | bytes]
"""A host, with a UDP port or the id of a ZeroMQ connection."""

Outgoing = tuple[Source, bytes]


@dataclass(slots=True)
class _Seat:
    source: Source
    grant: Grant
    send_head: bytes
    deliver_head: bytes
    opposite: "_Seat | None" = None
    allowance: int = PACKETS_PER_SEAT
    idle_seconds: int = 0


class Switchboard:
    """Call `tick` once a second. It keeps nothing about a stranger until a nonce comes back."""

    def __init__(self, gate: Gate, now: float, max_seats: int = MAX_SEATS) -> None:
        self._gate = gate
        self._now = now
        self._max_seats = max_seats
        self._secret = secrets.token_bytes(32)
        self._seats: dict[Source, _Seat] = {}
        self._places: dict[tuple[bytes, int], _Seat] = {}
        self._checks: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._seats)

    def __contains__(self, source: object) -> bool:
        return source in self._seats

    def handle(self, source: Source, message: bytes) -> Outgoing | None:
        seat = self._seats.get(source)
        if seat is not None and message[:HEAD_BYTES] == seat.send_head:
            seat.allowance -= 1
            to = seat.opposite
            if to is None or seat.allowance < 0 or len(message) > MAX_MESSAGE:
                return None
            return to.source, to.deliver_head + message[HEAD_BYTES:]
        kind, tag = message[:1], message[1:HEAD_BYTES]
        if seat is not None and kind in (PING, BIND) and SEND + tag == seat.send_head:
            seat.allowance -= 1
            return (source, BOUND + tag) if seat.allowance >= 0 else None
        reply = self._answer_stranger(source, message)
        return (source, reply) if reply and len(reply) <= len(message) else None

    def tick(self, now: float) -> None:
        """Renew the allowances, and free the seats that are idle or expired."""
        self._now = now
        self._checks.clear()
        for seat in list(self._seats.values()):
            seat.idle_seconds = seat.idle_seconds + 1 if seat.allowance == PACKETS_PER_SEAT else 0
            seat.allowance = PACKETS_PER_SEAT
            if seat.idle_seconds >= IDLE_SECONDS or seat.grant.expires <= now:
                self._free(seat)

    def _answer_stranger(self, source: Source, message: bytes) -> bytes | None:
        kind, tag = message[:1], message[1:HEAD_BYTES]
        if kind not in (PING, SEND, BIND):
            host, port = source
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
        if self._checks[source[0]] >= CHECKS_PER_HOST or self._checks.total() >= CHECKS_IN_ALL:
            return None
        self._checks[source[0]] += 1
        proof, shown = rest[:SIGNATURE_BYTES], rest[SIGNATURE_BYTES:]
        try:
            self._seat(source, tag, self._gate.admit(shown, nonce, proof, self._now))
        except Refused as refusal:
            return REFUSED + tag + str(refusal).encode()
        return BOUND + tag

    def _seat(self, source: Source, tag: bytes, grant: Grant) -> None:
        place = grant.match_id, grant.slot
        if former := self._places.get(place):
            self._free(former)
        if former := self._seats.get(source):
            self._free(former)
        if len(self._seats) >= self._max_seats:
            raise Refused("the relay is full")
        seat = self._seats[source] = _Seat(source, grant, SEND + tag, DELIVER + tag)
        self._places[place] = seat
        seat.opposite = self._places.get((grant.match_id, 1 - grant.slot))
        if seat.opposite:
            seat.opposite.opposite = seat

    def _free(self, seat: _Seat) -> None:
        del self._seats[seat.source], self._places[seat.grant.match_id, seat.grant.slot]
        if seat.opposite:
            seat.opposite.opposite = None
