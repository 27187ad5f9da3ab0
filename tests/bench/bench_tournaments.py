"""Pairing a round for 500 entrants, all ready: one transaction, from the lock to 250 matches.

Each figure is the slowest of nine rounds, with results drawn by lot between them.
"""

import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random

from lobby.messages.tournaments import GameResult
from lobby.server.db.database import Database
from lobby.server.db.tables import seats
from lobby.server.tournaments import store
from tests.bench.figure import Figure
from tests.support.postgres import Postgres
from tests.support.tournaments import Hall

NAMES = [f"player{n}" for n in range(500)]
ROUNDS = 9


def measure():
    with tempfile.TemporaryDirectory() as folder, closing(Postgres()) as postgres:
        for kind in ("swiss", "arena"):
            places = {"SQLite": Path(folder, kind), "PostgreSQL": postgres.new_database()}
            for name, place in places.items():
                with closing(Database(place)) as database:
                    database.migrate()
                    slowest = max(_rounds(Hall(database, kind, NAMES, rounds=ROUNDS)))
                yield Figure(f"A round of 500 in the {kind}, on {name}", slowest, "s", at_most=1)


def _rounds(hall):
    chance = Random(1)
    hall.organise("start")
    for _ in range(ROUNDS):
        began = time.perf_counter()
        hall.step()
        yield time.perf_counter() - began
        playing = [game.number for game in hall.table.games if game.outcome == "playing"]
        assert len(playing) == len(NAMES) // 2
        with hall.locked() as (connection, tournament):
            connection.execute(seats.update().values(reported=True))
            for number in playing:
                result = chance.choice(
                    [GameResult.FIRST_WINS, GameResult.SECOND_WINS, GameResult.DRAW]
                )
                store.decide(connection, store.numbered(tournament, number), result, hall.now)
        hall.ready(*NAMES)
