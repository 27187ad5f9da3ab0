"""A real lobby given more than it can do.

Sign-ups: thirty arrive at once while one match, of 60 packets a second each way, goes through the
lobby's own relay for four seconds. Pages: 2,000 connections ask for a player's page, each as fast
as it is answered, for five seconds; recovery is the time from their end to a page served. Sockets:
1,500 players come to a lobby with room for 1,000, then leave, and 1,000 others come. Slow bodies:
two addresses open 256 requests and send one byte of each body. Large messages: 32 strangers at once
send 5 MiB each, in every way that there is. Under both, a player logs in by token again and again.
"""

import itertools
import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psutil
import pytest

from lobby.messages import MAX_MESSAGE_BYTES, Hello, encode
from lobby.server.db.keys import relay_key
from tests.bench.figure import Figure, percentile
from tests.support.hostile_load import begin_post, send_on_socket, status_of
from tests.support.hosting import PASSWORD, fresh_lobby
from tests.support.http_load import get, load, post
from tests.support.needs import until
from tests.support.population import add_crowd, log_in_crowd
from tests.support.relay_load import RelayLoad
from tests.support.relaying import make_pass
from tests.support.socket_load import Crowd

ROOM = 1000
LARGE = 5 * 2**20
PAGE = get("/players/player1")


def measure():
    resource = pytest.importorskip("resource")
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 8000), hard))
    with fresh_lobby() as (database, serve):
        add_crowd(database, 3 * ROOM)
        tokens = log_in_crowd(database, 3 * ROOM)
        lobby = serve("--max-players", ROOM)
        with database.write() as connection:
            key = relay_key(connection)
        yield from _hostile_bodies(lobby, tokens)
        yield from _sign_ups(lobby.port, key)
        yield from _too_many_requests(lobby.port)
        yield from _too_many_players(lobby.port, tokens)
        yield Figure(
            "Tracebacks in the log", lobby.program.output.count("Traceback"), "", at_most=0
        )


def _hostile_bodies(lobby, tokens):
    port, filler = lobby.port, b"A" * LARGE

    def slow():
        with ExitStack() as held:
            for n in range(280):  # Some spare, since the player's own request may take a place.
                held.enter_context(begin_post(port, "/login", 100, b"{", f"203.0.113.{n % 2}"))
            time.sleep(3)

    def hand_in(body):
        with begin_post(port, "/addscore", len(body), body) as caller:
            status_of(caller)

    def large():
        lists = b'"replay": [' + b"[]," * (LARGE // 3) + b"[]]"
        hand_in(b'{"token": "%s", %s}' % (tokens[1].encode(), lists))
        message, hello = filler[:MAX_MESSAGE_BYTES], encode(Hello(1, "false"))
        with ThreadPoolExecutor(32) as strangers:
            for body in (
                b'{"token": "false", "replay": "%s"}' % filler,
                b'{"replay": "%s", "token": "false"}' % filler,
                b"{%s}" % lists,
            ):
                list(strangers.map(hand_in, [body] * 32))
            for said in ((message,), (hello, message)):
                list(strangers.map(lambda each: send_on_socket(port, *each), [said] * 32))

    node = psutil.Process(lobby.program.process.pid)
    log_in = post("/login", json.dumps({"token": tokens[0]}))
    load(port, [log_in] * 20, 1)
    for name, attack in (("Slow bodies", slow), ("Large messages", large)):
        statuses, sizes = Counter(), [node.memory_info().rss]
        with ThreadPoolExecutor(2) as beside:
            attacking = beside.submit(attack)
            beside.submit(_watch_memory, node, sizes, attacking)
            while not attacking.done():
                statuses += load(port, [log_in], 1).statuses
            attacking.result()
        yield Figure(
            f"{name}: another player's requests not served",
            statuses.total() - statuses[200],
            "",
            at_most=0,
            baseline=f"{statuses[200]:,} served",
        )
        yield Figure(f"{name}: the node grows by", (max(sizes) - sizes[0]) / 1e6, "MB", at_most=50)


def _watch_memory(process, sizes, attacking):
    while not attacking.done():
        sizes.append(process.memory_info().rss)
        time.sleep(0.002)


def _sign_ups(port, key):
    passes = [make_pass(slot, key=key, relay=f":{port + 1}") for slot in (0, 1)]
    bodies = [json.dumps({"username": f"pupil{n}", "password": PASSWORD}) for n in range(30)]
    with closing(RelayLoad(port + 1, passes)) as match, ThreadPoolExecutor(1) as beside:
        calm, _ = match.delays_ms(2)
        signing_up = beside.submit(load, port, [post("/adduser", body) for body in bodies], 30)
        delays, arrived = match.delays_ms(4)
        tally = signing_up.result()
    made = sum(count for status, count in tally.statuses.items() if status in (200, 201))
    yield Figure(
        "Of thirty sign-ups at once",
        made,
        "made",
        at_least=30,
        baseline=f"in {tally.seconds:.1f} s",
    )
    yield Figure(
        "Worst delay of a relayed packet meanwhile",
        max(delays) if arrived == 1 else float("inf"),
        "ms",
        at_most=1000 / 60,
        baseline=f"{max(calm):.2f} ms before",
    )


def _too_many_requests(port):
    calm = load(port, itertools.repeat(PAGE), 8, seconds=2)
    flood = load(port, itertools.repeat(PAGE), 2000, seconds=5)
    ended = time.perf_counter()
    until(lambda: load(port, [PAGE], 1).statuses[200], "a page")
    recovery = time.perf_counter() - ended
    served, refused = flood.statuses[200], flood.statuses[503]
    yield Figure(
        "Flooded: requests neither served nor refused with 503",
        flood.statuses.total() - served - refused,
        "",
        at_most=0,
        baseline=f"{served:,} served, {refused:,} refused",
    )
    yield Figure("Flooded: time to an answer, p50", percentile(flood.delays_ms, 50), "ms")
    yield Figure(
        "Flooded: pages served", flood.rate, "a second", baseline=f"{calm.rate:.0f} if calm"
    )
    yield Figure("Recovery after the flood", recovery, "s", at_most=1)


def _too_many_players(port, tokens):
    with closing(Crowd(port)) as crowd:
        crowd.arrive(tokens[: ROOM + 500])
        welcomed, refused = crowd.heard["welcome"], crowd.refusals[503]
    yield Figure(
        "Of 500 players too many, told that the lobby is full",
        refused,
        "players",
        at_least=500,
        at_most=500,
        baseline=f"{welcomed:,} welcomed",
    )
    time.sleep(1)
    with closing(Crowd(port)) as crowd:
        crowd.arrive(tokens[-ROOM:])
    yield Figure(
        "Welcomed a second after they leave", crowd.heard["welcome"], "players", at_least=ROOM
    )
