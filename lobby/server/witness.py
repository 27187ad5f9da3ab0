"""What players tell the referee: a report at the end, and testimony during a stall.

A report is its player's last word.
Once a match is ripe, nothing more is taken: both have reported, or one is convicted or forfeits.
"""

from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Heard, Refusal, Testimony, Ticket
from lobby.server.accounts import Account
from lobby.server.bell import ring
from lobby.server.database import Database
from lobby.server.evidence import Record
from lobby.server.fixtures import stored_header
from lobby.server.settings import Settings
from lobby.server.stalls import StallClock
from lobby.server.tables import State, matches, seats
from netcode.game import TICK_RATE, RulesError
from netcode.history import FIRST_TICK, Foul
from netcode.replay import ReplayError, parse_replay

CLOCK_SLACK = 1.05


def take_report(
    database: Database, settings: Settings, account: Account, data: bytes
) -> tuple[bytes, int, bool]:
    """Store a replay's commands; a second time changes nothing. May raise Refusal.

    Returns the match, the player's slot, and whether the match is ripe.
    """
    try:
        replay = parse_replay(data)
        header, slot = replay.header, replay.slot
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
        if seat.state != State.OPEN or seat.reported or seat.ripe:
            return header.match_id, slot, seat.ripe
        if seat.note:
            raise Refusal(seat.note, 409, "replay")
        record = Record(header, settings.open_game)
        record.take([replay.history(each) for each in range(header.rules.players)])
    except (ReplayError, RulesError) as error:
        raise Refusal(str(error), field="replay") from error
    except Foul as foul:
        raise Refusal(f"This replay is not valid: a player {foul}.", field="replay") from foul

    now = settings.clock()
    # In a duel the opponent keeps the pace. Alone, only the lobby's clock does.
    if (
        not header.signing_keys
        and record.frontiers[0] > (now - seat.created) * TICK_RATE * CLOCK_SLACK
    ):
        raise Refusal("This game is longer than the time since it began.", field="replay")
    with database.write() as connection:
        return header.match_id, slot, _file_report(connection, settings, record, slot, now)


def _file_report(
    connection: Connection, settings: Settings, record: Record, slot: int, now: float
) -> bool:
    match_id = record.header.match_id
    if (match := _lock_if_hearing(connection, match_id)) is None:
        return True
    mine = seats.update().filter_by(match_id=match_id, slot=slot, reported=False)
    if not connection.execute(mine.values(reported=True)).rowcount:
        return False
    silent = sa.select(seats.c.account_id).filter_by(match_id=match_id, reported=False)
    awaited = connection.scalars(silent).all()
    ripe = not record.merge(connection) or not awaited
    # The other side is challenged, in case this "report" comes in mid-match and is a forgery.
    hearing = match.hearing or StallClock().to_bytes()
    due = now if ripe else now + settings.report_wait
    connection.execute(
        matches.update().filter_by(id=match_id).values(ripe=ripe, due=due, hearing=hearing)
    )
    ring(connection, awaited)
    return ripe


class Witness:
    """One socket's side of a stall challenge. `hear` blocks."""

    def __init__(self, database: Database, settings: Settings, ticket: Ticket) -> None:
        self.ticket = ticket
        self.ripe = False
        self._database = database
        self._settings = settings
        self._record: Record | None = None

    def hear(self, testimony: Testimony) -> Heard:
        header, slot, limit = (
            self.ticket.header,
            self.ticket.slot,
            float(self._settings.stall_limit),
        )
        record, self._record = self._record or Record(header, self._settings.open_game), None
        try:
            record.take(testimony.spans)
        except Foul:
            # Perhaps the opponent told us two stories. The whole history will show it.
            return Heard((FIRST_TICK, FIRST_TICK), (), (limit, limit), again=True)
        held = tuple(span.frontier for span in testimony.spans)
        with self._database.write() as connection:
            match = _lock_if_hearing(connection, header.match_id)
            # More could come too late for the opponent to contradict it before the ruling.
            if match is None or _has_reported(connection, header.match_id, slot):
                return Heard(record.frontiers, (), (limit, limit), again=False)
            now = self._settings.clock()
            agreed = record.merge(connection)
            clock = StallClock.from_bytes(match.hearing)
            if clock.hear(slot, record.frontiers, testimony.stalled, now):
                both = sa.select(seats.c.account_id).filter_by(match_id=header.match_id)
                ring(connection, connection.scalars(both).all())
            # Whoever forfeits may have forged the record too, so the other has the last word:
            # one that is as new as any of its own claims, and so shows what those rest on.
            up_to_date = held[slot] == record.frontiers[slot]
            ripe = not agreed or (up_to_date and clock.charges()[1 - slot] >= limit)
            changes = {"hearing": clock.to_bytes()} | ({"ripe": True, "due": now} if ripe else {})
            connection.execute(matches.update().filter_by(id=header.match_id).values(changes))
        self._record, self.ripe = record, ripe
        theirs = record.histories[1 - slot]
        lacking = (theirs.span(held[1 - slot]),) if theirs.frontier > held[1 - slot] else ()
        seconds_left = tuple(float(max(limit - charge, 0)) for charge in clock.charges())
        return Heard(held, lacking, seconds_left, again=clock.is_open(now) and not ripe)


def _lock_if_hearing(connection: Connection, match_id: bytes) -> sa.Row[Any] | None:
    taking = sa.select(matches.c.hearing).filter_by(id=match_id, state=State.OPEN, ripe=False)
    return connection.execute(taking.with_for_update()).first()


def _has_reported(connection: Connection, match_id: bytes, slot: int) -> bool:
    reported = sa.select(seats.c.reported).filter_by(match_id=match_id, slot=slot)
    return bool(connection.scalar(reported))
