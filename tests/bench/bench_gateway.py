"""The relay as a WebSocket on a real lobby's own port. Needs two cores, root and nftables.

Load: 100 matches, with both players or one of each on a WebSocket. Each of the 200 sends 60
packets of 150 bytes a second, for 8 s. The node and its relay share one core, and the sender
has another. A packet's delay is its whole way, from sending to reading.

Play: two real programs in network namespaces that can reach only the lobby's port, in TLS, for
60 s. The round trip between them is 100 ms, and each of its four legs loses 1%.
"""

import os
import tempfile
from contextlib import closing
from pathlib import Path

import psutil

from lobby.server.db.keys import relay_key
from tests.bench.bench_network import frozen_percent
from tests.bench.figure import Figure, percentile
from tests.support.certificates import Authority
from tests.support.gateway_load import GatewayLoad
from tests.support.hosting import Hosted, Member, cpu_seconds, fresh_lobby
from tests.support.network import Network
from tests.support.programs import Programs
from tests.support.relaying import make_pass

MATCHES, LOAD_SECONDS, PLAY_SECONDS = 100, 8, 60


def under_load(tls, mixed):
    cores = sorted(os.sched_getaffinity(0))
    with fresh_lobby() as (database, start), tempfile.TemporaryDirectory() as folder:
        with database.write() as connection:
            key = relay_key(connection)
        os.sched_setaffinity(0, cores[:1])
        lobby = start(*(("--certificate", Authority(Path(folder)).issue()) if tls else ()))
        os.sched_setaffinity(0, cores[1:])
        node = psutil.Process(lobby.program.process.pid)
        terms = {"key": key, "relay": f":{lobby.port + 1}"}
        passes = [make_pass(slot, match, **terms) for match in range(MATCHES) for slot in (0, 1)]
        with closing(GatewayLoad(lobby.port, passes, tls, mixed)) as load:
            load.delays_ms(2)  # The node's worker processes are still starting.
            before = sum(cpu_seconds(each.pid) for each in (node, *node.children()))
            delays, arrived = load.delays_ms(LOAD_SECONDS)
            cpu = sum(cpu_seconds(each.pid) for each in (node, *node.children())) - before
    os.sched_setaffinity(0, cores)
    routes = "WebSocket to UDP" if mixed else "both on WebSockets"
    what = f"{MATCHES} matches, {routes}, {'with' if tls else 'without'} TLS"
    yield Figure(f"{what}: delay, p50", percentile(delays, 50), "ms")
    yield Figure(f"{what}: delay, p99", percentile(delays, 99), "ms", at_most=5)
    yield Figure(f"{what}: lost", 100 * (1 - arrived), "%", at_most=0.1)
    yield Figure(f"{what}: share of the core", 100 * cpu / LOAD_SECONDS, "%", at_most=100)


def on_a_lossy_line():
    with (
        tempfile.TemporaryDirectory() as name,
        closing(Network()) as network,
        closing(Programs(folder := Path(name))) as swars,
    ):
        server = network.host()
        lobby = Hosted(swars, folder / "data", host=server)
        members = [Member(swars, lobby, name, folder, network.host(25)) for name in ("Ada", "Bob")]
        for member in members:
            assert member.signing_up.status() == 0, member.signing_up.output
            member.host.drop_incoming("meta l4proto udp")
            member.host.drop_incoming(f"tcp sport != {lobby.port}")
        rules = "--room", "bench", "--score-to", 999, "--time-limit", PLAY_SECONDS
        games = [member.play("hard", "--mode", "classic", *rules) for member in members]
        games[0].says("match started")
        for host in (server, *(member.host for member in members)):
            host.lose_incoming(1)
        assert [game.status(300) for game in games] == [0, 0]
        results = [{"report": game.report} for game in games]
    what, net = "On WebSockets at 100 ms, 1% loss: frozen", results[0]["report"]["net"]
    measured = f"round trip {net['rtt_ms']:.0f} ms, longest rollback {net['max_rollback']} ticks"
    yield Figure(what, frozen_percent(results), "%", at_most=0.5, baseline=measured)


def measure():
    for tls in (False, True):
        for mixed in (False, True):
            yield from under_load(tls, mixed)
    yield from on_a_lossy_line()
