"""Writing a ruling down. One transaction closes the match and changes the board, or neither."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.server.boards import rating_update
from lobby.server.db.notify import notify
from lobby.server.db.tables import matches, replays, seats
from lobby.server.match_state import MatchState, Origin, UncountedReason
from lobby.server.matchmaking import transitions
from lobby.server.matchmaking.attendance import is_attended
from lobby.server.matchmaking.matches import MATCH_LIFE, capped_pairs, uncounted_columns
from lobby.server.referee.pending import LOOK_AGAIN, PendingCase, postpone
from lobby.server.referee.ruling import Ruling
from lobby.server.settings import LobbySettings
from lobby.server.tournaments.rulings import note_ruling
from netcode.game import Result


def settle(
    connection: Connection, settings: LobbySettings, pending: PendingCase, ruling: Ruling
) -> MatchState | None:
    """Under Lock.BOARDS. Returns the match's new state, if it has one."""
    match_id, now = pending.case.header.match_id, settings.clock()
    unchanged = matches.select().filter_by(id=match_id, due=pending.due)
    match = connection.execute(unchanged.with_for_update()).first()
    if match is None or match.state.is_closed:
        return None
    reason = ruling.uncounted_reason or match.unrated_reason
    undecided = ruling.open_ended and match.state.takes_evidence
    attended = sa.select(is_attended(now)).select_from(matches).where(matches.c.id == match_id)
    if undecided and not ruling.has_a_quit and connection.scalar(attended):
        # A report cut short must not end a match that the other side is still playing.
        postpone(connection, match_id, now + LOOK_AGAIN)
        return None
    if not reason and match.pair and capped_pairs(connection, settings, [match.pair], now):
        reason = UncountedReason.PAIR_CAP
    in_order = seats.select().filter_by(match_id=match_id).order_by(seats.c.slot)
    players = connection.execute(in_order).all()
    ids = [seat.account_id for seat in players]
    changes = (
        []
        if reason
        else rating_update.apply_result(
            connection, match.mode, ids, ruling.outcome.results, ruling.score
        )
    )
    results = settings.results_of(match.mode, ruling.outcome)
    _fill_seats(connection, match_id, ruling, results, changes, now)
    state = MatchState.UNCOUNTED if reason else MatchState.COUNTED
    ending: dict[str, Any] = {
        "settled": now,
        "ticks": ruling.ticks,
        "reason": ruling.outcome.reason,
    }
    if ruling.open_ended and not all(seat.reported for seat in players):
        # A report may be waiting on a disk. If nothing ended the match, it may even still be on.
        ending["due"] = match.created + MATCH_LIFE
        if reason is UncountedReason.NEVER_BEGAN:
            # Or one who was cut off in the countdown would lose by handing in a few more ticks.
            ending["stall_clock"] = pending.case.clock.forgiven().to_bytes()
        if undecided and not any(seat.gave_up for seat in players):
            ending["secret"] = match.secret
    transitions.change_state(
        connection, match_id, match.state, state, **ending, **uncounted_columns(reason, settings)
    )
    if not match.private:
        connection.execute(replays.insert().values(match_id=match_id, data=ruling.replay))
    if match.origin is Origin.TOURNAMENT:
        note_ruling(connection, settings, match, ruling.outcome, ruling.score)
    notify(connection, ids)
    return state


def _fill_seats(
    connection: Connection,
    match_id: bytes,
    ruling: Ruling,
    results: Sequence[Result],
    changes: Sequence[rating_update.BoardChange],
    now: float,
) -> None:
    for slot, result in enumerate(results):
        score = rating_update.bounded(ruling.score[slot])
        change = asdict(changes[slot]) if changes else {}
        seat = seats.update().filter_by(match_id=match_id, slot=slot)
        change |= {"left_countdown": True} if slot in ruling.left_countdown else {}
        connection.execute(seat.values(settled=now, result=result.value, score=score, **change))
