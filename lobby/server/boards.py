"""What anybody may read: boards, players and matches. No query here grows with the lobby."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Standing
from lobby.server.ranks import rank
from lobby.server.tables import State, accounts, matches, replays, seats, standings

PROVISIONAL_MATCHES = 5
RECENT_MATCHES = 20
MAX_ID = 2**31 - 1


@dataclass(frozen=True)
class Side:
    id: int
    username: str
    result: str | None
    score: int | None
    before: int | None
    """The rating or best score before the match, and then after it, if it counted."""
    after: int | None


@dataclass(frozen=True)
class Match:
    id: str
    mode: str
    state: State
    note: str | None
    """Why it does not count."""
    settled: float | None
    reason: str | None
    ticks: int | None
    players: tuple[Side, ...]


@dataclass(frozen=True)
class Player:
    id: int
    username: str
    initials: str
    created: float
    standings: dict[str, Standing]
    """By mode: the rank, the rating or top score, and the wins."""
    recent_matches: tuple[Match, ...]


LISTED = (
    sa.select(standings, accounts.c.name, accounts.c.initials)
    .join_from(standings, accounts)
    .where(~accounts.c.banned)
)
"""The rows that `standing` takes."""


def standing(row: sa.Row[Any], place: int) -> Standing:
    rated = row.mu is not None
    return Standing(
        rank=place,
        id=row.account_id,
        username=row.name,
        initials=row.initials,
        rating=row.points if rated else None,
        score=None if rated else row.points,
        wins=row.wins,
        losses=row.losses,
        draws=row.draws,
        provisional=rated and row.wins + row.losses + row.draws < PROVISIONAL_MATCHES,
    )


def top(connection: Connection, mode: str, count: int = 10) -> list[Standing]:
    in_order = LISTED.order_by(standings.c.points.desc(), standings.c.account_id)
    rows = connection.execute(in_order.where(standings.c.mode == mode).limit(count)).all()
    points = [row.points for row in rows]
    return [standing(row, points.index(row.points) + 1) for row in rows]


def player_id(connection: Connection, name: str) -> int | None:
    if not (name.isascii() and name.isprintable()):
        return None
    found: int | None = connection.scalar(
        sa.select(accounts.c.id).where(accounts.c.name_key == name.lower(), ~accounts.c.banned)
    )
    return found


def player(connection: Connection, account_id: int) -> Player | None:
    if not 0 <= account_id <= MAX_ID:
        return None
    account = connection.execute(accounts.select().where(accounts.c.id == account_id)).first()
    if account is None or account.banned:
        return None
    rows = connection.execute(LISTED.where(standings.c.account_id == account_id)).all()
    latest = connection.scalars(
        sa.select(seats.c.match_id)
        .where(seats.c.account_id == account_id, seats.c.settled.is_not(None))
        .order_by(seats.c.settled.desc())
        .limit(RECENT_MATCHES)
    ).all()
    return Player(
        account.id,
        account.name,
        account.initials,
        account.created,
        {row.mode: standing(row, rank(connection, row.mode, row.points)) for row in rows},
        tuple(find_matches(connection, latest)),
    )


def find_matches(connection: Connection, ids: Sequence[bytes]) -> list[Match]:
    """Those that exist, in the order asked for."""
    m = matches.c
    rows = connection.execute(
        sa.select(seats, accounts.c.name, m.mode, m.state, m.note, m.reason, m.ticks)
        .select_from(seats.join(accounts).join(matches))
        .where(seats.c.match_id.in_(ids))
        .order_by(seats.c.slot)
    )
    by_match = defaultdict(list)
    for row in rows:
        by_match[row.match_id].append(row)
    return [_match(by_match[match_id]) for match_id in ids if match_id in by_match]


def replay(connection: Connection, match_id: bytes) -> bytes | None:
    data: bytes | None = connection.scalar(
        sa.select(replays.c.data).where(replays.c.match_id == match_id)
    )
    return data


def _match(rows: Sequence[sa.Row[Any]]) -> Match:
    sides = tuple(
        Side(r.account_id, r.name, r.result, r.score, r.points_before, r.points_after) for r in rows
    )
    m = rows[0]
    return Match(
        m.match_id.hex(), m.mode, State(m.state), m.note, m.settled, m.reason, m.ticks, sides
    )
