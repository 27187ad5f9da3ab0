"""Players on WebSockets at a port of loopback, all in one thread, bounded in count and time."""

import selectors
import socket
import time
from collections import Counter
from contextlib import suppress

from websockets.client import ClientProtocol
from websockets.exceptions import InvalidState
from websockets.frames import Frame, Opcode
from websockets.http11 import Response
from websockets.uri import parse_uri

from lobby.messages import API_VERSION, CAPABILITIES, Hello, encode
from netcode.wire.packing import unpack

MAX_PLAYERS = 25_000
ARRIVING_AT_ONCE = 200
PATIENCE = 60


class _Player:
    def __init__(self, number, port, token, tls):
        source = f"127.1.0.{1 + number % 250}", 0
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE, source)
        if tls:
            self.socket = tls.wrap_socket(self.socket)
        self.protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{port}/socket"))
        self.token = token
        self.protocol.send_request(self.protocol.connect())
        self.flush()

    def flush(self):
        with suppress(ConnectionError):
            for data in self.protocol.data_to_send():
                self.socket.sendall(data)


class Crowd:
    def __init__(self, port, tls=None):
        self.players = []
        self.heard = Counter()
        """By kind of message. A socket that closes counts as "closed"."""
        self.refusals = Counter()
        self._port, self._tls = port, tls
        self._selector = selectors.DefaultSelector()

    def arrive(self, tokens):
        """Returns once each has been welcomed or turned away."""
        assert len(self.players) + len(tokens) <= MAX_PLAYERS
        expected = self._answered()
        for token in tokens:
            player = _Player(len(self.players), self._port, token, self._tls)
            self.players.append(player)
            self._selector.register(player.socket, selectors.EVENT_READ, player)
            expected += 1
            if expected - self._answered() >= ARRIVING_AT_ONCE:
                self.listen_until(lambda n=expected: n - self._answered() < ARRIVING_AT_ONCE // 2)
        self.listen_until(lambda: self._answered() >= expected)

    def say(self, messages):
        """One each, from the first player on."""
        for player, message in zip(self.players, messages, strict=False):
            player.protocol.send_binary(message)
            player.flush()

    def idle(self, seconds, ping_every):
        """Do nothing but ping, as a waiting game does."""
        began, sent = time.monotonic(), 0
        while (elapsed := time.monotonic() - began) < min(seconds, PATIENCE):
            while sent < elapsed / ping_every * len(self.players):
                player = self.players[sent % len(self.players)]
                player.protocol.send_ping(b"ping")
                player.flush()
                sent += 1
            self._listen(0.01)

    def listen_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"gave up, having heard {dict(self.heard)}"
            self._listen(0.1)

    def close(self):
        self._selector.close()
        for player in self.players:
            player.socket.close()

    def _answered(self):
        return self.heard["welcome"] + self.heard["closed"]

    def _listen(self, timeout):
        for (_, _, _, player), _ in self._selector.select(timeout):
            data = b""
            with suppress(ConnectionError):
                data = player.socket.recv(65536)
            if not data:
                self.heard["closed"] += 1
                self._selector.unregister(player.socket)
                player.socket.close()
                continue
            player.protocol.receive_data(data)
            for event in player.protocol.events_received():
                if isinstance(event, Frame) and event.opcode is Opcode.BINARY:
                    kind, body = unpack(event.data)
                    self.heard[kind] += 1
                    if kind == "refused":
                        self.refusals[body["status"]] += 1
                elif isinstance(event, Response) and event.status_code == 101:
                    with suppress(InvalidState):  # The refusal came in the same read.
                        player.protocol.send_binary(
                            encode(Hello(API_VERSION, player.token, CAPABILITIES))
                        )
            player.flush()
