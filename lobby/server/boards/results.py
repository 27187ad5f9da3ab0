"""Matches and their replays, as anybody may read them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.server.boards.names import SHOWN_NAME
from lobby.server.boards.served_replays import under_names
from lobby.server.db.tables import accounts, matches, replays, seats
from lobby.server.match_notes import match_note
from lobby.server.match_state import MatchState, Origin, UncountedReason


@dataclass(frozen=True)
class PlayerResult:
    id: int
    username: str
    """With a space in it, this stands for a name that is hidden or gone."""
    result: str | None
    score: int | None
    before: int | None
    """The rating or best score before the match, and then after it, if it counted."""
    after: int | None
    guest: bool


@dataclass(frozen=True)
class MatchSummary:
    id: str
    mode: str
    state: MatchState
    uncounted_reason: UncountedReason | None
    note: str | None
    """Why it does not count, in a sentence."""
    settled: float | None
    reason: str | None
    ticks: int | None
    players: tuple[PlayerResult, ...]
    origin: Origin
    refereed: bool
    """If not, the lobby never learns the result."""
    private: bool
    """If so, the lobby keeps no replay."""


def find_matches(connection: Connection, ids: Sequence[bytes]) -> list[MatchSummary]:
    """Those that exist, in the order asked for."""
    m = matches.c
    rows = connection.execute(
        sa.select(seats, SHOWN_NAME.label("name"), accounts.c.guest, m.mode, m.state, m.reason)
        .add_columns(m.ticks, m.uncounted_reason, m.pair_cap, m.origin, m.refereed, m.private)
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
    if data is None:
        return None
    (match,) = find_matches(connection, [match_id])
    return under_names(data, tuple(player.username for player in match.players))


def _match(rows: Sequence[sa.Row[Any]]) -> MatchSummary:
    sides = tuple(
        PlayerResult(
            r.account_id, r.name, r.result, r.score, r.points_before, r.points_after, r.guest
        )
        for r in rows
    )
    m = rows[0]
    note = match_note(m.state, m.uncounted_reason, m.pair_cap)
    return MatchSummary(
        m.match_id.hex(),
        m.mode,
        m.state,
        m.uncounted_reason,
        note,
        m.settled,
        m.reason,
        m.ticks,
        sides,
        m.origin,
        m.refereed,
        m.private,
    )
