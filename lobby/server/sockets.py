"""A player's WebSocket: the queue, the ticket, the stall challenge and the verdict."""

import asyncio
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from lobby import messages
from lobby.messages import API_VERSION, FromLobby, Refusal, Refused
from lobby.server.database import Unavailable
from lobby.server.gate import origin
from lobby.server.hall import Guest
from lobby.server.node import Node
from lobby.server.throttle import Throttle
from lobby.server.witness import Witness
from lobby.server.workers import busy
from netcode.game import RulesError
from netcode.packing import Malformed

HELLO_SECONDS = 10
MAX_HELLO_BYTES = 1024
MAX_UNSENT = 32
CONNECTIONS_A_MINUTE = 1000
MESSAGES_IN_TEN_SECONDS = 200
WHOLE_HISTORIES_A_MINUTE = 30
LARGE_MESSAGE = 64 * 1024


class Line:
    """Sends in order without making anybody wait. An idle line has no task."""

    __slots__ = ("_sending", "_socket", "_unsent")

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._unsent: list[FromLobby] = []
        self._sending: asyncio.Task[None] | None = None

    def send(self, message: FromLobby) -> None:
        if len(self._unsent) < MAX_UNSENT:
            self._unsent.append(message)
        self._sending = self._sending or asyncio.create_task(self._drain())

    async def receive(self) -> bytes:
        received = await self._socket.receive()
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
                await self._socket.send_bytes(messages.encode(message))
                if isinstance(message, Refused):
                    await self._socket.close()
        self._sending = None


class Reception:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._open = 0
        clock = node.settings.clock
        self._arrivals = Throttle(CONNECTIONS_A_MINUTE, 60, "connections from your address", clock)
        self._messages = Throttle(MESSAGES_IN_TEN_SECONDS, 10, "messages", clock)
        self._large = Throttle(WHOLE_HISTORIES_A_MINUTE, 60, "large messages", clock)

    async def serve(self, socket: WebSocket) -> None:
        line = Line(socket)
        self._open += 1
        try:
            await socket.accept()
            self._arrivals.spend(origin(socket.scope))
            if self._open > self._node.settings.max_sockets:
                raise Refusal("The lobby is full. Try again in a moment.", 503)
            guest = await self._greet(line)
            try:
                await self._converse(line, guest)
            finally:
                self._node.hall.exit(guest)
        except Refusal as refusal:
            line.send(Refused(str(refusal), refusal.status))
        except (Malformed, RulesError) as error:
            line.send(Refused(f"The lobby cannot use a message of yours: {error}", 400))
        except (TimeoutError, *Unavailable):
            line.send(Refused(str(busy()), 503))
        except WebSocketDisconnect:
            pass
        finally:
            self._open -= 1
        await line.flush()

    async def _greet(self, line: Line) -> Guest:
        async with asyncio.timeout(HELLO_SECONDS):
            data = await line.receive()
            hello = messages.decode(data) if len(data) <= MAX_HELLO_BYTES else None
            if not isinstance(hello, messages.Hello):
                raise Malformed("the first must be a hello")
            if hello.version != API_VERSION:
                who = "You" if hello.version < API_VERSION else "Its host"
                raise Refusal(
                    f"The lobby speaks version {API_VERSION} and your game version "
                    f"{hello.version}. {who} must upgrade.",
                    409,
                )
            guest = self._node.hall.enter(await self._node.authenticate(hello.token), line.send)
        line.send(messages.Welcome(guest.account.name))
        return guest

    async def _converse(self, line: Line, guest: Guest) -> None:
        node, witness = self._node, None
        while True:
            data = await line.receive()
            self._messages.spend(guest.account.id)
            if len(data) > LARGE_MESSAGE:
                self._large.spend(guest.account.id)
                message = await asyncio.to_thread(messages.decode, data)
            else:
                message = messages.decode(data)
            match message:
                case messages.Queue():
                    node.hall.queue(guest, message)
                case messages.Cancel():
                    node.hall.cancel(guest)
                case messages.Testimony() if (ticket := guest.ticket) and not ticket.note:
                    if witness is None or witness.ticket is not ticket:
                        witness = Witness(node.database, node.settings, ticket)
                    line.send(await asyncio.to_thread(witness.hear, message))
                    if witness.ripe:
                        node.referee.take_up(ticket.header.match_id)
                case _:
                    raise Malformed("it is out of turn")
