"""One player's way to the lobby, which fails as TCP does: it holds data back, and then gives up."""

import asyncio
from collections import deque
from concurrent.futures import Future
from dataclasses import fields

from lobby.client.access import LobbyAccess, LobbySocket, Presence
from lobby.messages import Refusal, Verdict
from tests.support.scripted_lobby import DOWN, INVITATION

CLIENT_PATIENCE = 9
LOBBY_PATIENCE = 30
"""Seconds until each end notices, by its pings, that a socket is dead."""


class ServerEnd:
    """What the lobby's route takes for a WebSocket."""

    def __init__(self):
        self.scope = {"type": "websocket", "client": ("127.0.0.1", 1), "headers": []}
        self.inbox, self.outbox = asyncio.Queue(), deque()

    async def accept(self):
        pass

    async def receive(self):
        return await self.inbox.get()

    async def send_bytes(self, data):
        self.outbox.append(data)

    async def close(self):
        self.outbox.append(DOWN)


class PathSocket(LobbySocket):
    def __init__(self, now):
        self.lobby = None
        self.closed = self.ended = False
        self._worked_at = now
        self._far = ServerEnd()
        self._unsent, self._arrived = deque(), deque()

    def send(self, data):
        self._unsent.append(data)

    def receive(self):
        if self._arrived and self._arrived[0] is DOWN:
            raise DOWN.with_traceback(None)
        return self._arrived.popleft() if self._arrived else None

    def close(self):
        self.closed = True

    def carry(self, lobby, upward, downward, now):
        if self.lobby is None and lobby and upward and downward and not self.closed:
            self.lobby = lobby
            lobby.serve(self._far)
        silence = now - self._worked_at
        reset = upward and downward and (lobby is None or lobby is not self.lobby)
        if reset or silence > LOBBY_PATIENCE or (self.closed and upward):
            if lobby and lobby is self.lobby:
                self._far.inbox.put_nowait({"type": "websocket.disconnect"})
            self.ended = True
        if self.ended or silence > CLIENT_PATIENCE:
            self._arrived.append(DOWN)
            self.closed = True
        elif lobby and lobby is self.lobby:
            while upward and self._unsent:
                self._far.inbox.put_nowait({"type": "message", "bytes": self._unsent.popleft()})
            while downward and self._far.outbox:
                self._arrived.append(self._far.outbox.popleft())
            if upward and downward:
                self._worked_at = now


class Upload:
    def __init__(self, token, replay, now):
        self.reply = Future()
        self._request, self._began_at = (token, replay), now
        self._lobby = self._task = None

    def carry(self, lobby, upward, downward, now):
        if self._task is None and lobby and upward and downward:
            self._lobby, self._task = lobby, lobby.report(*self._request)
        elif downward and self._task and self._task.done() and not self._task.cancelled():
            try:
                self.reply.set_result(_verdict(self._task.result()))
            except Refusal as refusal:
                self.reply.set_exception(refusal)
        elif now - self._began_at > CLIENT_PATIENCE or (
            upward and downward and (lobby is None or lobby is not self._lobby)
        ):
            self.reply.set_exception(DOWN)


def _verdict(answer):
    if answer["settled"]:
        return Verdict(**{each.name: answer[each.name] for each in fields(Verdict)})
    return None


class PathAccess(LobbyAccess):
    def __init__(self, token):
        super().__init__(INVITATION, token)
        self.uploads = []
        self._sockets = []
        self._now = 0.0

    def is_connected_to(self, lobby):
        return any(socket.lobby is lobby and not socket.closed for socket in self._sockets)

    def open_socket(self):
        self._sockets.append(PathSocket(self._now))
        return self._sockets[-1]

    def report(self, replay):
        self.uploads.append(Upload(self.token, replay, self._now))
        return self.uploads[-1].reply

    def presence(self):
        answer = Future()
        answer.set_result(Presence(2, {}, ()))
        return answer

    def solo_header(self, mode, version, bot):
        raise AssertionError("only duels are simulated")

    def drop_everything(self):
        """As the system does for a program that has ended."""
        self.uploads.clear()
        for socket in self._sockets:
            socket.close()

    def carry(self, lobby, upward, downward, now):
        self._now = now
        for each in (*self._sockets, *self.uploads):
            each.carry(lobby, upward, downward, now)
        self._sockets = [socket for socket in self._sockets if not socket.ended]
        self.uploads = [upload for upload in self.uploads if not upload.reply.done()]
