"""What a result does to a board. Whoever changes one holds Lock.BOARDS."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import sqlalchemy as sa
from openskill.models import PlackettLuce
from sqlalchemy import Connection

from lobby.server.database import upsert
from lobby.server.ranks import MAX_POINTS, tally
from lobby.server.tables import accounts, standings
from netcode.game import Result

POINTS_PER_MU = 60
_MODEL = PlackettLuce()
_COLUMN = {Result.WIN: "wins", Result.LOSS: "losses", Result.DRAW: "draws"}


@dataclass(frozen=True)
class Skill:
    """An account's line on one board. A board of scores has no `mu` or `sigma`."""

    points: int
    mu: float | None = None
    sigma: float | None = None
    wins: int = 0
    losses: int = 0
    draws: int = 0

    def counting(self, result: Result, times: int = 1) -> "Skill":
        return replace(self, **{_COLUMN[result]: getattr(self, _COLUMN[result]) + times})

    def rated(self, mu: float, sigma: float) -> "Skill":
        # The mean, not a cautious bound below it, so that a loss never raises a rating.
        return replace(self, points=bounded(round(mu * POINTS_PER_MU)), mu=mu, sigma=sigma)


def bounded(points: int) -> int:
    return min(max(points, 0), MAX_POINTS)


NEWCOMER = Skill(0).rated(_MODEL.mu, _MODEL.sigma)


def after_duel(before: Sequence[Skill], results: Sequence[Result]) -> list[Skill]:
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in before]
    rated = _MODEL.rate(teams, ranks=[float(result is Result.LOSS) for result in results])
    return [
        skill.rated(rating.mu, rating.sigma).counting(result)
        for skill, (rating,), result in zip(before, rated, results, strict=True)
    ]


def after_solo(before: Skill, result: Result, score: int) -> Skill:
    return replace(before, points=max(before.points, bounded(score))).counting(result)


def load(connection: Connection, account_id: int, mode: str) -> Skill | None:
    columns = (standings.c[name] for name in Skill.__annotations__)
    row = connection.execute(
        sa.select(*columns).filter_by(account_id=account_id, mode=mode)
    ).first()
    return Skill(*row) if row else None


def store(
    connection: Connection, account_id: int, mode: str, old: Skill | None, new: Skill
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
