"""A real `swars lobby serve` on SQLite, over loopback.

Pairing runs from the second player's request until both hold tickets; the worst of ten. Refereeing
is of a three-minute ranked match with four commands a second from each side, and runs from the
start of the second report until its answer holds the new rating; the worst of three. The baseline
is the same match simulated in this process, with no signature, database or HTTP.
"""

import random
import time
from contextlib import ExitStack
from types import SimpleNamespace

from lobby.client.http import Client
from lobby.invitation import Invitation
from lobby.messages import Queued
from netcode.game import TICK_RATE, Command
from netcode.playback import Playback
from netcode.wire.datagrams import PROTOCOL_VERSION
from tests.bench.figure import Figure, median_ms
from tests.support.hosting import fresh_lobby
from tests.support.lobbies import Duel, Player
from tests.support.population import add_crowd, log_in_crowd

PAIRS, REFEREED = 10, 3


def measure():
    with fresh_lobby() as (database, serve), ExitStack() as sockets:
        add_crowd(database, 2 * PAIRS)
        tokens = log_in_crowd(database, 2 * PAIRS)
        with database.write() as connection:
            connection.exec_driver_sql("UPDATE standings SET points = 1500")
        lobby = SimpleNamespace(url=serve("--score-to", 9999).invitation, sockets=sockets)
        players = [Player(lobby, "", Client(Invitation.parse(lobby.url), t)) for t in tokens]
        duels, waits = [], []
        for first, second in zip(players[::2], players[1::2], strict=True):
            first.queue(protocol=PROTOCOL_VERSION).expect(Queued)
            began = time.perf_counter()
            duels.append(Duel([first, second.queue(protocol=PROTOCOL_VERSION)]))
            waits.append(time.perf_counter() - began)
        yield Figure("Pairing two players of like rating", max(waits), "s", at_most=1)

        took = max(_referee(duel) for duel in duels[:REFEREED])
        played = duels[0].played
        bare = median_ms(
            lambda: Playback(played.game, duels[0].header.seed, played.histories).run(), 3
        )
        baseline = f"{bare / 1000:.2f} s to simulate it"
        yield Figure("Refereeing a three-minute match", took, "s", at_most=1, baseline=baseline)


def _referee(duel):
    chance, played = random.Random(1), duel.played
    while played.tick < 180 * TICK_RATE:
        for history in duel.histories:
            commands = (
                [played.latest_claim] if played.latest_claim and played.tick % 60 == 0 else []
            )
            if played.tick > 0 and chance.random() < 4 / TICK_RATE:
                point = chance.randrange(1280), chance.randrange(720)
                commands.append(Command(chance.choice(("position", "torpedo")), point))
            history.append(commands)
        played.run()
    duel.quit(1).report(0)
    replay = duel.replay(1)
    began = time.perf_counter()
    verdict = duel.players[1].client.report(replay)
    assert verdict.after < verdict.before
    return time.perf_counter() - began
