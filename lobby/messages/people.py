"""What the lobby's routes say of the people who are there."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

MAX_BLOCKED = 100
MAX_BOARDS = 200


class SignUp(StrEnum):
    """What it takes to get a new name at a lobby, as a guest or with a password."""

    OPEN = "open"
    INVITE = "invite"
    """An invite code."""
    CLOSED = "closed"
    """Only the host makes accounts."""


@dataclass(frozen=True)
class PresentPlayer:
    id: int
    username: str
    guest: bool
    rating: int | None
    """In the mode that was asked about. A guest has none."""
    activity: str
    """`idle`, `watching`, `queued`, `challenging` or `playing`."""
    match: str | None
    takes_challenges: bool
    """False for a game of release 1.0."""


@dataclass(frozen=True)
class Rating:
    mode: str
    points: int


@dataclass(frozen=True)
class Entered:
    """A tournament that is not over, in which an account has a place."""

    code: str
    name: str


@dataclass(frozen=True)
class OwnAccount:
    id: int
    username: str
    guest: bool
    ratings: Annotated[tuple[Rating, ...], MAX_BOARDS]
    """For each mode that has a board of ratings. A guest has none."""
    blocked: Annotated[tuple[str, ...], MAX_BLOCKED]
    tournament: Entered | None = None
