"""A player's line to the lobby, kept up by a thread of its own. Nothing here blocks its caller."""

import random
import threading
from contextlib import suppress
from queue import SimpleQueue

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection

from lobby import messages
from lobby.client import Client, Presence, Unreachable
from lobby.messages import Message, Queue, Refusal, Refused, Testimony, Ticket, Welcome

POLL_SECONDS = 0.02
RETRY_SECONDS = (0.3, 1.0)
"""Drawn from this range, so that a restarted lobby is not met by everybody at once."""
PRESENCE_SECONDS = 5


class Attendance:
    """Reconnects by itself and asks again under the same key, which finds the same match."""

    def __init__(self, client: Client, asked: Queue) -> None:
        self.trouble: Refusal | None = None
        """Why there is no connection just now."""
        self.failure: Refusal | None = None
        """Why there will be none."""
        self.presence: Presence | None = None
        self._client = client
        self._asked = asked
        self._reached = self._seated = False
        self._inbox: SimpleQueue[Message] = SimpleQueue()
        self._outbox: SimpleQueue[Testimony] = SimpleQueue()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._attend, name="lobby", daemon=True)
        self._thread.start()
        threading.Thread(target=self._count_heads, name="lobby-presence", daemon=True).start()

    def ask(self, asked: Queue) -> None:
        """Give up the present place or ticket, and queue afresh."""
        self._asked = asked

    def testify(self, testimony: Testimony) -> None:
        """Lost if the line is down. A Ticket marks each time that it is up again."""
        if self._seated:
            self._outbox.put(testimony)

    def news(self) -> list[Message]:
        return [self._inbox.get() for _ in range(self._inbox.qsize())]

    def close(self) -> None:
        self._closing.set()
        self._thread.join(1)

    def _attend(self) -> None:
        while not self._closing.is_set():
            try:
                with self._client.socket() as socket:
                    self._converse(socket)
            except Refusal as refusal:
                self._seated, self.trouble = False, refusal
                if not refusal.passing or (isinstance(refusal, Unreachable) and not self._reached):
                    self.failure = refusal
                    return
                patience = 1 if isinstance(refusal, Unreachable) or self._reached else 5
                self._closing.wait(patience * random.uniform(*RETRY_SECONDS))

    def _converse(self, socket: ClientConnection) -> None:
        sent = None
        while not self._closing.is_set():
            # A refusal may be waiting to be read on a socket that the lobby has closed.
            with suppress(ConnectionClosed):
                if sent is not self._asked:
                    sent, self._seated = self._asked, False
                    socket.send(messages.encode(sent))
                while not self._outbox.empty():
                    testimony = self._outbox.get()
                    if self._seated:
                        socket.send(messages.encode(testimony))
            try:
                message = messages.decode(socket.recv(POLL_SECONDS, decode=False))
            except TimeoutError:
                continue
            match message:
                case Refused():
                    raise message.refusal()
                case Welcome():
                    self._reached, self.trouble = True, None
                case Ticket() if sent and message.key != sent.key:
                    continue
                case Ticket():
                    self._seated = True
            self._inbox.put(message)

    def _count_heads(self) -> None:
        while not self._closing.wait(PRESENCE_SECONDS if self.presence else 1.5):
            if self._reached and not self._seated:
                with suppress(Refusal):
                    self.presence = self._client.presence()
