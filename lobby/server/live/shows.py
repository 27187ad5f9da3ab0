"""The matches that this node's viewers are watching, kept in step with the database."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby import messages
from lobby.messages.live import ShowBegins, ShowEnds, ShowPiece
from lobby.server.boards.names import SHOWN_NAME
from lobby.server.boards.results import replay
from lobby.server.db.tables import accounts, audiences, live_records, live_streams, matches, seats
from lobby.server.live.failures import logged_failure
from lobby.server.live.merging import MergedReplay
from lobby.server.match_notes import match_note
from lobby.server.matchmaking.matches import stored_header
from netcode.history import Span
from netcode.wire.packing import unpack

PIECE_BYTES = 64 * 1024
RECORDS_A_ROUND = 2000
SILENT_SECONDS = 30
"""After its streams go stale, until a match with no referee is taken to be over."""


class Show:
    """One match. Each of its messages is packed once, for all who are to get it."""

    def __init__(self, connection: Connection, match_id: bytes, release: str, now: float) -> None:
        sides = connection.execute(
            sa.select(matches.c.header, seats.c.rating, SHOWN_NAME.label("name"))
            .select_from(matches.join(seats).join(accounts))
            .where(matches.c.id == match_id)
            .order_by(seats.c.slot)
        ).all()
        header = replace(stored_header(sides[0].header), names=tuple(side.name for side in sides))
        ratings = tuple(side.rating or 0 for side in sides)
        self.match_id = match_id
        self.replay = MergedReplay(header, release)
        self.opening = messages.encode(ShowBegins(match_id, ratings, bool(header.signing_keys)))
        self.closing: bytes | None = None
        """Set once the replay is whole."""
        self._opened = now
        self._read = [0, 0]
        self._pieces: dict[int, bytes] = {}

    def piece(self, offset: int) -> tuple[bytes, int]:
        """The message that goes on from there, and the offset after it."""
        end = min(offset + PIECE_BYTES, len(self.replay.data))
        if offset not in self._pieces:
            piece = ShowPiece(offset, bytes(self.replay.data[offset:end]))
            self._pieces[offset] = messages.encode(piece)
        return self._pieces[offset], end

    def update(
        self, connection: Connection, match: Any, streams: Sequence[Any], now: float
    ) -> None:
        """`match` is its row, or None if it has been forgotten."""
        self._pieces.clear()
        if match and not match.state.is_closed:
            behind = [stream for stream in streams if stream.records > self._read[stream.slot]]
            for stream in behind:
                self._read_on(connection, stream.slot)
            self.replay.update()
            if behind or match.refereed or not self._has_stopped(streams, now):
                return
        elif match and (ruled := replay(connection, self.match_id)):
            self.replay.finish(ruled)
        note = match and match_note(match.state, match.uncounted_reason, match.pair_cap)
        self.closing = messages.encode(ShowEnds(note or ""))

    def _read_on(self, connection: Connection, streamer: int) -> None:
        unread = (
            sa.select(live_records.c.number, live_records.c.spans)
            .filter_by(match_id=self.match_id, slot=streamer)
            .where(live_records.c.number >= self._read[streamer])
            .order_by(live_records.c.number)
        )
        for number, packed in connection.execute(unread.limit(RECORDS_A_ROUND)):
            self.replay.add(streamer, [Span.from_wire(span) for span in unpack(packed)])
            self._read[streamer] = number + 1

    def _has_stopped(self, streams: Sequence[Any], now: float) -> bool:
        if streams and all(stream.finished for stream in streams):
            return True
        heard = max([self._opened, *(stream.fresh_until for stream in streams)])
        return bool(now - heard > SILENT_SECONDS)


def update_shows(connection: Connection, shows: Sequence[Show], now: float) -> None:
    ids, m = [show.match_id for show in shows], matches.c
    states = sa.select(m.id, m.state, m.refereed, m.uncounted_reason, m.pair_cap)
    rows = {row.id: row for row in connection.execute(states.where(m.id.in_(ids)))}
    streams: dict[bytes, list[Any]] = {match_id: [] for match_id in ids}
    for row in connection.execute(live_streams.select().where(live_streams.c.match_id.in_(ids))):
        streams[row.match_id].append(row)
    for show in shows:
        with logged_failure(f"show match {show.match_id.hex()}"):
            show.update(connection, rows.get(show.match_id), streams[show.match_id], now)


def note_viewers(
    connection: Connection, node: str, counts: Mapping[bytes, int], now: float
) -> None:
    connection.execute(audiences.delete().filter_by(node=node))
    if counts:
        rows = [{"match_id": match_id, "viewers": count} for match_id, count in counts.items()]
        connection.execute(audiences.insert().values(node=node, counted=now), rows)
