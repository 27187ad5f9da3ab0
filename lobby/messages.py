"""What the lobby and its clients say to each other. docs/lobby-api.md describes it in full."""

from dataclasses import dataclass, fields
from typing import Any, get_type_hints

from netcode.header import Header
from netcode.history import Span
from netcode.packing import Malformed, pack, printable, unpack

API_VERSION = 1
MAX_REPLAY_BYTES = 4 * 1024 * 1024
MAX_MESSAGE_BYTES = MAX_REPLAY_BYTES
MAX_SENTENCE = 300


class Refusal(Exception):
    """The lobby's no, in a sentence for the player. `field` names the input at fault, if any."""

    def __init__(self, message: str, status: int = 422, field: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.field = field

    @property
    def passing(self) -> bool:
        """Whether the same request may succeed later."""
        return self.status in (408, 429) or self.status >= 500


@dataclass(frozen=True)
class Standing:
    """A line of a board, which has either ratings or scores."""

    rank: int
    id: int
    username: str
    initials: str
    rating: int | None
    score: int | None
    wins: int
    losses: int
    draws: int
    provisional: bool


@dataclass(frozen=True)
class Hello:
    """The first message on a socket."""

    version: int
    token: str


@dataclass(frozen=True)
class Queue:
    """Asks for a match. Sent again after a reconnection, it finds the same place or match."""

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


@dataclass(frozen=True)
class Cancel:
    pass


@dataclass(frozen=True)
class Testimony:
    """The signed commands that I hold, by slot: an answer to a challenge, or a call for one."""

    spans: tuple[Span, ...]
    stalled: bool


@dataclass(frozen=True)
class Welcome:
    username: str


@dataclass(frozen=True)
class Queued:
    pass


@dataclass(frozen=True)
class Ticket:
    key: bytes
    """Of the Queue that this answers."""
    header: Header
    slot: int
    secret: bytes
    relay: str
    """HOST:PORT, or :PORT on the lobby's own host, or empty."""
    relay_pass: bytes
    note: str
    """Why the match is unrated, if it is."""


@dataclass(frozen=True)
class Challenge:
    """Asks for testimony."""


@dataclass(frozen=True)
class Heard:
    """The reply to each testimony."""

    frontiers: tuple[int, ...]
    """By slot, where the next testimony is to start."""
    spans: tuple[Span, ...]
    """The opponent's commands that I lack, if any."""
    seconds_left: tuple[float, ...]
    """By slot, until it forfeits."""
    again: bool


@dataclass(frozen=True)
class Verdict:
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
class Refused:
    """The last message on a socket."""

    message: str
    status: int

    def refusal(self) -> Refusal:
        return Refusal(printable(self.message, MAX_SENTENCE), self.status)


FromClient = Hello | Queue | Cancel | Testimony
FromLobby = Welcome | Queued | Ticket | Challenge | Heard | Verdict | Refused
Message = FromClient | FromLobby

_KINDS = {kind.__name__.lower(): (kind, get_type_hints(kind)) for kind in Message.__args__}


def encode(message: Message) -> bytes:
    body = {field.name: _to_wire(getattr(message, field.name)) for field in fields(message)}
    return pack((type(message).__name__.lower(), body))


def decode(data: bytes) -> Message:
    """Unknown fields are ignored, so that a later release may add some. May raise Malformed."""
    match unpack(data):
        case [str(name), dict(body)] if name in _KINDS:
            kind, types = _KINDS[name]
            try:
                message: Message = kind(
                    **{k: _checked(body[k], types[k]) for k in types & body.keys()}
                )
            except TypeError as error:
                raise Malformed(f"a {name} message lacks a field") from error
            return message
    raise Malformed("not a lobby message")


def _to_wire(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_to_wire, value))
    return value.to_wire() if isinstance(value, Header | Span) else value


def _checked(value: Any, wanted: Any) -> Any:
    if wanted in (Header, Span):
        return wanted.from_wire(value)
    if getattr(wanted, "__origin__", None) is tuple:
        if isinstance(value, tuple) and len(value) <= 2:
            return tuple(_checked(item, wanted.__args__[0]) for item in value)
    elif isinstance(value, wanted):
        return value
    raise Malformed("a field of the wrong type")
