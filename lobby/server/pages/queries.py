"""What only the website reads. Like boards.py, each query is a short walk along an index."""

from collections import defaultdict
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Standing
from lobby.server.boards import LISTED, standing
from lobby.server.ranks import rank
from lobby.server.tables import State, accounts, matches, seats, standings

PAGE_LINES = 50
MAX_FOUND = 20
CHARTED_MATCHES = 200

Place = tuple[int, int]
"""A line of a board, by its points and its account's id."""


@dataclass(frozen=True)
class Page:
    lines: list[Standing]
    last: Place | None
    """Where the next page starts, if there is one."""


@dataclass(frozen=True)
class Found:
    lines: list[Standing]
    unranked: list[str]
    """The names of those who are not on this board."""
    more: bool


def ranking(connection: Connection, mode: str, after: Place | None) -> Page:
    points, account = standings.c.points, standings.c.account_id
    board = LISTED.where(standings.c.mode == mode).order_by(points.desc(), account)
    parts = [board]
    if after:
        # Two ranges of the index; as one condition with OR, it would be read from the top.
        parts = [
            board.where(points == after[0], account > after[1]),
            board.where(points < after[0]),
        ]
    rows = [row for part in parts for row in connection.execute(part.limit(PAGE_LINES + 1))]
    shown = rows[:PAGE_LINES]
    ranks = _ranks(connection, mode, [row.points for row in shown])
    last = (shown[-1].points, shown[-1].account_id) if len(rows) > PAGE_LINES else None
    return Page([standing(row, ranks[row.points]) for row in shown], last)


def search(connection: Connection, mode: str, start: str) -> Found:
    """The players whose names start so, in any letter case."""
    if not (start.isascii() and start.isprintable()):
        return Found([], [], more=False)
    key = accounts.c.name_key
    named = connection.execute(
        sa.select(accounts.c.id, accounts.c.name)
        .where(key >= start.lower(), key < start.lower() + "\x7f", ~accounts.c.banned)
        .order_by(key)
        .limit(MAX_FOUND + 1)
    ).all()
    names = {row.id: row.name for row in named[:MAX_FOUND]}
    # Asked for the mode too, SQLite may choose to read that whole board.
    rows = connection.execute(LISTED.where(standings.c.account_id.in_(names))).all()
    lines = [standing(row, rank(connection, mode, row.points)) for row in rows if row.mode == mode]
    ranked = {line.id for line in lines}
    return Found(
        sorted(lines, key=lambda line: (line.rank, line.id)),
        [name for account_id, name in names.items() if account_id not in ranked],
        more=len(named) > MAX_FOUND,
    )


def progress(connection: Connection, account_id: int) -> dict[str, list[int]]:
    """By mode: the player's points before the latest matches that counted, and after each."""
    rows = connection.execute(
        sa.select(matches.c.mode, seats.c.points_before, seats.c.points_after)
        .join_from(seats, matches)
        .where(seats.c.account_id == account_id, seats.c.settled.is_not(None))
        .where(matches.c.state == State.COUNTED, seats.c.points_after.is_not(None))
        .order_by(seats.c.settled.desc())
        .limit(CHARTED_MATCHES)
    ).all()
    by_mode: dict[str, list[int]] = defaultdict(list)
    for mode, before, after in reversed(rows):
        if mode not in by_mode and before is not None:
            by_mode[mode].append(before)
        by_mode[mode].append(after)
    return dict(by_mode)


def _ranks(connection: Connection, mode: str, points: list[int]) -> dict[int, int]:
    """The rank of each value on a page. Only the first tie can have begun on an earlier one."""
    values = list(dict.fromkeys(points))
    ranks = {value: rank(connection, mode, value) for value in values[:2]}
    for value in values[2:]:
        ranks[value] = ranks[values[1]] + points.index(value) - points.index(values[1])
    return ranks
