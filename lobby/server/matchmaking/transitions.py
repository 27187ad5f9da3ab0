"""The one place where a match is created, changes its state or is forgotten."""

import logging
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.server.db.database import after_commit, batches
from lobby.server.db.tables import evidence, matches, replays, seats
from lobby.server.match_state import MatchState

NEXT_STATES: dict[MatchState, set[MatchState]] = {
    MatchState.ARRANGED: {
        MatchState.COLLECTING_EVIDENCE,
        MatchState.EVIDENCE_COMPLETE,
        MatchState.UNCOUNTED,
        MatchState.VOID,
    },
    MatchState.COLLECTING_EVIDENCE: {
        MatchState.COLLECTING_EVIDENCE,
        MatchState.EVIDENCE_COMPLETE,
        MatchState.COUNTED,
        MatchState.UNCOUNTED,
        MatchState.VOID,
    },
    MatchState.EVIDENCE_COMPLETE: {MatchState.COUNTED, MatchState.UNCOUNTED, MatchState.VOID},
    MatchState.COUNTED: {MatchState.VOID},
    MatchState.UNCOUNTED: {MatchState.COLLECTING_EVIDENCE, MatchState.VOID},
    MatchState.VOID: set(),
}
MATCHES_A_LINE = 20
"""Thousands may be arranged at once, and a line of the log for each would hold up their tickets."""

log = logging.getLogger(__name__)


class IllegalTransition(Exception):
    """A fault in the caller. The transaction must not commit."""


def create(connection: Connection, rows: Sequence[dict[str, Any]]) -> None:
    connection.execute(matches.insert().values(state=MatchState.ARRANGED), rows)
    _log(connection, [row["id"] for row in rows], MatchState.ARRANGED)


def change_state(
    connection: Connection, match_id: bytes, old: MatchState, new: MatchState, **columns: Any
) -> None:
    """The caller has read `old` under the row's lock. `columns` change along with the state.

    A match that closes with a `due` keeps its evidence, because until then it may be reopened.
    """
    if new not in NEXT_STATES[old]:
        raise IllegalTransition(f"match {match_id.hex()} cannot go from {old} to {new}")
    if new.is_closed:
        columns = {"due": None, "secret": None} | columns
    if is_final := new.is_closed and columns["due"] is None:
        columns["stall_clock"] = None
    update = matches.update().filter_by(id=match_id, state=old).values(state=new, **columns)
    if not connection.execute(update).rowcount:
        raise IllegalTransition(f"match {match_id.hex()} is not {old}")
    if is_final:
        connection.execute(evidence.delete().filter_by(match_id=match_id))
    if new is not old:
        _log(connection, [match_id], f"{old} -> {new}")


def reopen(connection: Connection, match_id: bytes, **columns: Any) -> None:
    """Take back a ruling that changed no board. The caller holds the row's lock."""
    unruled = dict.fromkeys(("settled", "reason", "ticks")) | columns
    unruled["uncounted_reason"] = matches.c.unrated_reason
    change_state(
        connection, match_id, MatchState.UNCOUNTED, MatchState.COLLECTING_EVIDENCE, **unruled
    )
    both = seats.update().filter_by(match_id=match_id)
    connection.execute(both.values(settled=None, result=None, score=None, left_countdown=False))
    connection.execute(replays.delete().filter_by(match_id=match_id))


def make_final(connection: Connection, match_ids: Sequence[bytes]) -> None:
    """These closed matches can no longer be reopened."""
    these = matches.update().where(matches.c.id.in_(match_ids))
    connection.execute(these.values(due=None, secret=None, stall_clock=None))
    connection.execute(evidence.delete().where(evidence.c.match_id.in_(match_ids)))


def forget(connection: Connection, *which: sa.ColumnElement[bool]) -> None:
    """Delete matches. Only one of which the lobby has no evidence can go."""
    unheard_of = (matches.c.state == MatchState.ARRANGED) | sa.and_(
        matches.c.state == MatchState.UNCOUNTED,
        matches.c.due.is_not(None),
        ~sa.exists().where(evidence.c.match_id == matches.c.id),
    )
    delete = matches.delete().where(unheard_of, *which)
    _log(connection, connection.scalars(delete.returning(matches.c.id)).all(), "forgotten")


def _log(connection: Connection, match_ids: Sequence[bytes], change: str) -> None:
    def write() -> None:
        for some in batches(match_ids, MATCHES_A_LINE):
            log.info("match %s: %s", change, ", ".join(each.hex() for each in some))

    after_commit(connection, write)
