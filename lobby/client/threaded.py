"""Reaches a lobby without blocking, by running `Client`'s calls on threads."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread
from urllib.parse import urlencode

from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import ClientConnection

from lobby.client.access import TOO_OLD, LobbySocket, Unreachable
from lobby.client.background import BackgroundAccess
from lobby.client.calls import Answer
from lobby.client.gateway import DialledGateway
from lobby.client.http import Client
from lobby.messages import Refusal
from lobby.messages.live import WATCH_PATH
from netcode.links.relay_gateway import GatewaySocket

Connect = Callable[[], AbstractContextManager[ClientConnection]]


class ThreadedAccess(BackgroundAccess):
    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self._client = client

    def open_socket(self) -> LobbySocket:
        return _ThreadedSocket(self._client.bare_socket)

    def open_viewer_socket(self, query: dict[str, str]) -> LobbySocket:
        return _ThreadedSocket(partial(viewer_socket, self._client, query))

    def open_gateway(self) -> GatewaySocket:
        return DialledGateway(self.lobby, on_thread(self._client.dialler.dial))

    def _run(self, call: Callable[[], Answer]) -> Future[Answer]:
        return on_thread(call)


@contextmanager
def viewer_socket(client: Client, query: dict[str, str]) -> Iterator[ClientConnection]:
    """It blocks. The socket's faults become Unreachable."""
    try:
        with client.bare_socket(f"{WATCH_PATH}?{urlencode(query)}") as socket:
            yield socket
    except Unreachable as error:
        # Release 1.0 answers so for a socket that it does not have.
        if (
            isinstance(cause := error.__cause__, InvalidStatus)
            and cause.response.status_code == 403
        ):
            raise Refusal(TOO_OLD, 404) from error
        raise


class _ThreadedSocket(LobbySocket):
    def __init__(self, connect: Connect) -> None:
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        self._outbox: SimpleQueue[bytes] = SimpleQueue()
        self._closing = Event()
        self._reading = on_thread(partial(self._read, connect))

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
                on_thread(partial(self._write, socket))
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


def on_thread(call: Callable[[], Answer]) -> Future[Answer]:
    """Not on an executor, whose threads would keep the program from exiting."""
    answer: Future[Answer] = Future()

    def run() -> None:
        try:
            answer.set_result(call())
        except Exception as error:
            answer.set_exception(error)

    Thread(target=run, name="lobby", daemon=True).start()
    return answer
