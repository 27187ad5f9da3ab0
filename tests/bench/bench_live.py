"""2,000 viewers of one match between two real programs, on each database. Needs two cores.

The node and its relay have one core. The players, the viewers and PostgreSQL share the other.
Every viewer pings as the game does. One of them is the game's own driver, which plays the match.
Lag is counted from the players' tick 0, so any pause of theirs adds to it.
"""

import os
import resource
import selectors
import socket
import tempfile
import time
from bisect import bisect_right
from contextlib import closing
from pathlib import Path

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from netcode.game import TICK_RATE
from netcode.spectate.assembly import ReplayAssembly
from netcode.wire.packing import unpack
from swars.client.match.request import Request, Venue, WatchChoice
from swars.client.online.start_watching import live_watch_driver
from swars.modes.registry import open_game
from tests.bench.figure import Figure, percentile
from tests.support.hosting import Hosted, Member, cpu_seconds
from tests.support.postgres import Postgres
from tests.support.programs import Programs

VIEWERS, SECONDS, PING_SECONDS = 2000, 20, 3


class Spectator:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), 60)
        self.protocol = ClientProtocol(parse_uri(f"ws://127.0.0.1:{port}/watch"))
        self.protocol.send_request(self.protocol.connect())
        self.offset = self.bytes = 0
        self.flush()

    def flush(self):
        self.socket.sendall(b"".join(self.protocol.data_to_send()))

    def pieces(self):
        data = self.socket.recv(1 << 17)
        assert data, "a viewer was cut off"
        self.bytes += len(data)
        self.protocol.receive_data(data)
        for event in self.protocol.events_received():
            if isinstance(event, Frame) and event.opcode is Opcode.PING:
                self.flush()
            elif isinstance(event, Frame) and event.opcode is Opcode.BINARY:
                kind, body = unpack(event.data)
                assert kind != "refused", body
                if kind == "piece":
                    yield body["offset"], body["data"]


class Stands:
    """`waits` has, for each piece that came, the time and how much its viewer had until then."""

    def __init__(self, port, driver):
        self.viewers, self.waits, self.shown = [], [], []
        self.horizons = {}
        self._port, self._driver = port, driver
        self._replay, self._selector = ReplayAssembly(open_game), selectors.DefaultSelector()

    def fill(self):
        while len(self.viewers) < VIEWERS - 1:
            self.viewers.append(viewer := Spectator(self._port))
            self._selector.register(viewer.socket, selectors.EVENT_READ, viewer)
            self._listen(0)
        deadline = time.perf_counter() + 60
        while not all(viewer.offset for viewer in self.viewers):
            assert time.perf_counter() < deadline, "some viewers were sent nothing"
            self._listen(0.01)

    def watch(self, seconds):
        self.waits, self.shown = [], []
        began, pings = time.perf_counter(), 0
        while (now := time.perf_counter()) < began + seconds:
            while pings < (now - began) / PING_SECONDS * len(self.viewers):
                viewer = self.viewers[pings % len(self.viewers)]
                viewer.protocol.send_ping(b"ping")
                viewer.flush()
                pings += 1
            if view := self._driver.update(now).match:
                self.shown.append((now, view.tick))
            self._listen(0.01)

    def horizon_at(self, offset):
        """Viewers' pieces need not end at the same places. This errs towards the older."""
        ends = list(self.horizons)
        return self.horizons[ends[bisect_right(ends, offset) - 1]]

    def close(self):
        self._driver.close()
        self._selector.close()
        for viewer in self.viewers:
            viewer.socket.close()

    def _listen(self, timeout):
        for key, _ in self._selector.select(timeout):
            viewer = key.data
            for offset, data in viewer.pieces():
                assert offset == viewer.offset
                self.waits.append((time.perf_counter(), offset))
                viewer.offset += len(data)
                if viewer is self.viewers[0]:
                    self._replay.take(offset, data)
                    self.horizons[viewer.offset] = self._replay.playback.horizon


def watched_on(database, options):
    cores = sorted(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as name, closing(Programs(folder := Path(name))) as swars:
        os.sched_setaffinity(0, cores[:1])
        lobby = Hosted(swars, folder / "data", "--guests", *options)
        os.sched_setaffinity(0, cores[1:])
        try:
            yield from _measure(swars, lobby, folder, f"{VIEWERS:,} viewers on {database}")
        finally:
            os.sched_setaffinity(0, cores)


def _measure(swars, lobby, folder, what):
    ada, bob = (Member(swars, lobby, name, folder, guest=True) for name in ("Ada", "Bob"))
    assert (ada.signing_up.status(), bob.signing_up.status()) == (0, 0)
    here, terms = ("--bind", "127.0.0.1"), ("--mode", "classic", "--score-to", 999)
    games = ada.play("hard", "--challenge", "Bob", *terms, *here)
    games = games, bob.play("hard", "--accept", "Ada", *here)
    games[0].says("match started")
    started = time.perf_counter()
    driver = live_watch_driver(Request(Venue.WATCH, lobby=lobby.invitation), WatchChoice())
    with closing(Stands(lobby.port, driver)) as stands:
        stands.fill()
        filled = time.perf_counter() - started
        stands.watch(3)
        sent, pid = [viewer.bytes for viewer in stands.viewers], lobby.program.process.pid
        cpu = cpu_seconds(pid)
        stands.watch(SECONDS)
        cpu = cpu_seconds(pid) - cpu
        most = max(v.bytes - before for v, before in zip(stands.viewers, sent, strict=True))
        games[1].process.terminate()
        assert games[0].status() == 0, games[0].output
    ages = [at - started - stands.horizon_at(had) / TICK_RATE for at, had in stands.waits]
    behind = [at - started - tick / TICK_RATE for at, tick in stands.shown]
    frozen = f"the match was held up for {games[0].report['net']['frozen_ms']} ms"
    yield Figure(f"{what}: until all have joined and caught up", filled, "s")
    yield Figure(f"{what}: the most sent to one", most / SECONDS / 1000, "KB/s", at_most=1)
    yield Figure(f"{what}: age of the newest tick held, worst", max(ages), "s", at_most=2)
    yield Figure(f"{what}: the picture behind the players, p50", percentile(behind, 50), "s")
    yield Figure(f"{what}: the same, worst", max(behind), "s", at_most=2, baseline=frozen)
    yield Figure(f"{what}: share of the core", 100 * cpu / SECONDS, "%", at_most=100)


def measure():
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    yield from watched_on("SQLite", ())
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[1:])
    try:
        postgres = Postgres()
    finally:
        os.sched_setaffinity(0, cores)
    with closing(postgres):
        yield from watched_on("PostgreSQL", ("--database", postgres.new_database()))
