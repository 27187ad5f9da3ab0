"""Publishes a match's replay to spectators as it is written."""

import time
from threading import Event, Thread

import zmq

from netcode.links.zeromq import Sockets, frames
from netcode.spectate.feed import ReplayFeed

ROUND_SECONDS = 0.1


class ReplayPublisher:
    """A ReplayFeed on a socket.

    This has its own thread and ZeroMQ context, and does bounded work a round, so nothing that
    a spectator does can slow the match. Port 0 takes a free one. May raise OSError.
    """

    def __init__(self, key: bytes, bind: str, port: int) -> None:
        self._sockets = Sockets(key, bind, max_frame=256)
        try:
            self._publisher, self.port = self._sockets.listen(zmq.XPUB, port)
        except OSError:
            self._sockets.close()
            raise
        self._feed = ReplayFeed(key)
        self._closing = Event()
        self._thread = Thread(target=self._work, name="spectators", daemon=True)
        self._thread.start()

    def begin_match(self) -> None:
        self._feed.begin_match()

    def write(self, data: bytes) -> None:
        self._feed.write(data)

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _work(self) -> None:
        while not self._closing.wait(ROUND_SECONDS):
            self._round()
        if self._feed.spectators:
            self._round()
            time.sleep(ROUND_SECONDS)  # For the end of the match to leave the socket.
        self._sockets.close()

    def _round(self) -> None:
        self._sockets.admit()
        for request in frames(self._publisher):
            if request[:1] == b"\x01":
                self._feed.subscribe(request[1:])
            else:
                self._feed.unsubscribe(request[1:])
        for message in self._feed.next_round():
            self._publisher.send(message)
