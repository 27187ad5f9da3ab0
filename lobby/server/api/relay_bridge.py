"""One player's messages, on their way between its WebSocket and the relay.

Each has a UDP socket of its own, so the relay sees one more player on UDP. Between two whom the
relay has seated from this node, packets take a short cut, which halves their cost.
"""

import asyncio
from collections.abc import Callable
from typing import Any, Protocol

from lobby.messages import Refusal
from lobby.relay.forwarder import PACKETS_PER_SEAT
from lobby.relay.passes import Grant
from netcode.links.relay_wire import (
    BIND,
    BOUND,
    DELIVER,
    HEAD_BYTES,
    NONCE_BYTES,
    REFUSED,
    SEND,
    SIGNATURE_BYTES,
)

Place = tuple[bytes, int]
"""A match and a slot."""

SURE_SECONDS = 2
"""How long the relay's word for a seat is good. A player asks again twice a second."""
_PASS_IN_BIND = HEAD_BYTES + NONCE_BYTES + SIGNATURE_BYTES


class GatewayLine(Protocol):
    """A WebSocket's messages by plain calls, without the cost of ASGI's queue and task."""

    def listen(self, hear: Callable[[bytes], None]) -> None: ...

    def send_now(self, message: bytes) -> None:
        """Dropped if the player is far behind."""


class RelayBridge(asyncio.DatagramProtocol):
    """Call `tick` once a second. All of a node's bridges share `seated`."""

    def __init__(
        self, line: GatewayLine, seated: "dict[Place, RelayBridge]", spend_check: Callable[[], None]
    ) -> None:
        self.greeting: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
        self.unseated_seconds = 0
        self._line = line
        self._seated = seated
        self._spend_check = spend_check
        self._relay: asyncio.DatagramTransport | None = None
        self._early = self._tag = self._pass = b""
        self._place = self._opposite = b"", 0
        self._allowance = PACKETS_PER_SEAT
        line.listen(self._hear_player)

    def admit(self, grant: Grant) -> None:
        """With what the greeting's pass grants."""
        self._place, self._opposite = (grant.match_id, grant.slot), (grant.match_id, 1 - grant.slot)

    def tick(self) -> None:
        self._allowance = PACKETS_PER_SEAT
        self.unseated_seconds += 1
        if self.unseated_seconds >= SURE_SECONDS:
            self._unseat()

    def deliver(self, packet: bytes) -> None:
        self._line.send_now(DELIVER + self._tag + packet)

    def refuse(self, reason: object) -> None:
        self._line.send_now(REFUSED + self._tag + str(reason).encode())

    def connection_made(self, transport: Any) -> None:
        self._relay = transport
        if self._early:
            self._hear_player(self._early)

    def connection_lost(self, exc: Exception | None) -> None:
        self._unseat()

    def datagram_received(self, data: bytes, addr: Any) -> None:
        if data[:1] == BOUND:
            self.unseated_seconds, self._seated[self._place] = 0, self
        elif data[:1] != DELIVER:
            self._unseat()
        self._line.send_now(data)

    def _unseat(self) -> None:
        if self._seated.get(self._place) is self:
            del self._seated[self._place]

    def _hear_player(self, message: bytes) -> None:
        if self._relay is None:
            if self.greeting.done():
                self._early = message
            else:
                self._tag, self._pass = message[1:HEAD_BYTES], message[HEAD_BYTES:]
                self.greeting.set_result(message)
            return
        self._allowance -= 1
        if self._allowance < 0:
            return
        kind, seated = message[:1], self._seated
        if kind == SEND and seated.get(self._place) is self and self._opposite in seated:
            seated[self._opposite].deliver(message[HEAD_BYTES:])
        elif kind != BIND or self._may_bind(message):
            self._relay.sendto(message)

    def _may_bind(self, message: bytes) -> bool:
        # Or one who had overheard a pass could take its place here by proving another.
        if message[_PASS_IN_BIND:] != self._pass:
            return False
        try:
            self._spend_check()
        except Refusal:
            return False
        return True
