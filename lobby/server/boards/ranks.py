"""A player's rank, without counting the players above.

`tallies` counts each board's players by their points, and again by points without the last one,
two and three bytes. Those above me are the sum of at most 255 buckets at each of the four scales.
Players with equal points share a rank. Banned players are not counted.
"""

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.server.db.database import upsert
from lobby.server.db.tables import tallies

SHIFTS = (0, 8, 16, 24)
MAX_POINTS = 2**32 - 1

_players = sa.func.coalesce(sa.func.sum(tallies.c.players), 0)
_ABOVE = sa.select(
    *(
        sa.select(_players)
        .where(tallies.c.mode == sa.bindparam("mode"), tallies.c.shift == shift)
        .where(tallies.c.bucket.between(sa.bindparam(f"from{shift}"), sa.bindparam(f"to{shift}")))
        .scalar_subquery()
        for shift in SHIFTS
    )
)


def rank(connection: Connection, mode: str, points: int) -> int:
    bounds: dict[str, str | int] = {"mode": mode}
    for shift in SHIFTS:
        bucket = points >> shift
        bounds |= {f"from{shift}": bucket + 1, f"to{shift}": bucket | 255}
    return 1 + int(sum(connection.execute(_ABOVE, bounds).one()))


def board_size(connection: Connection, mode: str) -> int:
    coarsest = sa.select(_players).where(tallies.c.mode == mode, tallies.c.shift == SHIFTS[-1])
    return int(connection.execute(coarsest).scalar_one())


def tally(connection: Connection, mode: str, points: int, change: int) -> None:
    """Count a player in (+1) or out (-1). The caller holds Lock.BOARDS."""
    insert = upsert(connection, tallies)
    connection.execute(
        insert.on_conflict_do_update(
            index_elements=tallies.primary_key,
            set_={"players": tallies.c.players + insert.excluded.players},
        ),
        [{"mode": mode, "shift": s, "bucket": points >> s, "players": change} for s in SHIFTS],
    )
