"""A player's standings and recent matches, as anybody may read them."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Standing
from lobby.server.boards.leaderboard import LISTED, standing
from lobby.server.boards.names import is_stand_in
from lobby.server.boards.ranks import rank
from lobby.server.boards.results import MatchSummary, find_matches
from lobby.server.db.tables import accounts, seats, standings

RECENT_MATCHES = 20
MAX_ID = 2**31 - 1


@dataclass(frozen=True)
class PlayerProfile:
    id: int
    username: str
    initials: str
    created: float
    standings: dict[str, Standing]
    """By mode: the rank, the rating or top score, and the wins."""
    recent_matches: tuple[MatchSummary, ...]
    guest: bool


def player_id(connection: Connection, name: str) -> int | None:
    if not (name.isascii() and name.isprintable()) or is_stand_in(name):
        return None
    found: int | None = connection.scalar(
        sa.select(accounts.c.id).where(accounts.c.name_key == name.lower(), ~accounts.c.banned)
    )
    return found


def player(connection: Connection, account_id: int) -> PlayerProfile | None:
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
    return PlayerProfile(
        account.id,
        account.name,
        account.initials,
        account.created,
        {row.mode: standing(row, rank(connection, row.mode, row.points)) for row in rows},
        tuple(find_matches(connection, latest)),
        account.guest,
    )
