"""The lobby's end of a player's WebSocket."""

import asyncio
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from lobby import messages
from lobby.messages import CAPABILITIES, FromLobby, Refused
from lobby.messages.challenging import NoMatch
from lobby.server.api.limits import limited_address
from lobby.server.api.relay_watch import RelayWatch

MAX_UNSENT = 32


class PlayerSocket:
    """Sends in order without making anybody wait. An idle socket has no task."""

    __slots__ = ("_capabilities", "_relays", "_sending", "_unsent", "_websocket")

    def __init__(self, websocket: WebSocket, relays: RelayWatch) -> None:
        self._websocket = websocket
        self._relays = relays
        self._capabilities: tuple[str, ...] = ()
        self._unsent: list[FromLobby] = []
        self._sending: asyncio.Task[None] | None = None

    @property
    def address(self) -> str | None:
        return limited_address(self._websocket.scope)

    def welcome(self, username: str, announced: tuple[str, ...]) -> None:
        self._capabilities = tuple(known for known in CAPABILITIES if known in announced)
        self.send(messages.Welcome(username, CAPABILITIES))

    def send(self, message: FromLobby) -> None:
        """The one way out. A message that the player has not announced it can take is dropped."""
        if not messages.may_send(message, self._capabilities):
            if not isinstance(message, NoMatch):
                return
            message = Refused(message.message, message.status, message.wait)
        if isinstance(message, messages.Ticket):
            message = self._relays.completed(message)
        if len(self._unsent) < MAX_UNSENT:
            self._unsent.append(message)
        elif not isinstance(self._unsent[-1], Refused):  # On a new socket it is told everything.
            self._unsent.append(Refused("Your game fell behind with the lobby's messages.", 503))
        self._sending = self._sending or asyncio.create_task(self._drain())

    async def receive(self) -> bytes:
        received = await self._websocket.receive()
        if received["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        return received.get("bytes") or b""

    async def flush(self) -> None:
        if self._sending:
            await asyncio.wait([self._sending], timeout=1)

    async def _drain(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError, OSError):  # The player has gone.
            while self._unsent:
                message = self._unsent.pop(0)
                await self._websocket.send_bytes(messages.encode(message))
                if isinstance(message, Refused):
                    await self._websocket.close()
        self._sending = None
