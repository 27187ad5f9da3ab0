"""The matches that are not closed: which are due, and what there is to rule on."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.server.db.tables import matches, seats
from lobby.server.match_state import MatchState
from lobby.server.matchmaking import transitions
from lobby.server.matchmaking.attendance import TAKES_EVIDENCE, is_attended
from lobby.server.matchmaking.matches import stored_header
from lobby.server.referee.evidence import stored_pieces
from lobby.server.referee.ruling import Case
from lobby.server.referee.stall_ruling import StallClock
from lobby.server.settings import LobbySettings

EXPIRED_AT_ONCE = 1000
LOOK_AGAIN = 60
"""Seconds, for a match that somebody may still be playing."""
_AWAITS_RULING = matches.c.state.in_([state for state in MatchState if state.awaits_ruling]) | (
    (matches.c.state == MatchState.ARRANGED) & matches.c.refereed & matches.c.pair.is_not(None)
)


@dataclass(frozen=True)
class PendingCase:
    case: Case
    due: float
    """Changes with every report, so it tells whether the case is still as it was read."""


def due_matches(
    connection: Connection, before: float, only_complete: bool, limit: int
) -> list[bytes]:
    which = matches.c.state == MatchState.EVIDENCE_COMPLETE if only_complete else _AWAITS_RULING
    due = sa.select(matches.c.id).where(matches.c.due <= before, which).order_by(matches.c.due)
    return list(connection.scalars(due.limit(limit)))


def keep_open_if_attended(connection: Connection, due: Sequence[bytes], now: float) -> list[bytes]:
    """Put off those that nobody has reported and somebody is still at. Returns the rest.

    A ruling on testimony alone could rest on a forgery that the opponent has had no time to answer.
    """
    reported = sa.exists().where(seats.c.match_id == matches.c.id, seats.c.reported)
    in_play = sa.select(matches.c.id).where(
        matches.c.id.in_(due), TAKES_EVIDENCE, ~reported, is_attended(now)
    )
    kept = set(connection.scalars(in_play.order_by(matches.c.id).with_for_update(of=matches)))
    connection.execute(matches.update().where(matches.c.id.in_(kept)).values(due=now + LOOK_AGAIN))
    return [match_id for match_id in due if match_id not in kept]


def read_case(
    connection: Connection, settings: LobbySettings, match_id: bytes
) -> PendingCase | None:
    """None unless the match can be ruled on now."""
    match = connection.execute(
        matches.select().where(matches.c.id == match_id, _AWAITS_RULING)
    ).first()
    if match is None or (match.state.takes_evidence and match.due > settings.clock()):
        return None
    clock = StallClock.from_bytes(match.stall_clock)
    players = connection.execute(seats.select().filter_by(match_id=match_id)).all()
    pieces = tuple((p.slot, p.fork, p.span) for p in stored_pieces(connection, match_id))
    case = Case(
        stored_header(match.header),
        pieces,
        clock,
        clock.forfeiting(settings.stall_limit),
        settings.release,
        gave_up=frozenset(seat.slot for seat in players if seat.gave_up),
        unasked=frozenset(seat.slot for seat in players if match.late and not seat.reported),
        reported=frozenset(seat.slot for seat in players if seat.reported),
    )
    return PendingCase(case, match.due)


def postpone(connection: Connection, match_id: bytes, until: float) -> None:
    this_match = matches.update().where(matches.c.id == match_id, _AWAITS_RULING)
    connection.execute(this_match.values(due=until))


def expire(connection: Connection, now: float) -> None:
    """After their week, forget the matches that nobody told of, and make other rulings final."""
    which = ~_AWAITS_RULING & matches.c.state.in_([MatchState.ARRANGED, MatchState.UNCOUNTED])
    old = sa.select(matches.c.id).where(matches.c.due <= now, which).limit(EXPIRED_AT_ONCE)
    if ids := connection.scalars(old.with_for_update(skip_locked=True)).all():
        transitions.forget(connection, matches.c.id.in_(ids))
        transitions.make_final(connection, ids)
