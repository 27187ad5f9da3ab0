"""What is on now."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages.live import LiveMatch, LivePlayer
from lobby.server.db.database import batches
from lobby.server.db.tables import accounts, audiences, live_streams, matches, seats
from lobby.server.match_state import MatchState
from netcode.wire.packing import unpack

MOST_LISTED = 50
AUDIENCE_SECONDS = 6
"""How long a node's count of its viewers holds."""

IS_OPEN = matches.c.state.in_([state for state in MatchState if not state.is_closed])


def live_matches(connection: Connection, now: float, most: int = MOST_LISTED) -> list[LiveMatch]:
    return _described(connection, best_matches(connection, now, most), now)


def best_matches(connection: Connection, now: float, most: int) -> Sequence[bytes]:
    """Best first: refereed before the rest, and then by the sum of the players' ratings."""
    strength = sa.func.sum(sa.func.coalesce(seats.c.rating, 0))
    best = (
        _on_now(now)
        .group_by(matches.c.id)
        .order_by(matches.c.refereed.desc(), strength.desc(), matches.c.created.desc())
    )
    return connection.scalars(best.limit(most)).all()


def live_match(connection: Connection, match_id: bytes, now: float) -> LiveMatch | None:
    """None unless it is on now, and open to viewers."""
    found = connection.scalars(_on_now(now).where(matches.c.id == match_id).limit(1)).all()
    return next(iter(_described(connection, found, now)), None)


def matches_of(
    connection: Connection, account_ids: Collection[int], now: float
) -> dict[int, bytes]:
    """The latest live match of each of these players who is in one."""
    playing = _on_now(now).add_columns(seats.c.account_id).order_by(matches.c.created)
    return {
        row.account_id: row.id
        for some in batches(list(account_ids))
        for row in connection.execute(
            playing.where(seats.c.account_id.in_(some), seats.c.settled.is_(None))
        )
    }


def _on_now(now: float) -> sa.Select[Any]:
    """A row for each seat."""
    streaming = sa.select(live_streams.c.match_id).where(live_streams.c.fresh_until > now)
    either = seats.alias()
    banned = (
        sa.select(either.c.slot)
        .join_from(either, accounts)
        .where(either.c.match_id == matches.c.id, accounts.c.banned)
    )
    return (
        sa.select(matches.c.id)
        .join_from(matches, seats)
        .where(matches.c.id.in_(streaming), IS_OPEN, ~matches.c.private, ~banned.exists())
    )


def _described(connection: Connection, ids: Sequence[bytes], now: float) -> list[LiveMatch]:
    if not ids:
        return []
    m, s, a = matches.c, live_streams.c, audiences.c
    sides: dict[bytes, list[Any]] = {}
    for row in connection.execute(
        sa.select(m.id, m.mode, m.refereed, m.unrated_reason, accounts.c.name, seats.c.rating)
        .select_from(matches.join(seats).join(accounts))
        .where(m.id.in_(ids))
        .order_by(seats.c.slot)
    ):
        sides.setdefault(row.id, []).append(row)
    streams = sa.select(s.match_id, s.ticks, s.score_tick, s.score).where(s.match_id.in_(ids))
    furthest = {
        row.match_id: row for row in connection.execute(streams.order_by(s.score_tick, s.ticks))
    }
    counts = (
        sa.select(a.match_id, sa.func.sum(a.viewers))
        .where(a.match_id.in_(ids), a.counted > now - AUDIENCE_SECONDS)
        .group_by(a.match_id)
    )
    viewers = {row[0]: int(row[1]) for row in connection.execute(counts)}
    return [
        _live_match(sides[each], furthest[each], viewers.get(each, 0))
        for each in ids
        if each in sides and each in furthest
    ]


def _live_match(sides: Sequence[Any], stream: Any, viewers: int) -> LiveMatch:
    match = sides[0]
    return LiveMatch(
        match.id.hex(),
        match.mode,
        tuple(LivePlayer(side.name, side.rating or None) for side in sides),
        match.unrated_reason is None,
        match.refereed,
        max(stream.ticks, 0),
        unpack(stream.score) if stream.score else None,
        viewers,
    )
