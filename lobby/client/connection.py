"""A player's connection to the lobby, kept up through outages. No I/O and no clock here."""

import logging
from collections import deque
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext, suppress
from enum import Enum, auto
from random import Random

from lobby import messages
from lobby.client.access import (
    NOT_A_LOBBY,
    TOO_OLD,
    LobbyAccess,
    LobbySocket,
    Presence,
    Unreachable,
)
from lobby.messages import (
    API_VERSION,
    CAPABILITIES,
    Cancel,
    FromClient,
    Hello,
    MatchRequest,
    Message,
    Queued,
    Refusal,
    Refused,
    Testimony,
    Ticket,
    UnknownMessage,
    Welcome,
)
from lobby.messages.challenging import Inbox, NoMatch
from lobby.messages.fields import with_printable_text
from netcode.wire.packing import Malformed

RETRY_SECONDS = (0.3, 1.0)
"""Drawn from this range, so that a restarted lobby is not met by everybody at once."""
TURNED_AWAY_PATIENCE = 5
"""Times as long, for a newcomer whom a full or busy lobby has refused."""
ASK_AGAIN_SECONDS = 2.0
MAX_UNREAD = 1024
FIRST_PRESENCE_SECONDS = 1.5
PRESENCE_SECONDS = 5.0

log = logging.getLogger(__name__)


class LobbyState(Enum):
    DISCONNECTED = auto()
    """Until the next attempt is due."""
    CONNECTING = auto()
    WELCOMED = auto()
    """The lobby knows who I am. I have no request for a match, or it has yet to answer."""
    QUEUED = auto()
    TICKETED = auto()
    FAILED = auto()
    CLOSED = auto()


class LobbyConnection:
    """Reconnects by itself and asks again under the same key, which finds the same match.

    It lasts while a login is in use, so the menus and a match may share one. If they run on two
    threads, it needs a `lock` that is re-entrant.
    """

    def __init__(
        self,
        access: LobbyAccess,
        asked: MatchRequest | None,
        chance: Random,
        lock: AbstractContextManager[object] | None = None,
    ) -> None:
        self.state = LobbyState.DISCONNECTED
        self.trouble: Refusal | None = None
        """Why there is no connection just now or, once FAILED, why there will be none."""
        self.hold: str | None = None
        """Why my request must wait, and how long. It keeps asking."""
        self.dismissal: Refusal | None = None
        """Why my latest request has ended without a match."""
        self.inbox = Inbox()
        self.presence: Presence | None = None
        self.capabilities: tuple[str, ...] = ()
        """The lobby's, as of its latest welcome."""
        self._access = access
        self._asked = asked
        self._chance = chance
        self._lock = lock or nullcontext()
        self._news: deque[Message] = deque(maxlen=MAX_UNREAD)
        self._socket: LobbySocket | None = None
        self._ever_welcomed = False
        self._connect_at = self._insist_until = float("-inf")
        self._ask_again_at: float | None = None
        self._counting: Future[Presence] | None = None
        self._count_at: float | None = None

    @property
    def is_up(self) -> bool:
        return self.state in (LobbyState.WELCOMED, LobbyState.QUEUED, LobbyState.TICKETED)

    @property
    def is_queued(self) -> bool:
        return self.state is LobbyState.QUEUED

    @property
    def is_reconnecting(self) -> bool:
        return self.state in (LobbyState.DISCONNECTED, LobbyState.CONNECTING)

    def ask(self, asked: MatchRequest | None) -> None:
        """Give up the present place or ticket, and ask afresh. None asks for nothing."""
        with self._lock:
            self._asked, self._ask_again_at = asked, None
            self.hold = self.dismissal = None
            self._news.clear()
            if self.is_up:
                self._enter(LobbyState.WELCOMED)
            if asked:
                self._send_request()
            else:
                self._send(Cancel())

    def insist(self, until: float) -> None:
        """Until then, try again even if the lobby has never answered this connection."""
        self._insist_until = until

    def say(self, message: FromClient) -> None:
        """Lost unless the connection is up, and the lobby can take it."""
        with self._lock:
            if self.is_up and messages.may_send(message, self.capabilities):
                self._send(message)

    def testify(self, testimony: Testimony) -> None:
        """Lost unless TICKETED. A Ticket marks each time that the connection is up again."""
        with self._lock:
            if self.state is LobbyState.TICKETED:
                self._send(testimony)

    def keep_up(self, now: float) -> None:
        """Do what is due. What is said about my request or my match waits for `update`."""
        with self._lock:
            if self.state is LobbyState.DISCONNECTED and now >= self._connect_at:
                self._connect()
            if self._ask_again_at is not None and now >= self._ask_again_at:
                self._send_request()
            try:
                while self._socket and (data := self._socket.receive()) is not None:
                    self._read(data, now)
            except Refusal as refusal:
                self._lose(refusal, now)
            self._count_players(now)

    def update(self, now: float) -> list[Message]:
        """Do what is due, and return what the lobby has said about my request or my match."""
        with self._lock:
            self.keep_up(now)
            return [self._news.popleft() for _ in range(len(self._news))]

    def close(self) -> None:
        with self._lock:
            self._hang_up(LobbyState.CLOSED)

    def _connect(self) -> None:
        self._socket = self._access.open_socket()
        self._enter(LobbyState.CONNECTING)
        self._send(Hello(API_VERSION, self._access.token, CAPABILITIES))
        self._send_request()

    def _send_request(self) -> None:
        """One that an older lobby would choke on waits for the welcome."""
        asked, self._ask_again_at = self._asked, None
        if asked is None or (asked.NEEDS and not self.is_up):
            return
        if messages.may_send(asked, self.capabilities):
            self._send(asked)
        else:
            self._asked, self.dismissal = None, Refusal(TOO_OLD, 404)

    def _send(self, message: Message) -> None:
        if self._socket:
            self._socket.send(messages.encode(message))

    def _read(self, data: bytes, now: float) -> None:
        try:
            message = messages.decode(data)
        except UnknownMessage:
            return
        except Malformed as error:
            raise Unreachable(self._access.lobby, NOT_A_LOBBY) from error
        match message:
            case Refused():
                self.hold = str(message.refusal()) if message.wait > 0 else None
                raise message.refusal()
            case Welcome():
                self._ever_welcomed, self.trouble = True, None
                self.capabilities = message.capabilities
                self._enter(LobbyState.WELCOMED)
                if self._asked and self._asked.NEEDS:
                    self._send_request()
            case Inbox():
                self.inbox = with_printable_text(message)
            case Queued():
                if self.state is LobbyState.WELCOMED and self._asked:
                    self._enter(LobbyState.QUEUED)
            case Ticket() | NoMatch() if not self._asked or message.key != self._asked.key:
                pass  # For a request that I have since given up.
            case NoMatch():
                self._hear_no_match(message.refusal(), now)
            case Ticket():
                self._enter(LobbyState.TICKETED)
                self._news.append(message)
            case _:
                self._news.append(message)

    def _hear_no_match(self, refusal: Refusal, now: float) -> None:
        log.info("no match: status %d", refusal.status)
        self._enter(LobbyState.WELCOMED)
        if refusal.passing:
            self.hold, self._ask_again_at = str(refusal), now + ASK_AGAIN_SECONDS
        else:
            self._asked, self.hold, self.dismissal = None, None, refusal

    def _lose(self, refusal: Refusal, now: float) -> None:
        self.trouble, unreachable = refusal, isinstance(refusal, Unreachable)
        if unreachable:
            self.hold = None
        # Not the lobby's own sentence, which may quote a room code.
        log.info("lost: %s", refusal if unreachable else f"refused with {refusal.status}")
        # An address that has never worked is more likely wrong than down.
        known = self._ever_welcomed or now < self._insist_until
        if not refusal.passing or (unreachable and not known):
            self._hang_up(LobbyState.FAILED)
            return
        patience = 1 if known else TURNED_AWAY_PATIENCE
        self._connect_at = now + patience * self._chance.uniform(*RETRY_SECONDS)
        self._hang_up(LobbyState.DISCONNECTED)

    def _hang_up(self, state: LobbyState) -> None:
        if self._socket:
            self._socket.close()
            self._socket = None
        self.inbox = Inbox()
        self._enter(state)

    def _count_players(self, now: float) -> None:
        if self._counting and self._counting.done():
            with suppress(Refusal):
                self.presence = self._counting.result()
            self._counting = self._count_at = None
        if self._count_at is None:
            self._count_at = now + (PRESENCE_SECONDS if self.presence else FIRST_PRESENCE_SECONDS)
        if self.state is LobbyState.QUEUED and not self._counting and now >= self._count_at:
            self._counting = self._access.presence()

    def _enter(self, state: LobbyState) -> None:
        if state is not self.state:
            log.info("%s -> %s", self.state.name, state.name)
            self.state = state
        if state in (LobbyState.QUEUED, LobbyState.TICKETED):
            self.hold = None
