"""The signed commands of an open match, from reports and from testimony.

The lobby keeps one record of each player's history, in pieces. A signed history that contradicts
it is kept whole beside it, and proves its signer a forger.
"""

import logging
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Refusal
from lobby.server.db.tables import evidence
from lobby.server.referee.ruling import PAST_THE_END, joined, quit_tick
from netcode.crypto.proof import new_history
from netcode.game import OpenGame, RulesError
from netcode.header import Header
from netcode.history import FIRST_TICK, Foul, Span
from netcode.peer import MAX_AHEAD
from netcode.wire.packing import pack

MAX_TICKS = 3 * 3600 * 60

log = logging.getLogger(__name__)


class EvidenceRecord:
    """One player's view of both histories. After any exception it is to be thrown away."""

    def __init__(self, header: Header, open_game: OpenGame) -> None:
        try:
            game = open_game(header.rules)
        except RulesError as error:
            # The lobby issued these rules, so the fault is this node's, and the evidence must keep.
            log.error("this node cannot load the mode %s: %s", header.rules.mode, error)
            cause = f"The lobby cannot load the mode {header.rules.mode} just now."
            raise Refusal(f"{cause} Its host must install it.", 503) from error
        self.header = header
        self.histories = [new_history(header, game, slot) for slot in range(game.players)]
        self._stored = [FIRST_TICK] * game.players
        self._pieces = 0
        self._first_quit = MAX_TICKS

    @property
    def frontiers(self) -> tuple[int, ...]:
        return tuple(history.frontier for history in self.histories)

    def take(self, spans: Sequence[Span]) -> None:
        """Check the player's spans as a peer would. Slow, so done outside any transaction."""
        if len(spans) != len(self.histories):
            raise Foul("is not in this match")
        # First, so that padding costs no checking. A game alone is cut to size at its ruling.
        quits = [tick for span in spans if (tick := quit_tick(span)) is not None]
        self._first_quit = min([self._first_quit, *quits])
        if len(spans) == 2 and max(s.frontier for s in spans) > self._first_quit + PAST_THE_END:
            raise Foul("went on after the end of the match")
        for history, span in zip(self.histories, spans, strict=True):
            history.extend(span)
        # The opponent would refuse such commands, and then be charged for trailing them.
        if max(self.frontiers) - min(self.frontiers) > MAX_AHEAD:
            raise Foul("ran far ahead of the match")
        if max(self.frontiers) > MAX_TICKS:
            raise Foul("played for longer than three hours")

    def merge(self, connection: Connection) -> bool:
        """Swap what is new with the database, under the match's row lock. False on a fork."""
        pieces = stored_pieces(connection, self.header.match_id, self._pieces)
        self._pieces += len(pieces)
        agreed = True
        for slot, history in enumerate(self.histories):
            if span := joined(piece.span for piece in pieces if piece.slot == slot):
                try:
                    history.extend(span)
                    self._stored[slot] = span.frontier
                except Foul:
                    self._store(connection, slot, history.span(), fork=True)
                    agreed = False
                    continue
            if history.frontier > self._stored[slot]:
                self._store(connection, slot, history.span(self._stored[slot]), fork=False)
                self._stored[slot] = history.frontier
        return agreed

    def _store(self, connection: Connection, slot: int, span: Span, fork: bool) -> None:
        place = {"match_id": self.header.match_id, "number": self._pieces, "slot": slot}
        connection.execute(evidence.insert(), place | {"fork": fork, "span": pack(span.to_wire())})
        self._pieces += 1


def stored_pieces(connection: Connection, match_id: bytes, first: int = 0) -> Sequence[Any]:
    return connection.execute(
        sa.select(evidence.c.slot, evidence.c.fork, evidence.c.span)
        .where(evidence.c.match_id == match_id, evidence.c.number >= first)
        .order_by(evidence.c.number)
    ).all()
