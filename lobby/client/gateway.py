"""The WebSocket to a lobby's gateway. A thread dials; after that, its owner's thread does all.

A match's packets would otherwise wait for the interpreter at each hand-over between threads.
"""

import socket
import ssl
import time
from concurrent.futures import Future
from contextlib import suppress

from websockets.client import ClientProtocol
from websockets.exceptions import InvalidStatus
from websockets.frames import DATA_OPCODES, Frame
from websockets.protocol import State
from websockets.uri import parse_uri

from lobby.client.dialling import CONNECT_TIMEOUT, cause_of
from lobby.invitation import Invitation
from lobby.messages import Refusal
from netcode.links.relay_gateway import GatewaySocket
from netcode.links.relay_wire import MAX_MESSAGE

MAX_EARLY = 2
MAX_UNSENT_BYTES = 16 * 1024
MAX_READS = 64
_WOULD_BLOCK = BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError


class DialledGateway(GatewaySocket):
    def __init__(self, lobby: Invitation, dialling: Future[socket.socket]) -> None:
        self._dialling = dialling
        self._connection: socket.socket | None = None
        self._answer_by = float("inf")
        address = f"ws://{lobby.authority}{lobby.path}/relay"
        self._protocol = ClientProtocol(parse_uri(address), max_size=MAX_MESSAGE)
        self._protocol.send_request(self._protocol.connect())
        self._early: list[bytes] = []
        self._unsent = self._unfinished = b""
        self._failure: str | None = None

    @property
    def opening(self) -> bool:
        return self._protocol.state is State.CONNECTING

    @property
    def waitable(self) -> socket.socket | None:
        return self._connection

    def send(self, message: bytes) -> None:
        if self.opening:
            self._early = [*self._early, message][:MAX_EARLY]
        elif self._protocol.state is State.OPEN and len(self._unsent) < MAX_UNSENT_BYTES:
            self._protocol.send_binary(message)
            self._write()

    def receive(self) -> list[bytes]:
        if self._failure:
            raise ConnectionError(self._failure)
        try:
            self._read()
        except (OSError, ValueError, Refusal) as error:
            self._failure = cause_of(error) or "no answer"
        if isinstance(refused := self._protocol.handshake_exc, InvalidStatus):
            self._failure = f"HTTP status {refused.response.status_code}"
        elif refused or self._protocol.parser_exc or self._protocol.close_rcvd:
            self._failure = self._failure or "the connection was closed"
        elif self.opening and time.monotonic() > self._answer_by:
            self._failure = "timed out"
        while self._early and not self.opening:
            self.send(self._early.pop(0))
        self._write()
        return self._messages()

    def close(self) -> None:
        self._dialling.add_done_callback(_hang_up)

    def _read(self) -> None:
        if self._connection is None:
            if not self._dialling.done():
                return
            self._connection = self._dialling.result()
            self._connection.setblocking(False)
            self._answer_by = time.monotonic() + CONNECT_TIMEOUT
        with suppress(*_WOULD_BLOCK):
            for _ in range(MAX_READS):
                if not (data := self._connection.recv(16 * 1024)):
                    raise ConnectionError("the connection was closed")
                self._protocol.receive_data(data)

    def _write(self) -> None:
        self._unsent += b"".join(self._protocol.data_to_send())
        if self._connection and self._unsent:
            try:
                self._unsent = self._unsent[self._connection.send(self._unsent) :]
            except _WOULD_BLOCK:
                pass
            except OSError:  # The next read tells of it, after the lobby's last words.
                self._unsent = b""

    def _messages(self) -> list[bytes]:
        messages = []
        for event in self._protocol.events_received():
            if isinstance(event, Frame) and event.opcode in DATA_OPCODES:
                self._unfinished += event.data
                if event.fin:
                    messages.append(self._unfinished)
                    self._unfinished = b""
        return messages


def _hang_up(dialled: Future[socket.socket]) -> None:
    if dialled.exception() is None:
        dialled.result().close()
