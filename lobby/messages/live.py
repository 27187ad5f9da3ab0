"""Live matches: what a player streams, what a viewer is sent, and the list of what is on."""

from dataclasses import dataclass

from lobby.messages.basics import Capability, SocketMessage
from netcode.history import Span

WATCH_PATH = "/watch"
WATCH_VERSION = 1
FASTEST_STREAM = 0.5
"""Seconds from one `LiveRecords` to the next."""


@dataclass(frozen=True)
class LivePlayer:
    username: str
    rating: int | None
    """Before this match. A guest has none."""


@dataclass(frozen=True)
class LiveMatch:
    id: str
    mode: str
    players: tuple[LivePlayer, ...]
    """By slot."""
    rated: bool
    refereed: bool
    """Without signatures, the lobby has only the players' word for what happens."""
    ticks: int
    score: tuple[int, ...] | None
    """The latest that both players have signed."""
    viewers: int


@dataclass(frozen=True)
class LiveRecords(SocketMessage):
    """Each slot's commands since my last. With no spans, it asks for a `StreamFrom`."""

    TAG = "live"
    NEEDS = Capability.LIVE

    match: bytes
    spans: tuple[Span, ...] = ()
    last: bool = False


@dataclass(frozen=True)
class StreamFrom(SocketMessage):
    """Where my next `LiveRecords` is to start. A private match never gets one."""

    TAG = "stream-from"
    NEEDS = Capability.LIVE

    match: bytes
    frontiers: tuple[int, ...]


@dataclass(frozen=True)
class StreamPace(SocketMessage):
    """A crowded node slows the streams of matches that nobody is watching. 0 stops a stream."""

    TAG = "stream-pace"
    NEEDS = Capability.LIVE

    match: bytes
    seconds: float


@dataclass(frozen=True)
class Watching(SocketMessage):
    """For presence only. The match comes on a socket of its own."""

    TAG = "watching"
    NEEDS = Capability.LIVE

    on: bool


@dataclass(frozen=True)
class Admitted(SocketMessage):
    """The first message on a viewer's socket, unless that is `Refused`."""

    TAG = "admitted"
    NEEDS = Capability.LIVE


@dataclass(frozen=True)
class ShowBegins(SocketMessage):
    """The pieces that follow are of this match."""

    TAG = "show"
    NEEDS = Capability.LIVE

    match: bytes
    ratings: tuple[int, ...]
    """By slot, with 0 for a player who has none."""
    refereed: bool


@dataclass(frozen=True)
class ShowPiece(SocketMessage):
    """Bytes of the match's replay. At offset 0 it starts afresh."""

    TAG = "piece"
    NEEDS = Capability.LIVE

    offset: int
    data: bytes


@dataclass(frozen=True)
class ShowEnds(SocketMessage):
    """The replay is whole. If it has an ending, that is the lobby's ruling."""

    TAG = "show-ends"
    NEEDS = Capability.LIVE

    note: str
    """Why the match does not count."""


ToViewer = Admitted | ShowBegins | ShowPiece | ShowEnds
