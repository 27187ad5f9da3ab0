"""What a session tells its owner, through `Session.events`."""

from dataclasses import dataclass
from typing import Any

from netcode.game import Outcome
from netcode.history import Entry
from netcode.peer import Peer
from netcode.session.rejoin import ResumeKey
from netcode.wire.control import ControlMessage
from netcode.wire.endpoints import LinkKind


@dataclass(frozen=True)
class MatchBegan:
    """A first match, a rematch, or a match that this program has rejoined."""

    peer: Peer[Any]
    resume_key: ResumeKey | None
    """What to keep on disk, so as to rejoin after a crash. None in a lobby's match."""


@dataclass(frozen=True)
class MatchSettled:
    """The outcome is final, and the opponent has had its chance to learn of it."""

    outcome: Outcome


@dataclass(frozen=True)
class LinksChanged:
    """These links carry the match from now on. The first such event names the first choice."""

    links: LinkKind


@dataclass(frozen=True)
class SessionFailed:
    """There will be no match."""

    reason: str
    """A sentence for the player."""


@dataclass(frozen=True)
class CommandTraced:
    """Only with `trace`: a command has entered a player's history."""

    slot: int
    entry: Entry


@dataclass(frozen=True)
class MessageTraced:
    """Only with `trace`: a control message has arrived."""

    message: ControlMessage


SessionEvent = (
    MatchBegan | MatchSettled | LinksChanged | SessionFailed | CommandTraced | MessageTraced
)
