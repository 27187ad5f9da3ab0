"""Writing a ruling down. One transaction closes the match and changes the board, or neither."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.server import ratings
from lobby.server.bell import ring
from lobby.server.evidence import stored_pieces
from lobby.server.fixtures import MATCH_LIFE, capped_note, capped_pairs, stored_header
from lobby.server.judge import UNFINISHED, Case, Ruling
from lobby.server.ratings import NEWCOMER, Skill
from lobby.server.settings import Settings
from lobby.server.stalls import StallClock
from lobby.server.tables import State, evidence, matches, replays, seats
from netcode.game import Result


@dataclass(frozen=True)
class Docket:
    case: Case
    due: float
    """Changes with every report, so it tells whether the case is still as it was read."""


def due_matches(connection: Connection, before: float, only_ripe: bool, limit: int) -> list[bytes]:
    due = sa.select(matches.c.id).where(matches.c.due <= before).order_by(matches.c.due)
    due = due.where(matches.c.hearing.is_not(None))
    return list(connection.scalars((due.where(matches.c.ripe) if only_ripe else due).limit(limit)))


def read_case(connection: Connection, settings: Settings, match_id: bytes) -> Docket | None:
    match = connection.execute(matches.select().filter_by(id=match_id, state=State.OPEN)).first()
    if match is None or not (match.ripe or match.due <= settings.clock()):
        return None
    charges = StallClock.from_bytes(match.hearing).charges()
    stalled = frozenset(s for s, charge in enumerate(charges) if charge >= settings.stall_limit)
    pieces = tuple((p.slot, p.fork, p.span) for p in stored_pieces(connection, match_id))
    return Docket(Case(stored_header(match.header), pieces, stalled, settings.release), match.due)


def forget_unplayed(connection: Connection, now: float) -> None:
    """Drop old matches that nobody reported on: no-shows, unrated ones and unused seeds."""
    old = sa.select(matches.c.id).where(matches.c.due <= now, matches.c.hearing.is_(None))
    connection.execute(matches.delete().where(matches.c.id.in_(old.limit(1000))))


def settle(
    connection: Connection, settings: Settings, docket: Docket, ruling: Ruling
) -> State | None:
    """Under Lock.BOARDS. Returns the match's new state, if it has one."""
    match_id, now = docket.case.header.match_id, settings.clock()
    unchanged = matches.select().filter_by(id=match_id, state=State.OPEN, due=docket.due)
    if (match := connection.execute(unchanged.with_for_update()).first()) is None:
        return None
    this_match = matches.update().filter_by(id=match_id)
    expires = match.created + MATCH_LIFE
    if ruling.note == UNFINISHED and not match.ripe and now < expires:
        # A report cut short must not end a match that the other side is still playing.
        connection.execute(this_match.values(due=expires))
        return None
    players = sa.select(seats.c.account_id).filter_by(match_id=match_id).order_by(seats.c.slot)
    ids = connection.scalars(players).all()
    note = ruling.note
    if not note and match.pair and capped_pairs(connection, settings, [match.pair], now):
        note = capped_note(settings)
    changes = [{} for _ in ids] if note else _change_board(connection, match.mode, ids, ruling)
    for slot, change in enumerate(changes):
        connection.execute(
            seats.update()
            .filter_by(match_id=match_id, slot=slot)
            .values(settled=now, result=ruling.outcome.results[slot].value, **change)
            .values(score=ratings.bounded(ruling.score[slot]))
        )
    state = State.UNCOUNTED if note else State.COUNTED
    connection.execute(
        this_match.values(state=state.value, note=note, settled=now, ticks=ruling.ticks).values(
            reason=ruling.outcome.reason, due=None, secret=None, hearing=None
        )
    )
    connection.execute(replays.insert().values(match_id=match_id, data=ruling.replay))
    connection.execute(evidence.delete().filter_by(match_id=match_id))
    ring(connection, ids)
    return state


def _change_board(
    connection: Connection, mode: str, ids: Sequence[int], ruling: Ruling
) -> list[dict[str, Any]]:
    results: Sequence[Result] = ruling.outcome.results
    stored = [ratings.load(connection, account_id, mode) for account_id in ids]
    if len(ids) == 1:
        before = [stored[0] or Skill(0)]
        after = [ratings.after_solo(before[0], results[0], ruling.score[0])]
    else:
        before = [skill or NEWCOMER for skill in stored]
        after = ratings.after_duel(before, results)
    for account_id, old, new in zip(ids, stored, after, strict=True):
        ratings.store(connection, account_id, mode, old, new)
    return [
        {
            "points_before": old.points,
            "points_after": new.points,
            "mu_change": (new.mu or 0) - (old.mu or 0),
            "sigma_change": (new.sigma or 0) - (old.sigma or 0),
        }
        for old, new in zip(before, after, strict=True)
    ]


def postpone(connection: Connection, match_id: bytes, until: float) -> None:
    connection.execute(matches.update().filter_by(id=match_id, state=State.OPEN).values(due=until))
