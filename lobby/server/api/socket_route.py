"""A player's WebSocket: requests for a match, the ticket, testimony and the verdict."""

import asyncio
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from lobby import messages
from lobby.messages import API_VERSION, Capability, MatchRequest, Queue, Refusal, Refused
from lobby.messages.challenging import Challenge, Decline, Greet
from lobby.messages.live import LiveRecords, Watching
from lobby.messages.tournaments import ReadyToPlay
from lobby.server.api.limits import limited_address
from lobby.server.api.node import Node
from lobby.server.api.player_socket import PlayerSocket
from lobby.server.api.throttle import Throttle
from lobby.server.db.database import Lock, Unavailable
from lobby.server.db.faults import fault_of, refusal_for
from lobby.server.matchmaking import challenges, inbox, requests
from lobby.server.matchmaking.players import ConnectedPlayer
from lobby.server.referee.intake import TestimonyIntake
from lobby.server.workers import busy
from netcode.game import RulesError
from netcode.wire.packing import Malformed

HELLO_SECONDS = 10
MAX_HELLO_BYTES = 1024
CONNECTIONS_A_MINUTE = 1000
MESSAGES_IN_TEN_SECONDS = 200
WHOLE_HISTORIES_A_MINUTE = 30
PROPOSALS_A_MINUTE = 30
GREETINGS_A_MINUTE = 8
LARGE_MESSAGE = 64 * 1024


class SocketRoute:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._open = 0
        clock = node.settings.clock
        self._arrivals = Throttle(CONNECTIONS_A_MINUTE, 60, "connections from your address", clock)
        self._messages = Throttle(MESSAGES_IN_TEN_SECONDS, 10, "messages", clock)
        self._large = Throttle(WHOLE_HISTORIES_A_MINUTE, 60, "large messages", clock)
        self._proposals = Throttle(PROPOSALS_A_MINUTE, 60, "challenges and room codes", clock)
        self._greetings = Throttle(GREETINGS_A_MINUTE, 60, "greetings", clock)

    async def serve(self, websocket: WebSocket) -> None:
        socket = PlayerSocket(websocket, self._node.relays)
        self._open += 1
        try:
            await websocket.accept()
            self._arrivals.spend(limited_address(websocket.scope))
            if self._open > self._node.settings.max_sockets:
                raise Refusal("The lobby is full. Try again in a moment.", 503)
            player = await self._read_hello(socket)
            try:
                await self._read_messages(socket, player)
            finally:
                self._node.matchmaker.disconnect(player)
        except Refusal as refusal:
            socket.send(Refused(str(refusal), refusal.status))
        except (Malformed, RulesError) as error:
            socket.send(Refused(f"The lobby cannot use a message of yours: {error}", 400))
        except Unavailable as error:
            socket.send(Refused(str(refusal_for(fault_of(error))), 503))
        except TimeoutError:
            socket.send(Refused(str(busy()), 503))
        except WebSocketDisconnect:
            pass
        finally:
            self._open -= 1
        await socket.flush()

    async def _read_hello(self, socket: PlayerSocket) -> ConnectedPlayer:
        async with asyncio.timeout(HELLO_SECONDS):
            data = await socket.receive()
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
            self._node.matchmaker.check_working()
            account = await self._node.authenticate(hello.token)
            takes_challenges = Capability.CHALLENGES in hello.capabilities
            player = self._node.players.connect(account, takes_challenges, socket.send)
        socket.welcome(account.name, hello.capabilities)
        if takes_challenges:
            self._node.matchmaker.wake([account.id])  # A challenge may be waiting.
        return player

    async def _read_messages(self, socket: PlayerSocket, player: ConnectedPlayer) -> None:
        node, intake = self._node, None
        connected = node.settings.clock()
        while True:
            data = await socket.receive()
            self._messages.spend(player.account.id)
            try:
                if len(data) > LARGE_MESSAGE:
                    self._large.spend(player.account.id)
                    message = await asyncio.to_thread(messages.decode, data)
                else:
                    message = messages.decode(data)
            except messages.UnknownMessage:
                continue
            ticket = player.ticket
            match message:
                case _ if isinstance(message, MatchRequest):
                    await self._ask(player, message, socket.address)
                case Decline():
                    await asyncio.to_thread(self._decline, player, message)
                case Greet():
                    with suppress(Refusal):
                        self._greetings.spend(player.account.id)
                        now = node.settings.clock()
                        await node.database.change(inbox.greet, player.account.id, message, now)
                case LiveRecords():
                    node.streams.take(player, message, len(data))
                case Watching():
                    player.watch(message.on)
                case messages.Cancel():
                    node.matchmaker.cancel(player)
                case messages.Testimony() if ticket and ticket.header.signing_keys:
                    if intake is None or intake.ticket is not ticket:
                        intake = TestimonyIntake(node.database, node.settings, ticket, connected)
                    socket.send(await asyncio.to_thread(intake.take, message))
                    if intake.evidence_complete:
                        node.scheduler.schedule(ticket.header.match_id)
                case messages.Testimony() if player.takes_challenges:
                    pass  # It crossed with the end of its match, and the socket is still of use.
                case _:
                    raise Malformed("it is out of turn")

    async def _ask(self, player: ConnectedPlayer, asked: MatchRequest, address: str | None) -> None:
        node, proposal = self._node, None
        try:
            requests.check(asked, player.account, node.settings)
            if isinstance(asked, Challenge) or (isinstance(asked, Queue) and asked.room):
                self._proposals.spend(player.account.id)
                proposal = await asyncio.to_thread(requests.propose, asked, node.settings)
            if isinstance(asked, ReadyToPlay):
                proposal = await node.tournaments.admit(address, player.account.id, asked)
        except Refusal as refusal:
            node.matchmaker.refuse(player, asked.key, refusal)
        else:
            node.matchmaker.ask(player, asked, proposal)

    def _decline(self, player: ConnectedPlayer, said: Decline) -> None:
        with self._node.database.write(Lock.QUEUE) as connection:
            challenges.decline(connection, player.account.id, said.offer)
