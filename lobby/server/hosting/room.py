"""What `swars host` adds to a node: announcements on the LAN, and a port for browsers."""

import asyncio
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import uvicorn

from lobby.announcement import ANNOUNCE_SECONDS, ANNOUNCEMENT_PORT, Announcement
from lobby.server.hosting.connections import TimedConnection
from netcode.discovery.broadcast import broadcast


@contextmanager
def announcing(announcement: Announcement, bind: str) -> Iterator[None]:
    stop, datagram = threading.Event(), announcement.encode()

    def repeat() -> None:
        while not stop.is_set():
            broadcast(datagram, bind, ANNOUNCEMENT_PORT)
            stop.wait(ANNOUNCE_SECONDS)

    thread = threading.Thread(target=repeat, name="announcer", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


class TwoPortServer(uvicorn.Server):
    """Serves a second socket under a second configuration, on the same loop and for as long."""

    def __init__(self, config: uvicorn.Config, second: uvicorn.Config, listener: socket.socket):
        super().__init__(config)
        self._second, self._listener = second, listener

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self._second.load()
            connection = partial(TimedConnection, self._second, self.server_state, {})
            self.servers.append(
                await asyncio.get_running_loop().create_server(
                    connection, sock=self._listener, backlog=self._second.backlog
                )
            )
