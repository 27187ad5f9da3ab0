"""What players tell the referee: a report at the end, and testimony during a stall.

Nothing more is taken from a player who has reported, or from anybody once the evidence is complete.
But a match that was closed for want of an end is reopened by a report that comes within its week.
"""

from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Heard, Refusal, Testimony, Ticket
from lobby.messages.terms import USUAL_SECONDS
from lobby.server.accounts.accounts import Account
from lobby.server.db.database import Database
from lobby.server.db.notify import notify
from lobby.server.db.tables import matches, seats
from lobby.server.match_notes import match_note
from lobby.server.match_state import MatchState
from lobby.server.matchmaking import transitions
from lobby.server.matchmaking.matches import stored_header
from lobby.server.referee.evidence import EvidenceRecord
from lobby.server.referee.ruling import quit_tick
from lobby.server.referee.stall_ruling import StallClock
from lobby.server.settings import LobbySettings
from netcode.game import TICK_RATE, RulesError
from netcode.header import MAX_RULES_BYTES
from netcode.history import FIRST_TICK, Foul
from netcode.peer import PREDICTION_LIMIT
from netcode.replay import ReplayError, parse_replay

CLOCK_SLACK = 1.05
HEADER_BYTES = MAX_RULES_BYTES + 4096
BYTES_AT_ONCE = 256 * 1024
BYTES_A_SECOND = 32 * 1024
"""More than two players can sign. These bound a replay by the time since its match began."""


def take_report(
    database: Database, settings: LobbySettings, account: Account, data: bytes
) -> tuple[bytes, int, bool]:
    """Store a replay's commands; a second time changes nothing. May raise Refusal.

    Returns the match, the player's slot, and whether the evidence is complete.
    """
    try:
        opening = parse_replay(data[:HEADER_BYTES])
        header, slot = opening.header, opening.slot
        with database.read() as connection:
            seat = connection.execute(
                sa.select(matches, seats.c.reported)
                .join(seats)
                .where(matches.c.id == header.match_id)
                .where(seats.c.slot == slot, seats.c.account_id == account.id)
            ).first()
        if seat is None or stored_header(seat.header).fingerprint != header.fingerprint:
            raise Refusal(
                "This lobby did not issue that match to your account, or did so over a week ago.",
                403,
                "replay",
            )
        if seat.reported or not (seat.state.takes_evidence or _may_reopen(seat)):
            return header.match_id, slot, seat.state is MatchState.EVIDENCE_COMPLETE
        if not seat.refereed:
            note = match_note(seat.state, seat.uncounted_reason, seat.pair_cap)
            raise Refusal(str(note), 409, "replay")
        if len(data) > BYTES_AT_ONCE + max(settings.clock() - seat.created, 0) * BYTES_A_SECOND:
            raise Refusal("This replay holds more than can have been played.", field="replay")
        replay = parse_replay(data) if len(data) > HEADER_BYTES else opening
        record = EvidenceRecord(header, settings.open_game)
        record.take([replay.history(each) for each in range(header.rules.players)])
    except (ReplayError, RulesError) as error:
        raise Refusal(str(error), field="replay") from error
    except Foul as foul:
        raise Refusal(f"This replay is not valid: a player {foul}.", field="replay") from foul

    now = settings.clock()
    if _outruns_the_clock(record, seat.created, now):
        raise Refusal("This game is longer than the time since it began.", field="replay")
    with database.write() as connection:
        return header.match_id, slot, _store_report(connection, settings, record, slot, now)


def _outruns_the_clock(record: EvidenceRecord, created: float, now: float) -> bool:
    """Alone, only the lobby's clock keeps the pace. Two who collude could only waste its time."""
    head_start = USUAL_SECONDS if record.header.signing_keys else 0
    return max(record.frontiers) > (now - created + head_start) * TICK_RATE * CLOCK_SLACK


def _store_report(
    connection: Connection, settings: LobbySettings, record: EvidenceRecord, slot: int, now: float
) -> bool:
    match_id = record.header.match_id
    match = _lock(connection, match_id)
    if match is None or not (match.state.takes_evidence or _may_reopen(match)):
        return True
    mine = seats.update().filter_by(match_id=match_id, slot=slot, reported=False)
    if not connection.execute(mine.values(reported=True)).rowcount:
        return False
    silent = sa.select(seats.c.account_id).filter_by(match_id=match_id, reported=False)
    awaited = connection.scalars(silent).all()
    clock, state, late = StallClock.from_bytes(match.stall_clock), match.state, _may_reopen(match)
    if _shows_a_free_quit(record, slot):
        clock.concede(slot)
    if _shows_a_wait_given_up(record, slot):
        clock.excuse(1 - slot, record.frontiers[1 - slot])
    if late:
        transitions.reopen(connection, match_id, late=True)
        state = MatchState.COLLECTING_EVIDENCE
    complete = not record.merge(connection) or not awaited or late
    transitions.change_state(
        connection,
        match_id,
        state,
        _state(complete),
        stall_clock=clock.to_bytes(),
        due=now if complete else now + settings.report_wait,
    )
    # The other side is asked for evidence, in case this report comes in mid-match and is forged.
    notify(connection, awaited)
    return complete


def _shows_a_free_quit(record: EvidenceRecord, slot: int) -> bool:
    """Whether the reporter quit while, by its own account, it was not waiting for the opponent."""
    tick = quit_tick(record.histories[slot].span())
    return tick is not None and tick - min(record.frontiers) <= PREDICTION_LIMIT


def _shows_a_wait_given_up(record: EvidenceRecord, slot: int) -> bool:
    """Whether the reporter went while waiting for an opponent whose quit it had not seen."""
    held = record.frontiers[slot] - min(record.frontiers) >= PREDICTION_LIMIT
    return held and quit_tick(record.histories[1 - slot].span()) is None


class TestimonyIntake:
    """Takes one player's testimony on one match, keeping what it has checked. `take` blocks.

    `connected` is when that player's socket was opened.
    """

    def __init__(
        self, database: Database, settings: LobbySettings, ticket: Ticket, connected: float
    ) -> None:
        self.ticket = ticket
        self.evidence_complete = False
        self._database = database
        self._settings = settings
        self._connected = connected
        self._record: EvidenceRecord | None = None

    def take(self, testimony: Testimony) -> Heard:
        header, slot = self.ticket.header, self.ticket.slot
        limit = float(self._settings.stall_limit)
        record = self._record or EvidenceRecord(header, self._settings.open_game)
        self._record = None  # It is kept only if all goes well.
        try:
            record.take(testimony.spans)
        except Foul:
            # Perhaps the opponent signed two histories. The whole history will show it.
            return Heard((FIRST_TICK, FIRST_TICK), (), (limit, limit), again=True)
        held = tuple(span.frontier for span in testimony.spans)
        with self._database.write() as connection:
            match = _lock(connection, header.match_id)
            reported = _who_has_reported(connection, header.match_id)
            # More could come too late for the opponent to contradict it before the ruling.
            if match is None or not match.state.takes_evidence or slot in reported:
                return Heard(record.frontiers, (), (limit, limit), again=False)
            now = self._settings.clock()
            if _outruns_the_clock(record, match.created, now):
                raise Refusal("This match is longer than the time since it began.")
            agreed = record.merge(connection)
            clock = StallClock.from_bytes(match.stall_clock)
            other, theirs = 1 - slot, record.frontiers[1 - slot]
            clock.excuse_if_unwatched(other, theirs, match.created, self._connected)
            if clock.hear(slot, record.frontiers, testimony.stalled, now):
                both = sa.select(seats.c.account_id).filter_by(match_id=header.match_id)
                notify(connection, connection.scalars(both).all())
            # Whoever forfeits may have forged the record too, so only the other's testimony ends
            # the match. It must be as new as that player's claims, to show what they rest on.
            up_to_date = held[slot] == record.frontiers[slot]
            excused = other in reported and clock.sides[other].is_excused(theirs)
            gone = other in clock.forfeiting(limit) or excused
            complete = not agreed or (up_to_date and gone)
            changes = {"stall_clock": clock.to_bytes()} | ({"due": now} if complete else {})
            transitions.change_state(
                connection, header.match_id, match.state, _state(complete), **changes
            )
        self._record, self.evidence_complete = record, complete
        lacking = (record.histories[other].span(held[other]),) if theirs > held[other] else ()
        seconds_left = tuple(float(max(limit - charge, 0)) for charge in clock.charges())
        again = clock.is_open(now) and not complete
        excused = clock.sides[other].is_excused(theirs)
        return Heard(held, lacking, seconds_left, again, clock.may_leave(slot), excused)


def _state(evidence_complete: bool) -> MatchState:
    return MatchState.EVIDENCE_COMPLETE if evidence_complete else MatchState.COLLECTING_EVIDENCE


def _lock(connection: Connection, match_id: bytes) -> sa.Row[Any] | None:
    columns = [matches.c[name] for name in ("state", "stall_clock", "created", "due")]
    this_match = sa.select(*columns).filter_by(id=match_id)
    return connection.execute(this_match.with_for_update()).first()


def _may_reopen(match: sa.Row[Any]) -> bool:
    return match.state is MatchState.UNCOUNTED and match.due is not None


def _who_has_reported(connection: Connection, match_id: bytes) -> set[int]:
    slots = sa.select(seats.c.slot).filter_by(match_id=match_id, reported=True)
    return set(connection.scalars(slots))
