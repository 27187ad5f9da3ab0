"""What a player asked to play, whether on the command line or in the menu."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from netcode.game import Rules
from netcode.links.link import Kind
from swars.modes.mode import Setup, Skill
from swars.modes.registry import find_mode

ALL_LINKS = Kind.ZMQ | Kind.UDP | Kind.RELAY | Kind.FOLDER


class Venue(Enum):
    LAN = auto()
    """Or a shared folder, or both."""
    BOT = auto()
    SOLO = auto()
    ONLINE = auto()
    WATCH = auto()


@dataclass(frozen=True)
class Request:
    venue: Venue
    name: str = ""
    slot: int = 0
    mode: str | None = None
    """None: classic, or ranked online."""
    score_to: int | None = None
    time_limit: int | None = None
    level: str | Path | None = None
    opponent: Skill = Skill.NORMAL
    """The computer's skill, at the BOT venue."""
    autopilot: Skill | None = None
    room: str = ""
    peer: tuple[str, int | None] | None = None
    bind: str | None = None
    port: int | None = None
    folder: Path | None = None
    links: Kind = ALL_LINKS
    lobby: str | None = None
    wait: float | None = None
    record: Path | None = None
    trace: bool = False

    def rules(self) -> Rules:
        """May raise RulesError."""
        mode = find_mode(self.mode or ("ranked" if self.venue is Venue.ONLINE else "classic"))
        players = 1 if self.venue is Venue.SOLO else 2
        return mode.rules(Setup(players, self.score_to, self.time_limit, self.level))


class CannotPlay(Exception):
    """The message names the cause and the next step, for the player."""
