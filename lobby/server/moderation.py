"""What a host does to accounts and matches. All of it is safe while the lobby runs."""

import secrets
from dataclasses import replace

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.server import accounts, ratings
from lobby.server.bell import ring
from lobby.server.database import Database, HostError, Lock
from lobby.server.passwords import hash_password
from lobby.server.ranks import tally
from lobby.server.ratings import NEWCOMER
from lobby.server.settings import Settings
from lobby.server.tables import State, evidence, matches, queue, seats, standings
from lobby.server.tables import accounts as account_table
from netcode.game import Result

VOIDED = "The lobby's host has voided this match."


def reset_password(database: Database, name: str) -> str:
    """Returns the new password. Every login of the account ends."""
    password = "-".join(secrets.token_hex(2) for _ in range(4))
    hashed = hash_password(password, Settings.password_kib)
    with database.write() as connection:
        accounts.set_password(connection, accounts.named(connection, name), hashed)
    return password


def set_banned(database: Database, name: str, banned: bool) -> None:
    """A banned account cannot log in or queue, and is off the boards. Its matches stand."""
    with database.write(Lock.BOARDS) as connection:
        account = accounts.named(connection, name)
        change = account_table.update().filter_by(id=account.id, banned=not banned)
        if connection.execute(change.values(banned=banned)).rowcount:
            for line in connection.execute(
                standings.select().filter_by(account_id=account.id)
            ).all():
                tally(connection, line.mode, line.points, -1 if banned else +1)
    if banned:
        with database.write(Lock.QUEUE) as connection:
            connection.execute(queue.delete().filter_by(account_id=account.id))
            ring(connection, [account.id])


def void_match(database: Database, match_id: bytes) -> None:
    """Take back what the match gave and took. Later matches keep their own changes."""
    with database.write(Lock.BOARDS) as connection:
        match = connection.execute(
            matches.select().filter_by(id=match_id).with_for_update()
        ).first()
        if match is None:
            raise HostError("No match has that id. It is at the end of the match page's address.")
        closed = {"state": State.VOID.value, "note": VOIDED, "due": None, "secret": None}
        connection.execute(matches.update().filter_by(id=match_id).values(closed))
        connection.execute(evidence.delete().filter_by(match_id=match_id))
        for seat in connection.execute(seats.select().filter_by(match_id=match_id)).all():
            ring(connection, [seat.account_id])
            old = ratings.load(connection, seat.account_id, match.mode)
            if match.state != State.COUNTED or old is None:
                continue
            new = old.counting(Result(seat.result), -1)
            if old.mu is None or old.sigma is None:
                new = replace(new, points=_best_score(connection, seat.account_id, match.mode))
            else:
                sigma = min(old.sigma - seat.sigma_change, NEWCOMER.sigma or old.sigma)
                new = new.rated(old.mu - seat.mu_change, sigma)
            ratings.store(connection, seat.account_id, match.mode, old, new)
        unrated = seats.update().filter_by(match_id=match_id)
        connection.execute(unrated.values(points_before=None, points_after=None))


def _best_score(connection: Connection, account_id: int, mode: str) -> int:
    best = sa.select(sa.func.max(seats.c.score)).join_from(seats, matches)
    counted = matches.c.mode == mode, matches.c.state == State.COUNTED
    return connection.scalar(best.where(seats.c.account_id == account_id, *counted)) or 0
