"""One real lobby on each database, with a crowd on WebSockets over loopback, without TLS.

As many as the lobby has room for, up to 20,000, log in and idle, pinging as the game does. Memory
is the resident size of the lobby and its child processes. Then 10,000 of them ask for a match in
the same instant; that time runs until 99.9% have tickets, with the generator and PostgreSQL on the
same machine. Pairing alone is one round over a queue table of 10,000, until its matches are on
disk. The cost of TLS is the growth of another lobby from 200 players to 1,200.
"""

import os
import re
import ssl
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from lobby.messages import Queue, encode
from lobby.server.accounts.accounts import Account
from lobby.server.db.database import Lock
from lobby.server.hosting.certificate import own_certificate
from lobby.server.matchmaking import presence, queueing
from lobby.server.matchmaking.requests import QueueEntry
from lobby.server.settings import LobbySettings, OfferedMode
from netcode.wire.datagrams import PROTOCOL_VERSION
from swars.modes.mode import Setup
from swars.modes.registry import find_mode, open_game
from tests.bench.figure import Figure
from tests.support.hosting import cpu_seconds, footprint, fresh_lobby
from tests.support.population import add_crowd, log_in_crowd
from tests.support.postgres import Postgres
from tests.support.socket_load import Crowd

CONNECTED, WAITING = 20_000, 10_000
PING_SECONDS = 3
RULES = find_mode("ranked").rules(Setup())


def measure():
    resource = pytest.importorskip("resource")
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, CONNECTED + 1000), hard))
    for figure in _on_one_database(lambda: None, hard):
        yield replace(figure, what=f"SQLite: {figure.what}")
    with closing(Postgres()) as postgres:
        for figure in _on_one_database(postgres.new_database, hard):
            yield replace(figure, what=f"PostgreSQL: {figure.what}")
    yield _with_tls()


def _on_one_database(new_url, file_limit):
    yield _pairing_alone(new_url())
    with fresh_lobby(new_url()) as (database, serve):
        add_crowd(database, CONNECTED)
        tokens = log_in_crowd(database, CONNECTED)
        lobby = serve()
        room = re.search(r"room for (\d+) players", lobby.program.output)
        with closing(Crowd(lobby.port)) as crowd:
            admitted = tokens[: int(room[1])] if room else tokens
            yield from _connected(lobby, crowd, admitted, file_limit)
            yield _stampede(crowd)


def _asking():
    return Queue(os.urandom(32), PROTOCOL_VERSION, RULES.mode, RULES.version)


def _pairing_alone(url):
    settings = LobbySettings({RULES.mode: OfferedMode((RULES,))}, open_game, "", relays=(":1",))
    entries = [QueueEntry(Account(n + 1, f"player{n}"), n, _asking()) for n in range(WAITING)]
    with fresh_lobby(url) as (database, _):
        add_crowd(database, WAITING)
        now = time.time()
        with database.write(Lock.QUEUE) as connection:
            presence.heartbeat(connection, "node", WAITING, now)
            queueing.join(connection, settings, "node", entries, now - 30)
        began = time.perf_counter()
        with database.write(Lock.QUEUE) as connection:
            made = queueing.pair_waiting(connection, settings, now)
        took = time.perf_counter() - began
    assert made == WAITING // 2
    return Figure("Pairing 10,000 waiting players", took, "s", at_most=1)


def _connected(lobby, crowd, tokens, file_limit):
    empty, began = footprint(lobby.program)[0], time.perf_counter()
    crowd.arrive(tokens)
    arrivals = len(tokens) / (time.perf_counter() - began)
    before = cpu_seconds(lobby.program.process.pid)
    crowd.idle(6, PING_SECONDS)
    busy = (cpu_seconds(lobby.program.process.pid) - before) / 6
    staying = len(tokens) - crowd.heard["closed"]
    limit = f"a process may open {file_limit:,} files"
    yield Figure("Players connected", staying, "players", at_least=CONNECTED, baseline=limit)
    memory = footprint(lobby.program)[0]
    yield Figure("Memory with them", memory, "MB", at_most=1000, baseline=f"{empty:.0f} MB empty")
    yield Figure("Logins while they arrive", arrivals, "a second")
    yield Figure("The lobby's share of one core while they idle", 100 * busy, "%")


def _stampede(crowd):
    messages = [encode(_asking()) for _ in range(WAITING)]
    began = time.perf_counter()
    crowd.say(messages)
    # The last two may be far apart in rating, and wait for that on purpose.
    crowd.listen_until(lambda: crowd.heard["ticket"] >= WAITING - 10)
    took = time.perf_counter() - began
    return Figure("10,000 ask at once: until 99.9% hold tickets", took, "s", at_most=4)


def _with_tls():
    with fresh_lobby() as (database, serve):
        add_crowd(database, 1200)
        tokens = log_in_crowd(database, 1200)
        with database.write() as connection:
            certificate, _ = own_certificate(connection, Path(database.url.database).parent)
        tls = ssl.create_default_context(cafile=certificate)
        tls.check_hostname = False
        lobby = serve("--certificate", certificate)
        with closing(Crowd(lobby.port, tls)) as crowd:
            crowd.arrive(tokens[:200])
            before = footprint(lobby.program)[0]
            crowd.arrive(tokens[200:])
            assert crowd.heard == {"welcome": 1200}
            grown = footprint(lobby.program)[0] - before
    return Figure("Memory for each player when the lobby itself speaks TLS", grown, "KB")
