"""The relay as a WebSocket on the lobby's own port, for players who can reach nothing else."""

import asyncio
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial

import sqlalchemy as sa
from starlette.websockets import WebSocket, WebSocketDisconnect

from lobby.messages import Refusal
from lobby.relay.forwarder import CHECKS_PER_HOST
from lobby.relay.passes import PassRefused, ShownPass, read_pass
from lobby.server.api.limits import limited_address
from lobby.server.api.node import Node
from lobby.server.api.relay_bridge import Place, RelayBridge
from lobby.server.api.throttle import Throttle
from lobby.server.db.database import Unavailable
from lobby.server.db.tables import matches
from netcode.links.relay_wire import HEAD_BYTES, OPEN, RELAY_IS_DOWN
from netcode.wire.endpoints import Address

PATH = "/relay"
LINE = "lobby.gateway_line"
"""The key of a `GatewayLine` among the extensions of the ASGI scope."""
OPEN_SECONDS = 5
UNSEATED_SECONDS = 10
CONNECTIONS_A_MINUTE = 1000
SOCKETS_PER_ADDRESS = 128
SOCKETS_PER_PASS = 6
"""A player who gives up on a stalled socket leaves it behind for a while."""


class Gateway:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._held: Counter[Hashable] = Counter()
        self._seated: dict[Place, RelayBridge] = {}
        clock = node.settings.clock
        self._arrivals = Throttle(CONNECTIONS_A_MINUTE, 60, "connections from your address", clock)
        self._checks = Throttle(CHECKS_PER_HOST, 1, "passes", clock)

    async def serve(self, websocket: WebSocket) -> None:
        if LINE not in websocket.scope["extensions"]:  # An odd spelling of the path.
            await websocket.close()
            return
        who = limited_address(websocket.scope)
        line = websocket.scope["extensions"][LINE]
        bridge = RelayBridge(line, self._seated, partial(self._checks.spend, who))
        with (
            suppress(TimeoutError, WebSocketDisconnect, OSError),
            ExitStack() as held,
        ):
            try:
                self._arrivals.spend(who)
                if who:
                    held.enter_context(self._holding(who, SOCKETS_PER_ADDRESS))
            except (Refusal, PassRefused):
                await websocket.close()
                return
            await websocket.accept()
            greeting = await asyncio.wait_for(bridge.greeting, OPEN_SECONDS)
            try:
                await self._carry(websocket, bridge, self._read(greeting))
            except PassRefused as refusal:
                bridge.refuse(refusal)
                await websocket.close()

    def _read(self, greeting: bytes) -> ShownPass:
        if not greeting.startswith(OPEN):
            raise PassRefused("show a pass first")
        return read_pass(greeting[HEAD_BYTES:], self._node.public_key, self._node.settings.clock())

    async def _carry(self, websocket: WebSocket, bridge: RelayBridge, shown: ShownPass) -> None:
        with (
            self._holding((shown.grant.match_id, shown.grant.slot), SOCKETS_PER_PASS),
            self._holding(PATH, self._node.settings.max_relayed),
        ):
            name, address = await self._relay_of(shown)
            bridge.admit(shown.grant)
            loop = asyncio.get_running_loop()
            try:
                udp, _ = await loop.create_datagram_endpoint(lambda: bridge, remote_addr=address)
            except OSError:
                raise PassRefused(RELAY_IS_DOWN) from None
            with closing(udp):
                while bridge.unseated_seconds < UNSEATED_SECONDS:
                    if self._node.relays.problem_of(name):
                        bridge.refuse(RELAY_IS_DOWN)
                    with suppress(TimeoutError):
                        async with asyncio.timeout(1):
                            await websocket.receive()  # Only its end comes this way.
                        return
                    bridge.tick()

    async def _relay_of(self, shown: ShownPass) -> tuple[str, Address]:
        """Only ever a relay that this node, or another of this lobby, was started with."""
        relays = self._node.relays
        for name, relay in relays.watched.items():
            if shown.names(name):
                await relay.looked_up.wait()
                if relay.address is None:
                    raise PassRefused(RELAY_IS_DOWN)
                return name, relay.address
        named = sa.select(matches.c.relay).filter_by(id=shown.grant.match_id)
        try:
            other = await self._node.database.query(lambda connection: connection.scalar(named))
        except Unavailable:
            raise PassRefused("the lobby cannot read its database") from None
        if other and shown.names(other) and (place := relays.place_of(other)):
            return other, place
        raise PassRefused("the pass is for a relay that this node does not know")

    @contextmanager
    def _holding(self, key: Hashable, most: int) -> Iterator[None]:
        if self._held[key] >= most:
            raise PassRefused("the lobby carries as many players as it can")
        self._held[key] += 1
        try:
            yield
        finally:
            self._held[key] -= 1
            if not self._held[key]:
                del self._held[key]
