"""A lobby in memory, for which the test speaks."""

from collections import deque
from concurrent.futures import Future
from typing import NamedTuple

from lobby import messages
from lobby.client.access import LobbyAccess, LobbySocket, Unreachable
from lobby.invitation import Invitation

INVITATION = Invitation.parse("http://127.0.0.1:8470")
TOKEN = "a-secret-token"
DOWN = Unreachable(INVITATION, "Connection refused")


class ScriptedSocket(LobbySocket):
    def __init__(self):
        self.sent = []
        self.closed = False
        self._arrivals = deque()

    def say(self, *said):
        """Each is a message, raw bytes, or the Refusal with which the socket ends."""
        for each in said:
            is_message = isinstance(each, messages.SocketMessage)
            self._arrivals.append(messages.encode(each) if is_message else each)

    def sent_of(self, kind):
        return [message for message in self.sent if isinstance(message, kind)]

    def send(self, data):
        self.sent.append(messages.decode(data))

    def receive(self):
        if self._arrivals and isinstance(self._arrivals[0], Exception):
            raise self._arrivals[0]
        return self._arrivals.popleft() if self._arrivals else None

    def close(self):
        self.closed = True


class Call(NamedTuple):
    asked: object
    reply: Future

    def answer(self, answer):
        settle = (
            self.reply.set_exception if isinstance(answer, Exception) else self.reply.set_result
        )
        settle(answer)


class ScriptedAccess(LobbyAccess):
    """Keeps every socket and call. While `down`, each fails at once."""

    def __init__(self):
        super().__init__(INVITATION, TOKEN)
        self.down = False
        self.sockets, self.presences, self.seeds, self.reports = [], [], [], []

    @property
    def socket(self):
        return self.sockets[-1]

    def go_down(self):
        self.down = True
        self.socket.say(DOWN)

    def open_socket(self):
        self.sockets.append(ScriptedSocket())
        if self.down:
            self.socket.say(DOWN)
        return self.socket

    def presence(self):
        return self._call(self.presences, None)

    def solo_header(self, mode, version, bot):
        return self._call(self.seeds, (mode, version, bot))

    def report(self, replay):
        return self._call(self.reports, replay)

    def _call(self, calls, asked):
        calls.append(Call(asked, Future()))
        if self.down:
            calls[-1].answer(DOWN)
        return calls[-1].reply
