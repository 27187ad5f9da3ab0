"""Each player's stream in the database. The two are kept apart, so neither can spoil the other."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import MAX_REPLAY_BYTES, Ticket
from lobby.messages.live import LiveRecords
from lobby.server.db.database import Database, batches, upsert
from lobby.server.db.tables import audiences, live_records, live_streams, matches
from lobby.server.live.listing import AUDIENCE_SECONDS, IS_OPEN
from lobby.server.live.tips import Tip, agreed_score, packed_tips, stored_tips
from netcode.game import TICK_RATE
from netcode.history import FIRST_TICK, Foul, Span
from netcode.peer import MAX_AHEAD
from netcode.wire.packing import pack

BYTES_AT_ONCE = 64 * 1024
BYTES_A_SECOND = 8 * 1024
"""More than two players may order."""
SMALLEST_RECORD = 256
"""What a row counts for, however little it holds."""
CLOCK_SLACK, HEAD_START = 1.05, 10
FRESH_SECONDS = 15
"""Of silence, beyond the stream's pace, before its match is no longer listed."""
UNREFEREED_SECONDS = 60
"""No ruling ends such a match, so its streams are kept for this long after they go stale."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Delivery:
    """What one player has sent since the last round."""

    ticket: Ticket
    said: Sequence[LiveRecords]
    pace: float


@dataclass
class StoredStream:
    match_id: bytes
    slot: int
    tips: list[Tip] = field(default_factory=lambda: [Tip(), Tip()])
    records: int = 0
    size: int = 0
    score: bytes | None = None
    score_tick: int = FIRST_TICK
    finished: bool = False
    unwritten: list[dict[str, Any]] = field(default_factory=list)

    @property
    def frontiers(self) -> tuple[int, ...]:
        return tuple(tip.frontier for tip in self.tips)

    def add(self, said: LiveRecords, ticket: Ticket, now: float) -> None:
        """Its spans start at the frontiers or before. On a Foul nothing is added."""
        spans = [*map(_beyond, said.spans, self.frontiers)]
        header, ends = ticket.header, [span.frontier for span in spans]
        if max(ends) > (now - header.date + HEAD_START) * TICK_RATE * CLOCK_SLACK:
            raise Foul("ran ahead of the clock")
        if max(ends) - min(ends) > MAX_AHEAD:
            raise Foul("ran far ahead of the match")
        packed = pack([span.to_wire() for span in spans])
        size = self.size + max(len(packed), SMALLEST_RECORD)
        if size > allowance(ticket, now):
            raise Foul("sent more than can have been played")
        self.tips = [self.tips[slot].after(span, header, slot) for slot, span in enumerate(spans)]
        place = {"match_id": self.match_id, "slot": self.slot, "number": self.records}
        self.unwritten.append(place | {"spans": packed})
        self.records, self.size, self.finished = self.records + 1, size, said.last
        if header.signing_keys and (agreed := agreed_score(self.tips)):
            self.score_tick, self.score = agreed[0], pack(agreed[1])

    def row(self, fresh_until: float) -> dict[str, Any]:
        names = "match_id", "slot", "records", "size", "score", "score_tick", "finished"
        return {name: getattr(self, name) for name in names} | {
            "tips": packed_tips(self.tips),
            "ticks": min(self.frontiers),
            "fresh_until": fresh_until,
        }


def allowance(ticket: Ticket, now: float) -> float:
    """The most bytes that a stream of this match may have brought by now."""
    return min(BYTES_AT_ONCE + max(now - ticket.header.date, 0) * BYTES_A_SECOND, MAX_REPLAY_BYTES)


def store(
    database: Database, deliveries: Sequence[Delivery], now: float
) -> list[tuple[int, ...] | None]:
    """For each: the frontiers if its player must be told them, or else (). None stops the stream.

    Signatures are checked outside the one transaction.
    """
    with database.read() as connection:
        streams = _streams_of(connection, [each.ticket.header.match_id for each in deliveries])
    answers: list[tuple[int, ...] | None] = []
    rows = {}
    for each in deliveries:
        stream = streams.get((each.ticket.header.match_id, each.ticket.slot))
        answers.append(_take(stream, each, now) if stream else None)
        if stream and stream.unwritten:
            fresh_until = now if stream.finished else now + each.pace + FRESH_SECONDS
            rows[stream.match_id, stream.slot] = stream.row(fresh_until)
    if rows:
        with database.write() as connection:
            records = [record for key in sorted(rows) for record in streams[key].unwritten]
            connection.execute(upsert(connection, live_records).on_conflict_do_nothing(), records)
            insert = upsert(connection, live_streams)
            news = {c.name: insert.excluded[c.name] for c in live_streams.c if not c.primary_key}
            connection.execute(
                insert.on_conflict_do_update(index_elements=live_streams.primary_key, set_=news),
                [rows[key] for key in sorted(rows)],
            )
    return answers


def watched_matches(connection: Connection, now: float) -> set[bytes]:
    counted = audiences.c.counted > now - AUDIENCE_SECONDS
    return set(connection.scalars(sa.select(audiences.c.match_id).where(counted)))


def clear_up(database: Database, now: float) -> None:
    """Delete all that is kept of the matches that are over. It writes only if there are some."""
    s, forgotten = live_streams.c, audiences.c.counted < now - 2 * AUDIENCE_SECONDS
    lately = matches.c.refereed | (sa.func.max(s.fresh_until) > now - UNREFEREED_SECONDS)
    still_on = (
        sa.select(s.match_id)
        .join(matches, matches.c.id == s.match_id)
        .where(IS_OPEN)
        .group_by(s.match_id, matches.c.refereed)
        .having(lately)
    )
    with database.read() as connection:
        over = connection.scalars(sa.select(s.match_id).except_(still_on)).all()
        if not (over or connection.scalar(sa.select(sa.exists().where(forgotten)))):
            return
    with database.write() as connection:
        connection.execute(audiences.delete().where(forgotten))
        for some in batches(over):
            for table in (live_records, live_streams):
                connection.execute(table.delete().where(table.c.match_id.in_(some)))


def _beyond(span: Span, frontier: int) -> Span:
    """On a slow line, a player who has been told twice where to start sends some ticks twice."""
    if span.frontier <= frontier:
        return Span(frontier, frontier)
    entries = tuple(entry for entry in span.entries if entry.tick > frontier)
    return Span(frontier, span.frontier, entries, span.signature)


def _streams_of(
    connection: Connection, ids: Sequence[bytes]
) -> dict[tuple[bytes, int], StoredStream]:
    """Of those matches that are open to viewers, and not over."""
    public = sa.select(matches.c.id).where(matches.c.id.in_(ids), IS_OPEN, ~matches.c.private)
    streams = {
        (match_id, slot): StoredStream(match_id, slot)
        for match_id in connection.scalars(public)
        for slot in (0, 1)
    }
    for row in connection.execute(live_streams.select().where(live_streams.c.match_id.in_(ids))):
        if (key := (row.match_id, row.slot)) in streams:
            progress = row.records, row.size, row.score, row.score_tick, row.finished
            streams[key] = StoredStream(*key, stored_tips(row.tips), *progress)
    return streams


def _take(stream: StoredStream, delivery: Delivery, now: float) -> tuple[int, ...] | None:
    out_of_step = False
    for said in delivery.said:
        pairs = zip(said.spans, stream.frontiers, strict=False)
        out_of_step = len(said.spans) != 2 or any(span.start > end for span, end in pairs)
        if not out_of_step:
            try:
                stream.add(said, delivery.ticket, now)
            except Foul as foul:
                name = delivery.ticket.header.names[stream.slot]
                log.warning("stream of %s stopped: %s %s", stream.match_id.hex(), name, foul)
                return None
    return stream.frontiers if out_of_step else ()
