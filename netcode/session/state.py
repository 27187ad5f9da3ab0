"""Where a session stands. docs/architecture.md has the diagram."""

from enum import Enum, auto


class SessionState(Enum):
    SEEKING = auto()
    """Beacons and hellos go out, and nobody has shaken hands."""
    AGREEING = auto()
    """Connected, and settling the rules and the seed, or awaiting the record of a rejoin."""
    CONFIRMING = auto()
    """A lobby has settled them, and the opponent's first sealed datagram is awaited."""
    PLAYING = auto()
    """From the countdown to the outcome. An opponent who restarts may connect again."""
    ENDED = auto()
    """The match has an outcome, and the players may ask for another."""
    REMATCHING = auto()
    """Both have asked, and a handshake is making new keys."""
    FAILED = auto()
    """There will be no match, or no other. `Session.failure` says why."""


class Wish(Enum):
    """What a player wants once the match is over."""

    UNDECIDED = auto()
    REMATCH = auto()
    LEAVE = auto()
