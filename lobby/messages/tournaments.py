"""What is said of a tournament: its plan, its table, and a player's readiness for a game."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from lobby.messages.basics import Capability, SocketMessage
from lobby.messages.terms import Terms

MAX_ENTRANTS = 1024
MAX_TITLE = 40
MAX_GAMES_SHOWN = 2048
ASK_AGAIN = 303
"""The status of a `no-match` whose reason the next request will be told."""
OVER = 410
"""The status of a `no-match` once the tournament has finished."""
_LAST_ROUNDS = "Final", "Semi-finals", "Quarter-finals"


class TournamentFormat(StrEnum):
    ARENA = "arena"
    SWISS = "swiss"
    ROUND_ROBIN = "round-robin"
    KNOCKOUT = "knockout"

    @property
    def is_flexible(self) -> bool:
        """Whether players may join late and sit games out, and the top go on to a knockout."""
        return self in (TournamentFormat.ARENA, TournamentFormat.SWISS)


class TournamentState(StrEnum):
    OPEN = "open"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"


class EntrantStatus(StrEnum):
    ACTIVE = "active"
    WITHDRAWN = "withdrawn"
    """By choice or for a no-show, until the player is next ready."""
    REMOVED = "removed"


class GameResult(StrEnum):
    FIRST_WINS = "1-0"
    SECOND_WINS = "0-1"
    DRAW = "draw"
    FIRST_BY_FORFEIT = "1-0 forfeit"
    SECOND_BY_FORFEIT = "0-1 forfeit"
    BOTH_FORFEIT = "0-0 forfeit"
    UNPLAYED = "unplayed"
    """It could not be played, through no fault that the lobby can see."""
    VOID = "void"
    """As if it had not been played."""
    BYE = "bye"
    HALF_BYE = "half bye"


CORRECTIONS = (GameResult.FIRST_WINS, GameResult.SECOND_WINS, GameResult.DRAW, GameResult.VOID)


@dataclass(frozen=True)
class ReadyToPlay(SocketMessage):
    """Enters me in a tournament, or brings me back to it, and waits for my next game."""

    TAG = "ready"
    NEEDS = Capability.TOURNAMENTS

    key: bytes
    protocol: int
    code: str
    bot: bool = False
    earlier_key: bytes = b""


@dataclass(frozen=True)
class TournamentPlan:
    name: str
    format: str
    terms: Terms
    """Of each game. `best_of` is for a knockout."""
    minutes: float = 20.0
    """Of an arena."""
    rounds: int = 5
    """Of a Swiss."""
    knockout: int = 0
    """How many go on from an arena or a Swiss to a knockout."""
    show_up: int = 30
    """Seconds in which to be ready for a game."""
    listed: bool = True


@dataclass(frozen=True)
class TournamentSummary:
    code: str
    plan: TournamentPlan
    mode_version: int
    state: str
    organiser: str
    """Empty if it is the host."""
    entrants: int
    round: int
    in_knockout: bool
    seconds_left: int | None
    """While an arena is on."""
    stage: str = ""
    """The round that is on, in words."""

    @property
    def kind(self) -> str:
        plan = self.plan
        length = {
            TournamentFormat.ARENA.value: f" of {plan.minutes:g} min",
            TournamentFormat.SWISS.value: f" of {plan.rounds} round{'s' * (plan.rounds > 1)}",
        }.get(plan.format, "")
        then = f", then a knockout of {plan.knockout}" * bool(plan.knockout)
        return f"{plan.format.replace('-', ' ').capitalize()}{length}{then}"

    @property
    def progress(self) -> str:
        if self.state == TournamentState.OPEN:
            return "Not yet started"
        if self.state != TournamentState.RUNNING:
            return self.state.capitalize()
        if self.seconds_left is not None:
            return "{}:{:02} left".format(*divmod(self.seconds_left, 60))
        return self.stage


@dataclass(frozen=True)
class TableLine:
    rank: int
    name: str
    points: float
    wins: int
    draws: int
    losses: int
    tie_break: float
    status: str


@dataclass(frozen=True)
class GameLine:
    number: int
    round: int
    knockout: bool
    first: str
    second: str
    """Empty for a bye."""
    result: str | None
    match: str | None
    """While it is played, and afterwards if it was."""
    stage: str = ""
    """Its round in words. An arena has none."""
    corrected: bool = False
    seconds_to_show_up: int | None = None
    """While it waits for a player."""

    def opponent_of(self, name: str) -> str:
        return self.second if self.first == name else self.first

    @property
    def outcome(self) -> str:
        return self.result or ("playing" if self.match else "waiting")


@dataclass(frozen=True)
class TournamentTable:
    summary: TournamentSummary
    standings: Annotated[tuple[TableLine, ...], MAX_ENTRANTS]
    games: Annotated[tuple[GameLine, ...], MAX_GAMES_SHOWN]
    """Those that have no result yet or, if all were asked for, the latest of all."""
    still_in: Annotated[tuple[str, ...], MAX_ENTRANTS] = ()
    """In a knockout, those who have a tie to play."""
    website: str = ""
    """The lobby's address for browsers, if it has one apart from its invitation."""

    @property
    def podium(self) -> tuple[TableLine, ...]:
        if self.summary.state != TournamentState.FINISHED:
            return ()
        return tuple(s for s in self.standings if s.rank <= 3 and (s.points or s.wins + s.losses))

    def line_of(self, name: str) -> TableLine | None:
        return next((line for line in self.standings if line.name.lower() == name.lower()), None)

    def open_game_of(self, name: str) -> GameLine | None:
        return next((g for g in self.games if name in (g.first, g.second) and not g.result), None)


def knockout_stage(rounds_to_go: int) -> str:
    named = rounds_to_go < len(_LAST_ROUNDS)
    return _LAST_ROUNDS[rounds_to_go] if named else f"Last {2 << rounds_to_go}"


def tidy_code(typed: str) -> str:
    """The digits of a code, however they were spaced, or of the address of its page."""
    last = re.split("[/?#]", typed[:1000].rpartition("/t/")[2])[0]
    return "".join(last.replace("-", " ").split())
