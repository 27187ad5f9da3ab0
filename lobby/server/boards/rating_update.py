"""What a result does to a board. Whoever changes one holds Lock.BOARDS."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import sqlalchemy as sa
from openskill.models import PlackettLuce
from sqlalchemy import Connection

from lobby.server.boards.ranks import MAX_POINTS, tally
from lobby.server.db.database import upsert
from lobby.server.db.tables import accounts, standings
from netcode.game import Result

POINTS_PER_MU = 60
_MODEL = PlackettLuce()
_COLUMN = {Result.WIN: "wins", Result.LOSS: "losses", Result.DRAW: "draws"}


@dataclass(frozen=True)
class BoardLine:
    """An account's line on one board. A board of scores has no `mu` or `sigma`."""

    points: int
    mu: float | None = None
    sigma: float | None = None
    wins: int = 0
    losses: int = 0
    draws: int = 0

    def counting(self, result: Result, times: int = 1) -> "BoardLine":
        return replace(self, **{_COLUMN[result]: getattr(self, _COLUMN[result]) + times})

    def rated(self, mu: float, sigma: float) -> "BoardLine":
        # The mean, not a cautious bound below it, so that a loss never raises a rating.
        return replace(self, points=bounded(round(mu * POINTS_PER_MU)), mu=mu, sigma=sigma)


def bounded(points: int) -> int:
    return min(max(points, 0), MAX_POINTS)


NEWCOMER = BoardLine(0).rated(_MODEL.mu, _MODEL.sigma)


@dataclass(frozen=True)
class BoardChange:
    """What one match did to one line. It is stored with the seat, so that it can be taken back."""

    points_before: int
    points_after: int
    mu_change: float
    sigma_change: float


def apply_result(
    connection: Connection,
    mode: str,
    account_ids: Sequence[int],
    results: Sequence[Result],
    score: Sequence[int],
) -> list[BoardChange]:
    """Change the ratings of two players, or the best score of one. All lists are by slot."""
    stored = [load(connection, account_id, mode) for account_id in account_ids]
    if len(account_ids) == 1:
        before = [stored[0] or BoardLine(0)]
        after = [after_solo(before[0], results[0], score[0])]
    else:
        before = [line or NEWCOMER for line in stored]
        after = after_duel(before, results)
    for account_id, old, new in zip(account_ids, stored, after, strict=True):
        store(connection, account_id, mode, old, new)
    return [
        BoardChange(
            old.points,
            new.points,
            (new.mu or 0) - (old.mu or 0),
            (new.sigma or 0) - (old.sigma or 0),
        )
        for old, new in zip(before, after, strict=True)
    ]


def after_duel(before: Sequence[BoardLine], results: Sequence[Result]) -> list[BoardLine]:
    teams = [[_MODEL.rating(line.mu, line.sigma)] for line in before]
    rated = _MODEL.rate(teams, ranks=[float(result is Result.LOSS) for result in results])
    return [
        line.rated(rating.mu, rating.sigma).counting(result)
        for line, (rating,), result in zip(before, rated, results, strict=True)
    ]


def after_solo(before: BoardLine, result: Result, score: int) -> BoardLine:
    return replace(before, points=max(before.points, bounded(score))).counting(result)


def load(connection: Connection, account_id: int, mode: str) -> BoardLine | None:
    columns = (standings.c[name] for name in BoardLine.__annotations__)
    row = connection.execute(
        sa.select(*columns).filter_by(account_id=account_id, mode=mode)
    ).first()
    return BoardLine(*row) if row else None


def store(
    connection: Connection, account_id: int, mode: str, old: BoardLine | None, new: BoardLine
) -> None:
    """A line that no match stands behind any more leaves the board."""
    stays = new.wins + new.losses + new.draws > 0
    if stays:
        insert = upsert(connection, standings).values(
            account_id=account_id, mode=mode, **asdict(new)
        )
        connection.execute(
            insert.on_conflict_do_update(index_elements=standings.primary_key, set_=asdict(new))
        )
    else:
        connection.execute(standings.delete().filter_by(account_id=account_id, mode=mode))
    if not connection.scalar(sa.select(accounts.c.banned).filter_by(id=account_id)):
        if old:
            tally(connection, mode, old.points, -1)
        if stays:
            tally(connection, mode, new.points, +1)
