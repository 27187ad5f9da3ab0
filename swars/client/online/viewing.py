"""A viewer's socket to the lobby, kept up through outages. No I/O and no clock here."""

import logging
from collections import deque
from collections.abc import Callable
from random import Random

from lobby import messages
from lobby.client.access import LobbySocket, Unreachable
from lobby.client.connection import RETRY_SECONDS, TURNED_AWAY_PATIENCE
from lobby.messages import MAX_SENTENCE, Refusal, Refused, UnknownMessage
from lobby.messages.live import WATCH_VERSION, ShowBegins, ShowEnds, ShowPiece
from netcode.history import Foul
from netcode.replay import ReplayError
from netcode.spectate.assembly import ReplayAssembly
from netcode.wire.packing import Malformed, printable
from swars.client.match.request import WatchChoice
from swars.modes.registry import open_game

MAX_AWAITING = 4

log = logging.getLogger(__name__)


class ArrivingMatch:
    def __init__(self, begins: ShowBegins) -> None:
        self.begins = begins
        self.assembly = ReplayAssembly(open_game)
        self.is_false = False
        """It holds something that no honest player sends, and is taken no further."""
        self.note: str | None = None
        """Set, if only to nothing, once the whole match has come."""

    def take(self, said: ShowPiece | ShowEnds) -> None:
        """May raise RulesError."""
        if isinstance(said, ShowEnds):
            self.note = printable(said.note, MAX_SENTENCE)
        elif said.offset == 0 or not self.is_false:
            try:
                self.is_false = not self.assembly.take(said.offset, said.data)
            except (Malformed, ReplayError, Foul) as error:
                log.info("the live match cannot be played on: %s", error)
                self.is_false = True


class ViewerSocket:
    """After an outage it returns to the match that it was getting, before any other."""

    def __init__(
        self,
        open_socket: Callable[[dict[str, str]], LobbySocket],
        choice: WatchChoice,
        chance: Random,
    ) -> None:
        self.matches: deque[ArrivingMatch] = deque(maxlen=MAX_AWAITING)
        """Those that have begun to come, for the caller to take."""
        self.trouble: Refusal | None = None
        """Why nothing is coming just now or, once `is_over`, why nothing more will."""
        self.is_over = False
        self._open_socket = open_socket
        self._choice = choice
        self._chance = chance
        self._socket: LobbySocket | None = None
        self._latest: ArrivingMatch | None = None
        self._returning = self._ever_answered = False
        self._connect_at = float("-inf")

    def update(self, now: float) -> None:
        """May raise RulesError."""
        if not (self._socket or self.is_over) and now >= self._connect_at:
            self._socket = self._open_socket(self._query())
        try:
            while self._socket and (data := self._socket.receive()) is not None:
                self._read(data)
        except Refusal as refusal:
            self._lose(refusal, now)

    def close(self) -> None:
        self.is_over = True
        self._hang_up()

    def _query(self) -> dict[str, str]:
        query, latest = {"version": str(WATCH_VERSION)}, self._latest
        self._returning = latest is not None and latest.note is None
        if latest and self._returning:
            return query | {"match": latest.begins.match.hex()}
        wish = {"match": self._choice.match, "follow": self._choice.follow}
        wish["again"] = "1" if latest else ""
        return query | {name: value for name, value in wish.items() if value}

    def _read(self, data: bytes) -> None:
        try:
            message = messages.decode(data)
        except UnknownMessage:
            return
        except Malformed as error:
            raise Refusal("The lobby sent something that is not a match.", 400) from error
        if isinstance(message, Refused):
            raise message.refusal()
        self._ever_answered, self.trouble = True, None
        if isinstance(message, ShowBegins) and not self._returning:
            self._latest = ArrivingMatch(message)
            self.matches.append(self._latest)
        elif isinstance(message, ShowPiece | ShowEnds) and self._latest:
            self._latest.take(message)
        if isinstance(message, ShowEnds):
            self.is_over = not self._choice.goes_on
            if self.is_over or self._returning:
                self._hang_up()

    def _lose(self, refusal: Refusal, now: float) -> None:
        log.info("the viewer's socket is lost: status %d", refusal.status)
        self._hang_up()
        self.trouble, unreachable = refusal, isinstance(refusal, Unreachable)
        # An address that has never worked is more likely wrong than down.
        self.is_over = not refusal.passing or (unreachable and not self._ever_answered)
        patience = 1 if unreachable else TURNED_AWAY_PATIENCE
        self._connect_at = now + patience * self._chance.uniform(*RETRY_SECONDS)

    def _hang_up(self) -> None:
        if self._socket:
            self._socket.close()
            self._socket = None
