"""Finding a player by the start of a name, or by the initials on a board."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Standing
from lobby.server.boards.leaderboard import LISTED, standing
from lobby.server.boards.names import IS_STAND_IN, is_stand_in
from lobby.server.boards.ranks import rank
from lobby.server.db.tables import accounts, standings

MAX_FOUND = 20

_PLAYERS = sa.select(accounts.c.id, accounts.c.name, accounts.c.guest, accounts.c.banned)


@dataclass(frozen=True)
class SearchResult:
    lines: list[Standing]
    unranked: list[tuple[str, bool]]
    """Those who are not on this board: each one's name, and whether it is a guest's."""
    more: bool


def find_players(connection: Connection, mode: str, text: str) -> SearchResult:
    """In any letter case."""
    if not (text.isascii() and text.isprintable()):
        return SearchResult([], [], more=False)
    named, initialled = _by_name(connection, text.lower()), _by_initials(connection, text.upper())
    # Whoever has exactly these initials must not be crowded out by names that start with them.
    half = MAX_FOUND // 2
    everybody = {row.id: row for row in (*initialled[:half], *named, *initialled[half:])}
    found = dict(list(everybody.items())[:MAX_FOUND])
    # Asked for the mode too, SQLite may choose to read that whole board.
    rows = connection.execute(LISTED.where(standings.c.account_id.in_(found))).all()
    lines = [standing(row, rank(connection, mode, row.points)) for row in rows if row.mode == mode]
    ranked = {line.id for line in lines}
    return SearchResult(
        sorted(lines, key=lambda line: (line.rank, line.id)),
        [(row.name, row.guest) for row in found.values() if row.id not in ranked],
        more=len(everybody) > MAX_FOUND,
    )


def _by_name(connection: Connection, start: str) -> list[Any]:
    key, lowest = accounts.c.name_key, start
    found: list[Any] = []
    while len(found) <= MAX_FOUND:
        in_range = _PLAYERS.where(key >= lowest, key < start + "\x7f")
        rows = connection.execute(in_range.order_by(key).limit(MAX_FOUND + 1)).all()
        if not rows:
            break
        chosen = list(takewhile(lambda row: not is_stand_in(row.name), rows))
        found += [row for row in chosen if not row.banned]
        # "!" follows the space, so this steps over every "Guest 12" at once, however many.
        last = rows[min(len(chosen), len(rows) - 1)]
        lowest = last.name.lower().partition(" ")[0] + "!"
    return found


def _by_initials(connection: Connection, initials: str) -> list[Any]:
    theirs = _PLAYERS.where(accounts.c.initials == initials, ~accounts.c.banned, ~IS_STAND_IN)
    return list(connection.execute(theirs.order_by(accounts.c.id).limit(MAX_FOUND + 1)))
