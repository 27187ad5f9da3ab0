"""The queue, which is a table. Whoever changes it holds Lock.QUEUE, so nobody is paired twice."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Queue, Refusal
from lobby.server import fixtures
from lobby.server.accounts import Account
from lobby.server.bell import ring
from lobby.server.database import batches, upsert
from lobby.server.pairing import Waiter, pair
from lobby.server.ratings import NEWCOMER
from lobby.server.settings import Settings
from lobby.server.tables import accounts, matches, nodes, queue, seats, standings
from netcode.header import MAX_NAME, MAX_RULES_BYTES, rules_from_wire
from netcode.packing import pack, unpack

MAX_ROOM = 256
NODE_ALIVE = 6
NODE_FORGOTTEN = 120
NO_SHOW_WINDOW = 60
"""Seconds after a ticket in which a player who queues again keeps the earlier wait."""


@dataclass(frozen=True)
class Entry:
    account: Account
    socket: int
    asked: Queue


def check(asked: Queue, settings: Settings) -> None:
    """May raise Refusal or Malformed."""
    if len(asked.key) != 32 or len(asked.earlier_key) > 32 or len(asked.room) > MAX_ROOM:
        raise Refusal(f"A key is 32 bytes, and a room code at most {MAX_ROOM} characters.")
    if len(asked.mode) > MAX_NAME or len(asked.rules) > MAX_RULES_BYTES + 256:
        raise Refusal(f"Rules are at most {MAX_RULES_BYTES // 1024} KiB.", 413)
    if not asked.room:
        fixtures.check_offered(settings, asked.mode, asked.mode_version, asked.bot, rated=True)
    elif rules_from_wire(unpack(asked.rules)).players != 2:
        raise Refusal("A room is for a game of two players.")


def join(connection: Connection, node: str, entries: Sequence[Entry], now: float) -> None:
    """An account has one place. Under the same key it keeps its wait, or its match."""
    for some in batches(list({entry.account.id: entry for entry in entries}.values())):
        ids = [entry.account.id for entry in some]
        keys = [key for e in some for key in (e.asked.key, e.asked.earlier_key) if key]
        # A long wait widens the gap in rating, so an old match must not lend its own.
        wait = sa.case((matches.c.created > now - NO_SHOW_WINDOW, seats.c.waiting_since), else_=now)
        seat = sa.select(seats.c.account_id, seats.c.key, wait).join_from(seats, matches)
        seated = {(a, k): t for a, k, t in connection.execute(seat.where(seats.c.key.in_(keys)))}
        line = sa.select(accounts.c.id, standings.c.mode, standings.c.points).outerjoin(standings)
        lines = connection.execute(line.where(accounts.c.id.in_(ids), ~accounts.c.banned)).all()
        points = {(account_id, mode): value for account_id, mode, value in lines}
        allowed = {account_id for account_id, _ in points}
        rows = [
            {
                "account_id": account.id,
                "key": asked.key,
                "node": node,
                "socket": socket,
                "pool": _pool(asked),
                "mode": None if asked.room else asked.mode,
                "rules": asked.rules if asked.room else None,
                "name": account.name,
                "points": 0
                if asked.room
                else points.get((account.id, asked.mode), NEWCOMER.points),
                "since": seated.get((account.id, asked.earlier_key), now),
            }
            for account, socket, asked in ((e.account, e.socket, e.asked) for e in some)
            if account.id in allowed and (account.id, asked.key) not in seated
        ]
        if rows:
            insert = upsert(connection, queue)
            new = insert.excluded
            since = sa.case((queue.c.key == new.key, queue.c.since), else_=new.since)
            changes = {**{column.name: column for column in new}, "since": since}
            connection.execute(
                insert.on_conflict_do_update(index_elements=queue.primary_key, set_=changes), rows
            )
        ring(connection, ids)


def leave(connection: Connection, entries: Sequence[Entry]) -> None:
    """A place that a newer socket has taken over stays."""
    mine = queue.c.account_id == sa.bindparam("a"), queue.c.socket == sa.bindparam("s")
    if entries:
        places = [{"a": entry.account.id, "s": entry.socket} for entry in entries]
        connection.execute(queue.delete().where(*mine), places)


def pair_waiting(connection: Connection, settings: Settings, now: float) -> int:
    """Turn all who can be paired into matches. Returns how many matches that made."""
    playable = queue.c.mode.is_(None) | queue.c.mode.in_(list(settings.offers))
    rows = connection.execute(
        sa.select(*(queue.c[name] for name in Waiter._fields)).where(_is_present(now), playable)
    )
    pairs = pair(map(Waiter._make, rows.all()), now)
    for some in batches(pairs):
        fixtures.arrange_duels(connection, settings, some, now)
        ids = [waiter.account_id for both in some for waiter in both]
        connection.execute(queue.delete().where(queue.c.account_id.in_(ids)))
        ring(connection, ids)
    return len(pairs)


def beat(connection: Connection, node: str, online: int, now: float) -> None:
    """Say that this node is alive, and clear up after those that are long dead."""
    values = {"seen": now, "online": online}
    insert = upsert(connection, nodes).values(id=node, **values)
    connection.execute(insert.on_conflict_do_update(index_elements=nodes.primary_key, set_=values))
    dead = sa.select(nodes.c.id).where(nodes.c.seen < now - NODE_FORGOTTEN)
    for other in connection.scalars(dead).all():
        retire(connection, other)


def retire(connection: Connection, node: str) -> None:
    waiting = queue.delete().where(queue.c.node == node).returning(queue.c.account_id)
    ring(connection, connection.scalars(waiting).all())
    connection.execute(nodes.delete().where(nodes.c.id == node))


def presence(connection: Connection, now: float) -> tuple[int, dict[str, int]]:
    """How many are online, and by mode how many are waiting outside private rooms."""
    online = sa.select(sa.func.sum(nodes.c.online)).where(nodes.c.seen > now - NODE_ALIVE)
    waiting = connection.execute(
        sa.select(queue.c.mode, sa.func.count())
        .where(_is_present(now), queue.c.mode.is_not(None))
        .group_by(queue.c.mode)
    ).all()
    return int(connection.scalar(online) or 0), {row[0]: row[1] for row in waiting}


def _is_present(now: float) -> sa.ColumnElement[bool]:
    return queue.c.node.in_(sa.select(nodes.c.id).where(nodes.c.seen > now - NODE_ALIVE))


def _pool(asked: Queue) -> str:
    room = asked.room.strip().casefold()
    what = ("room", room) if asked.room else ("mode", asked.mode)
    return hashlib.sha256(pack((asked.protocol, *what))).hexdigest()[:32]
