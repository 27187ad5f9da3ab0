"""My side of the story when a rated match stalls: what to tell the lobby, and when."""

from typing import Any

from lobby.messages import Heard, Testimony
from netcode.history import FIRST_TICK
from netcode.peer import Peer

COMPLAIN_AFTER = 0.5
TESTIFY_EVERY = 0.15
UNANSWERED_AFTER = 5.0


class Testifier:
    """Testifies while play is held up or the lobby asks, each time from where it left off."""

    def __init__(self) -> None:
        self._requested = False
        self._heard_to: tuple[int, ...] = (FIRST_TICK, FIRST_TICK)
        self._due_at = float("-inf")

    def start_over(self, now: float) -> None:
        """The connection is up again, perhaps to a node that has heard nothing."""
        self._heard_to, self._due_at = (FIRST_TICK, FIRST_TICK), now

    def note_request(self) -> None:
        self._requested = True

    def note_reply(self, heard: Heard, now: float) -> None:
        self._heard_to, self._requested = heard.frontiers, heard.again
        self._due_at = now + TESTIFY_EVERY

    def due(self, peer: Peer[Any], now: float) -> Testimony | None:
        stalled = peer.outcome is None and peer.pause.seconds >= COMPLAIN_AFTER
        if not (stalled or self._requested) or now < self._due_at:
            return None
        # Owed until it is answered, so that the lobby learns of a pause that ended unseen.
        self._due_at, self._requested = now + UNANSWERED_AFTER, True
        held = zip(peer.histories, self._heard_to, strict=True)
        spans = tuple(history.span(min(since, history.frontier)) for history, since in held)
        return Testimony(spans, stalled)
