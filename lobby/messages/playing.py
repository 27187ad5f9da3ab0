"""The kinds of message that every release knows: from the hello, by the queue, to the verdict."""

from dataclasses import dataclass, field

from lobby.messages.basics import MAX_SENTENCE, Refusal, SocketMessage
from lobby.messages.terms import Terms
from netcode.header import Header
from netcode.history import Span
from netcode.wire.packing import printable


@dataclass(frozen=True)
class Hello(SocketMessage):
    """The first message on a socket."""

    TAG = "hello"

    version: int
    token: str = field(repr=False)
    capabilities: tuple[str, ...] = ()


@dataclass(frozen=True)
class Queue(SocketMessage):
    """Asks for a match. Sent again after a reconnection, it finds the same place or match."""

    TAG = "queue"

    key: bytes
    """The public signing key, new for each match."""
    protocol: int
    mode: str
    mode_version: int
    bot: bool = False
    room: str = ""
    rules: bytes = b""
    """In a private room, the packed rules that I propose."""
    earlier_key: bytes = b""
    """After a no-show, the key under which I first waited."""
    terms: Terms | None = None
    """In a private room, what `rules` are in words."""


@dataclass(frozen=True)
class Cancel(SocketMessage):
    TAG = "cancel"


@dataclass(frozen=True)
class Testimony(SocketMessage):
    """The signed commands that I hold, by slot: a complaint, or the answer to a request."""

    TAG = "testimony"

    spans: tuple[Span, ...]
    stalled: bool


@dataclass(frozen=True)
class Welcome(SocketMessage):
    TAG = "welcome"

    username: str
    capabilities: tuple[str, ...] = ()


@dataclass(frozen=True)
class Queued(SocketMessage):
    TAG = "queued"


@dataclass(frozen=True)
class Ticket(SocketMessage):
    TAG = "ticket"

    key: bytes
    """Of the Queue that this answers."""
    header: Header
    slot: int
    secret: bytes = field(repr=False)
    relay: str
    """HOST:PORT, or :PORT on the lobby's own host, or empty."""
    relay_pass: bytes = field(repr=False)
    note: str
    """Why the match is unrated, if it is."""
    gateway: bool = False
    """Whether the relay can also be reached as a WebSocket at /relay."""
    relay_down: bool = False
    """Whether the lobby itself cannot reach the relay just now."""
    ratings: tuple[int, ...] = ()
    """By slot, with 0 for a player who has none."""
    best_of: int = 1
    series: tuple[int, ...] = ()
    """By slot, the wins so far in this series or run of rematches, as far as the lobby knows."""
    may_rematch: bool = False
    may_greet: bool = False


@dataclass(frozen=True)
class EvidenceRequest(SocketMessage):
    """Asks for testimony."""

    TAG = "challenge"


@dataclass(frozen=True)
class Heard(SocketMessage):
    """The reply to each testimony."""

    TAG = "heard"

    frontiers: tuple[int, ...]
    """By slot, where the next testimony is to start."""
    spans: tuple[Span, ...]
    """The opponent's commands that I lack, if any."""
    seconds_left: tuple[float, ...]
    """By slot, until it forfeits."""
    again: bool
    may_leave: bool = False
    """If I leave before I play on, the match does not count."""
    opponent_may_leave: bool = False
    """Then waiting cannot win the match."""


@dataclass(frozen=True)
class Verdict(SocketMessage):
    TAG = "verdict"

    match: str
    results: tuple[str, ...]
    reason: str
    score: int
    before: int | None
    """My rating or best score before the match, and then after it, if it counted."""
    after: int | None
    note: str
    """Why it did not count."""


@dataclass(frozen=True)
class Refused(SocketMessage):
    """The last message on a socket."""

    TAG = "refused"

    message: str
    status: int
    wait: float = 0.0
    """Above 0, nothing is wrong: this account may queue in about so many seconds."""

    def refusal(self) -> Refusal:
        return Refusal(printable(self.message, MAX_SENTENCE), self.status)
