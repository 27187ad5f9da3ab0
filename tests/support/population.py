"""Made-up players and results, written straight into a lobby's database."""

import hashlib
import itertools
import random
import time
from pathlib import Path

import sqlalchemy as sa

from lobby.server.accounts.accounts import new_token
from lobby.server.boards.ranks import SHIFTS
from lobby.server.db.database import batches
from lobby.server.db.tables import accounts, matches, replays, seats, standings, tallies
from lobby.server.match_state import MatchState, UncountedReason

EPOCH = 1_780_000_000
CLUB = ["Ada", "nova_strike", "Kepler-22", "WWWWWWWWWWWWWWWWWWWW", "pixel", "Grace", "m00nshot"]
CLUB += ["Vega", "ion_storm", "Halley", "adamant", "Quasar"]
REPLAY = (Path(__file__).parents[1] / "samples" / "classic-1.swars").read_bytes()


def match_id(number):
    return hashlib.sha256(str(number).encode()).digest()[:16]


def add_crowd(database, count):
    """Accounts `player<id>`, with ranked ratings in a bell around 1000."""
    with database.write() as connection:
        if database.is_sqlite:
            connection.exec_driver_sql("PRAGMA cache_size = -200000")
        connection.execute(
            sa.text("""
                WITH RECURSIVE n(id) AS
                    (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < :count)
                INSERT INTO accounts (id, name, name_key, initials, password_hash, created)
                SELECT id, 'player' || id, 'player' || id, 'AAA', '', :epoch FROM n
            """),
            {"count": count, "epoch": EPOCH},
        )
        connection.execute(
            sa.text("""
                INSERT INTO standings (account_id, mode, points, mu, sigma, wins, losses)
                SELECT id, 'ranked', id * 7919 % 661 + id * 104729 % 673 + id * 611953 % 677,
                    25, 3, id % 50, id % 47
                FROM (SELECT CAST(id AS BIGINT) AS id FROM accounts) AS everybody
            """)
        )
        recount(connection)


def add_matches(database, count):
    """Unrated draws among the crowd, one a second, all of them before any of `add_duel`'s."""
    with database.write() as connection:
        for numbers in batches(range(1, count + 1)):
            played = [
                {"id": n.to_bytes(16), "created": EPOCH - n, "settled": EPOCH - n} for n in numbers
            ]
            alike = {"mode": "ranked", "header": b"", "reason": "time", "ticks": 9000}
            alike |= {"state": MatchState.UNCOUNTED, "uncounted_reason": UncountedReason.FRIENDLY}
            connection.execute(matches.insert().values(alike), played)
            connection.execute(
                seats.insert().values(result="draw", score=0),
                [
                    {
                        "match_id": n.to_bytes(16),
                        "slot": slot,
                        "account_id": 2 * n - slot,
                        "settled": EPOCH - n,
                    }
                    for n in numbers
                    for slot in (0, 1)
                ],
            )


def add_duel(connection, number, ids, before, change, loser_score=7, **columns):
    """A settled ranked match, which the first of `ids` won."""
    settled = EPOCH + 3600 * number
    match = {"state": MatchState.COUNTED, "reason": "score", "ticks": 9000} | columns
    connection.execute(
        matches.insert(),
        {"id": match_id(number), "mode": "ranked", "header": b"", "created": settled}
        | {"settled": settled, **match},
    )
    connection.execute(replays.insert(), {"match_id": match_id(number), "data": REPLAY})
    sides = ("win", 10, change), ("loss", loser_score, -change)
    connection.execute(
        seats.insert(),
        [
            {"match_id": match_id(number), "slot": slot, "account_id": ids[slot]}
            | {"settled": settled, "result": result, "score": score}
            | {"points_before": before[slot], "points_after": before[slot] + by}
            for slot, (result, score, by) in enumerate(sides)
        ],
    )


def add_club(database):
    """Twelve players with ids from 1, who have each met each twice; Ada is the strongest."""
    chance = random.Random(4)
    lines = {
        number: {"account_id": number, "points": 1000, "wins": 0, "losses": 0}
        for number in range(1, len(CLUB) + 1)
    }
    fixtures = list(itertools.permutations(lines, 2))
    chance.shuffle(fixtures)
    with database.write() as connection:
        for number, name in enumerate(CLUB, 1):
            account = {"id": number, "name": name, "name_key": name.lower(), "created": EPOCH}
            account |= {"initials": name[:3].upper(), "password_hash": ""}
            connection.execute(accounts.insert(), account)
        for number, pair in enumerate(fixtures):
            ids = sorted(pair, key=lambda each: each + chance.uniform(-7, 7))
            winner, loser = (lines[each] for each in ids)
            before, change = (winner["points"], loser["points"]), chance.randint(12, 40)
            add_duel(connection, number, ids, before, change, chance.randrange(10))
            winner.update(points=before[0] + change, wins=winner["wins"] + 1)
            loser.update(points=before[1] - change, losses=loser["losses"] + 1)
        rated = {"mode": "ranked", "mu": 25, "sigma": 3}
        connection.execute(standings.insert(), [rated | line for line in lines.values()])
        scores = [{"account_id": n, "mode": "swarm", "points": 128_450 // n} for n in (1, 4, 6)]
        connection.execute(standings.insert(), scores)
        recount(connection)


def log_in_crowd(database, count):
    """A token for each of the first accounts."""
    with database.write() as connection:
        return [new_token(connection, n, time.time()) for n in range(1, count + 1)]


def recount(connection):
    """Rebuild the tallies, after standings were loaded in bulk."""
    connection.execute(tallies.delete())
    for shift in SHIFTS:
        bucket = standings.c.points.op(">>")(sa.literal_column(str(shift)))
        counts = (
            sa.select(standings.c.mode, sa.literal(shift), bucket, sa.func.count())
            .join(accounts)
            .where(~accounts.c.banned)
            .group_by(standings.c.mode, bucket)
        )
        connection.execute(tallies.insert().from_select(list(tallies.c), counts))
