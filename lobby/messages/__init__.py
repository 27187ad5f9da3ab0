"""What the lobby and its clients say to each other. docs/lobby-api.md describes it in full."""

from collections.abc import Collection

from lobby.messages.basics import (
    API_VERSION,
    CAPABILITIES,
    LONG_PAUSE,
    MAX_MESSAGE_BYTES,
    MAX_REPLAY_BYTES,
    MAX_SENTENCE,
    Capability,
    Refusal,
    SocketMessage,
    Standing,
    UnknownMessage,
)
from lobby.messages.challenging import (
    AcceptChallenge,
    AskRematch,
    Challenge,
    Decline,
    Greet,
    Inbox,
    NoMatch,
)
from lobby.messages.fields import from_fields, to_fields
from lobby.messages.live import LiveRecords, StreamFrom, StreamPace, ToViewer, Watching
from lobby.messages.playing import (
    Cancel,
    EvidenceRequest,
    Heard,
    Hello,
    Queue,
    Queued,
    Refused,
    Testimony,
    Ticket,
    Verdict,
    Welcome,
)
from lobby.messages.tournaments import ReadyToPlay
from netcode.wire.packing import Malformed, pack, unpack

__all__ = [
    "API_VERSION", "CAPABILITIES", "LONG_PAUSE", "MAX_MESSAGE_BYTES", "MAX_REPLAY_BYTES",
    "MAX_SENTENCE", "Cancel", "Capability", "EvidenceRequest", "Heard", "Hello", "Queue", "Queued",
    "Refusal", "Refused", "SocketMessage", "Standing", "Testimony", "Ticket", "UnknownMessage",
    "Verdict", "Welcome",
]  # fmt: skip

MatchRequest = Queue | Challenge | AcceptChallenge | AskRematch | ReadyToPlay
"""Each has a new key. Sent again after a reconnection, it finds the same place or match."""
FromClient = Hello | MatchRequest | Cancel | Testimony | Decline | Greet | LiveRecords | Watching
FromLobby = (
    Welcome
    | Queued
    | Ticket
    | EvidenceRequest
    | Heard
    | Verdict
    | Refused
    | Inbox
    | NoMatch
    | StreamFrom
    | StreamPace
)
Message = FromClient | FromLobby | ToViewer

_KINDS = {kind.TAG: kind for kind in Message.__args__}


def may_send(message: SocketMessage, capabilities: Collection[str]) -> bool:
    """Whether a program that announced these capabilities can take this message."""
    return message.NEEDS is None or message.NEEDS in capabilities


def encode(message: Message) -> bytes:
    return pack((message.TAG, to_fields(message)))


def decode(data: bytes) -> Message:
    """Raises UnknownMessage for a kind that is to be skipped, and Malformed for all else amiss."""
    match unpack(data):
        case [str(tag), dict(body)] if tag in _KINDS:
            message: Message = from_fields(_KINDS[tag], body)
            return message
        case [str(), dict()]:
            raise UnknownMessage("a message of an unknown kind")
    raise Malformed("not a lobby message")
