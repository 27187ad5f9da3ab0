"""What only the website reads. Each query is a short walk along an index."""

import operator
from dataclasses import dataclass
from itertools import accumulate

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Standing
from lobby.messages.people import PresentPlayer
from lobby.server.boards.leaderboard import LISTED, standing
from lobby.server.boards.ranks import rank
from lobby.server.boards.results import MatchSummary, find_matches
from lobby.server.db.tables import WAS_PLAYED, accounts, matches, seats, standings
from lobby.server.match_state import Activity, MatchState
from lobby.server.matchmaking import presence

PAGE_LINES = 50
CHARTED_MATCHES = 200

Place = tuple[int, int]
"""A line of a board, by its points and its account's id."""
Moment = tuple[float, bytes]
"""A match's place in the list, by when it was settled and its id."""


@dataclass(frozen=True)
class RankingPage:
    lines: list[Standing]
    last: Place | None
    """Where the next page starts, if there is one."""


@dataclass(frozen=True)
class MatchesPage:
    matches: list[MatchSummary]
    last: Moment | None
    """Where the next page starts, if there is one."""


@dataclass(frozen=True)
class WhoIsHere:
    players: list[PresentPlayer]
    """In a crowd, only the latest to arrive."""
    count: int
    queued: int


def ranking(connection: Connection, mode: str, after: Place | None) -> RankingPage:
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
    return RankingPage([standing(row, ranks[row.points]) for row in shown], last)


def who_is_here(connection: Connection, rated_in: str | None, now: float) -> WhoIsHere:
    players = presence.listed(connection, rated_in, "", now)
    if len(players) < presence.MOST_LISTED:
        queued = sum(player.activity == Activity.QUEUED for player in players)
        return WhoIsHere(players, len(players), queued)
    online, waiting = presence.counts(connection, now)
    return WhoIsHere(players, max(online, len(players)), sum(waiting.values()))


def guests_among(connection: Connection, names: list[str]) -> set[str]:
    named = accounts.c.name_key.in_([name.lower() for name in names])
    return set(connection.scalars(sa.select(accounts.c.name).where(named, accounts.c.guest)))


def recent_matches(connection: Connection, before: Moment | None) -> MatchesPage:
    """Those that got past their countdown, the latest first."""
    order = matches.c.settled, matches.c.id
    played = sa.select(*order).where(WAS_PLAYED, matches.c.settled.is_not(None))
    if before:
        played = played.where(sa.tuple_(*order) < before)
    latest = played.order_by(*(column.desc() for column in order)).limit(PAGE_LINES + 1)
    rows = connection.execute(latest).all()
    shown = rows[:PAGE_LINES]
    last = (shown[-1].settled, shown[-1].id) if len(rows) > PAGE_LINES else None
    return MatchesPage(find_matches(connection, [row.id for row in shown]), last)


def progress(connection: Connection, account_id: int) -> dict[str, list[int]]:
    """By mode: the player's rating before the latest matches that counted, and after each.

    It is worked back from today's rating by each match's change. The ratings stored with a match
    still hold whatever an earlier one gave, though that has since been voided.
    """
    change = seats.c.points_after - seats.c.points_before
    counted = matches.c.id == seats.c.match_id, matches.c.state == MatchState.COUNTED
    mode = sa.select(matches.c.mode).where(*counted).scalar_subquery()
    changes = (
        sa.select(change)
        .where(seats.c.account_id == account_id, seats.c.settled.is_not(None), change.is_not(None))
        .order_by(seats.c.settled.desc())
    )
    rated = standings.select().where(
        standings.c.account_id == account_id, standings.c.mu.is_not(None)
    )
    by_mode = {}
    for line in connection.execute(rated).all():
        gains = connection.scalars(changes.where(mode == line.mode).limit(CHARTED_MATCHES))
        by_mode[line.mode] = list(accumulate(gains, operator.sub, initial=line.points))[::-1]
    return by_mode


def _ranks(connection: Connection, mode: str, points: list[int]) -> dict[int, int]:
    """The rank of each value on a page. Only the first tie can have begun on an earlier one."""
    values = list(dict.fromkeys(points))
    ranks = {value: rank(connection, mode, value) for value in values[:2]}
    for value in values[2:]:
        ranks[value] = ranks[values[1]] + points.index(value) - points.index(values[1])
    return ranks
