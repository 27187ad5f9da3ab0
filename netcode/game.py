"""What netcode needs from a game, and the words that it shares with one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple, Protocol, Self, TypeVar

TICK_RATE = 60

State = TypeVar("State")


class Command(NamedTuple):
    """Something that a player ordered: a kind of up to 16 letters and up to 8 integers."""

    kind: str
    args: tuple[int, ...] = ()


Commands = Sequence[Sequence[Command]]
"""One tick's commands, by slot. Slot 0 is player 1."""


class Result(StrEnum):
    """One player's result. A game gives the first three; ABORTED is a match that has none."""

    WIN = "win"
    LOSS = "loss"
    DRAW = "draw"
    ABORTED = "aborted"


@dataclass(frozen=True)
class Outcome:
    """How a match ended, for each slot. Players on one team share a result."""

    results: tuple[Result, ...]
    reason: str
    """A short word of the game's own, such as "score"; or netcode's, such as "quit"."""

    @classmethod
    def highest_wins(cls, score: Sequence[int], reason: str) -> Self:
        """The outcome of a contest between two."""
        if min(score) == max(score):
            return cls((Result.DRAW,) * len(score), reason)
        return cls(tuple(Result.WIN if s == max(score) else Result.LOSS for s in score), reason)

    @classmethod
    def shared(cls, result: Result, players: int, reason: str) -> Self:
        """The same result for every player."""
        return cls((result,) * players, reason)


Options = Mapping[str, Any]
"""Integers and text, and tuples and text-keyed maps of them: 64 KiB at most, packed."""


@dataclass(frozen=True)
class Rules:
    """All that two peers must agree on to run the same game."""

    mode: str
    version: int
    players: int
    options: Options


class RulesError(ValueError):
    """Rules that cannot be played here. The message is a sentence for the player."""


class Game(Protocol[State]):
    """A deterministic simulation. States are immutable, because rollback keeps old ones."""

    @property
    def players(self) -> int:
        """How many slots there are. A plain attribute will do."""

    def start(self, seed: int) -> State:
        """The state at tick 0. Both players get the same seed, and neither can choose it."""

    def validate(self, command: Command) -> bool:
        """Whether `step` can take this command. Must bound every integer."""

    def step(self, state: State, commands: Commands) -> State:
        """The state one tick later. Pure, and never called on a state that has an outcome."""

    def digest(self, state: State) -> bytes:
        """Bytes that differ whenever states do, and are the same on every computer."""

    def score(self, state: State) -> tuple[int, ...]:
        """An integer for each slot."""

    def outcome(self, state: State) -> Outcome | None:
        """How the match has ended, or None while it goes on."""


OpenGame = Callable[[Rules], Game[Any]]
"""Builds the game for rules that may come from a stranger, or raises RulesError."""
