"""Sending my match to the lobby as it is played, for viewers."""

from typing import Any

from lobby.messages.live import FASTEST_STREAM, LiveRecords, StreamFrom, StreamPace
from netcode.history import Span
from netcode.peer import Peer

ASK_AGAIN_SECONDS = 5.0


class MatchStream:
    """No command is sent until the lobby has said where to start, and none is ever waited for."""

    def __init__(self, match_id: bytes) -> None:
        self._match_id = match_id
        self._sent_to: tuple[int, ...] | None = None
        self._pace = FASTEST_STREAM
        self._due_at = float("-inf")
        self._finished = False

    def start_over(self, now: float) -> None:
        """The connection is up again, and the last that I sent may have been lost."""
        self._sent_to, self._pace, self._due_at = None, FASTEST_STREAM, now

    def hear(self, said: StreamFrom | StreamPace, now: float) -> None:
        if said.match != self._match_id:
            return
        if isinstance(said, StreamPace):
            self._pace = said.seconds and max(said.seconds, FASTEST_STREAM)
        elif len(said.frontiers) == 2:
            self._sent_to, self._finished = said.frontiers, False
        self._due_at = now

    def due(self, peer: Peer[Any], now: float) -> LiveRecords | None:
        over = peer.outcome is not None
        ending = over and self._sent_to is not None and not self._finished
        if not self._pace or not (ending or now >= self._due_at):
            return None
        if self._sent_to is None:
            self._due_at = now + ASK_AGAIN_SECONDS
            return LiveRecords(self._match_id)
        self._due_at = now + self._pace
        spans = tuple(
            # After a crash, the lobby may have more than my journal had.
            history.span(start) if history.frontier > start else Span(start, start)
            for history, start in zip(peer.histories, self._sent_to, strict=True)
        )
        frontiers = tuple(span.frontier for span in spans)
        if self._finished or (frontiers == self._sent_to and not over):
            return None
        self._sent_to, self._finished = frontiers, over
        return LiveRecords(self._match_id, spans, over)
