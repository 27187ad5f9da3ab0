"""The website and the board as a lobby grows: two real lobbies, of 100,000 and 1,000,000 players.

Both are on SQLite, and each has half as many matches as players. A page's time is the median of 60
requests on one connection, taken from the two lobbies in turns. The players asked for are spread
over the whole board, and each has 20 matches; the deep pages of the ranking are spread likewise. A
rate is the best of three runs of two seconds on 16 connections, taken in turns with an empty async
route of FastAPI under the same uvicorn settings.
"""

import itertools
import statistics
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from tests.bench.figure import Figure
from tests.support.hosting import fresh_lobby
from tests.support.http_load import get, load
from tests.support.population import EPOCH, add_crowd, add_duel, add_matches
from tests.support.relaying import free_port

SIZES = 100_000, 1_000_000
SAMPLES = 60
BARE_SERVER = """
import socket, sys, fastapi, uvicorn
from lobby.server.hosting.serving import configure
app = fastapi.FastAPI()
@app.get("/")
async def nothing():
    return {}
listener = socket.socket(proto=socket.IPPROTO_TCP)
listener.bind(("127.0.0.1", int(sys.argv[1])))
listener.listen()
print(flush=True)
uvicorn.Server(configure(app)).run([listener])
"""


def measure():
    with ExitStack() as stack:
        ports = [stack.enter_context(_lobby_of(size)) for size in SIZES]
        yield _rate(ports[0], stack.enter_context(_bare_server()))
        small, large = map(_paths, SIZES)
        for page in small:
            times = [], []
            for start in range(0, SAMPLES, 10):
                for port, paths, taken in zip(ports, (small, large), times, strict=True):
                    tally = load(port, map(get, paths[page][start : start + 10]), 1)
                    assert tally.statuses == {200: 10}, (page, tally.statuses)
                    taken += tally.delays_ms
            before, after = map(statistics.median, times)
            yield Figure(
                f"{page}, at 1,000,000 players against 100,000",
                after / before,
                "times",
                at_most=2,
                baseline=f"{after:.1f} ms against {before:.1f} ms",
            )


def _rate(lobby_port, bare_port):
    runs = [
        [load(port, itertools.repeat(get(path)), 16, seconds=2).rate for port, path in targets]
        for targets in [((lobby_port, "/leaderboard"), (bare_port, "/"))] * 3
    ]
    board, bare = map(max, zip(*runs, strict=True))
    return Figure(
        "/leaderboard with 100,000 players, against a bare route",
        board / bare,
        "times",
        at_least=0.6,
        baseline=f"{board:,.0f} a second against {bare:,.0f}",
    )


def _sample(size):
    return [1 + n * (size // SAMPLES) for n in range(SAMPLES)]


def _paths(size):
    ids = _sample(size)
    return {
        "Front page": ["/"] * SAMPLES,
        "Who is here": ["/players"] * SAMPLES,
        "Recent matches": ["/matches"] * SAMPLES,
        "Deep page of the matches": [f"/matches?before={EPOCH - n // 4}.0_{'0' * 32}" for n in ids],
        "Search by initials": ["/ranking?name=aaa"] * SAMPLES,
        "Deep page of the ranking": [f"/ranking?after={300 + 25 * n}_1" for n in range(SAMPLES)],
        "Search": [f"/ranking?name=player{n}" for n in range(10, 10 + SAMPLES)],
        "Player page": [f"/players/player{n}" for n in ids],
        "Rank by /user/{id}": [f"/user/{n}" for n in ids],
    }


@contextmanager
def _lobby_of(size):
    with fresh_lobby() as (database, serve):
        add_crowd(database, size)
        add_matches(database, size // 2)
        with database.write() as connection:
            for number, player in enumerate(_sample(size) * 20):
                add_duel(connection, number, (player, player + 1), (1000 + number, 1000), 20)
        yield serve().port


@contextmanager
def _bare_server():
    port = free_port()
    command = [sys.executable, "-c", BARE_SERVER, str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            yield port
        finally:
            server.kill()
