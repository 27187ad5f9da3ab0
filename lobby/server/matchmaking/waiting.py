"""Reading the table of waiting requests."""

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.server.db.tables import queue
from lobby.server.matchmaking.pairing import WaitingPlayer
from lobby.server.matchmaking.presence import on_a_live_node

_RENAMED = {
    "points": sa.case((queue.c.mode.is_(None), 0), else_=queue.c.points),
    "rating": queue.c.points.label("rating"),
}
_PLAYERS = sa.select(
    *(_RENAMED[name] if name in _RENAMED else queue.c[name] for name in WaitingPlayer._fields)
)


def waiting_players(
    connection: Connection, now: float, *which: sa.ColumnElement[bool]
) -> list[WaitingPlayer]:
    """Those whose sockets are open, and who could be given a match now."""
    rows = connection.execute(_PLAYERS.where(on_a_live_node(queue, now), ~queue.c.declined, *which))
    return [*map(WaitingPlayer._make, rows.all())]
