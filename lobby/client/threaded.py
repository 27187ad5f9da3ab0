"""Reaches a lobby without blocking, by running `Client`'s calls on threads."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager, suppress
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread
from typing import TypeVar

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection

from lobby.client import tournaments
from lobby.client.access import LobbyAccess, LobbySocket, Presence
from lobby.client.gateway import DialledGateway
from lobby.client.http import Client
from lobby.client.live import viewer_socket
from lobby.messages import Verdict
from lobby.messages.tournaments import TournamentTable
from netcode.header import Header
from netcode.links.relay_gateway import GatewaySocket

Answer = TypeVar("Answer")
Connect = Callable[[], AbstractContextManager[ClientConnection]]


class ThreadedAccess(LobbyAccess):
    def __init__(self, client: Client) -> None:
        super().__init__(client.lobby, client.token)
        self._client = client

    def open_socket(self) -> LobbySocket:
        return _ThreadedSocket(self._client.bare_socket)

    def open_viewer_socket(self, query: dict[str, str]) -> LobbySocket:
        return _ThreadedSocket(partial(viewer_socket, self._client, query))

    def open_gateway(self) -> GatewaySocket:
        return DialledGateway(self.lobby, _in_background(self._client.dialler.dial))

    def presence(self) -> Future[Presence]:
        return _in_background(self._client.presence)

    def solo_header(self, mode: str, version: int, bot: bool) -> Future[Header]:
        return _in_background(partial(self._client.solo_header, mode, version, bot))

    def tournament(self, code: str) -> Future[TournamentTable]:
        return _in_background(partial(tournaments.table, self._client, code))

    def report(self, replay: bytes) -> Future[Verdict | None]:
        return _in_background(partial(self._client.report, replay))


class _ThreadedSocket(LobbySocket):
    def __init__(self, connect: Connect) -> None:
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        self._outbox: SimpleQueue[bytes] = SimpleQueue()
        self._closing = Event()
        self._reading = _in_background(partial(self._read, connect))

    def send(self, data: bytes) -> None:
        self._outbox.put(data)

    def receive(self) -> bytes | None:
        ended = self._reading.done()  # Asked first, so that no last message is missed.
        if not self._inbox.empty():
            return self._inbox.get()
        return self._reading.result() if ended else None

    def close(self) -> None:
        self._closing.set()
        self._outbox.put(b"")  # Wakes the writer.

    def _read(self, connect: Connect) -> None:
        try:
            with connect() as socket:
                _in_background(partial(self._write, socket))
                while True:
                    self._inbox.put(socket.recv(decode=False))
        finally:
            self.close()

    def _write(self, socket: ClientConnection) -> None:
        # The reader tells of a closed socket, after any refusal that the lobby has left on it.
        with suppress(ConnectionClosed):
            while (data := self._outbox.get()) and not self._closing.is_set():
                socket.send(data)
            socket.close()


def _in_background(call: Callable[[], Answer]) -> Future[Answer]:
    """Not on an executor, whose threads would keep the program from exiting."""
    answer: Future[Answer] = Future()

    def run() -> None:
        try:
            answer.set_result(call())
        except Exception as error:
            answer.set_exception(error)

    Thread(target=run, name="lobby", daemon=True).start()
    return answer
