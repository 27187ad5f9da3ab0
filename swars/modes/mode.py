"""What a mode is: rules, controls, a scene and a bot."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from netcode.game import Command, Game, Options, Outcome, Result, Rules, RulesError, State
from swars.scene import Scene, View

GameT = TypeVar("GameT", bound=Game[Any])
Maker = TypeVar("Maker", bound=Callable[..., object])
Seen = TypeVar("Seen", contravariant=True)

FLY, FIRE = "move", "fire"
"""A mode with both actions can be played with sticks, with keys, and by a bot file."""


class Skill(StrEnum):
    IDLE = "idle"
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"
    EXPERT = "expert"
    """Only a bot that is marked with `plays_expert` is asked for it."""


class EndReason(StrEnum):
    """The reasons for an outcome that screens understand. A mode may give others of its own."""

    SCORE = "score"
    TIME = "time"
    QUIT = "quit"


class Bot(Protocol[Seen]):
    def act(self, state: Seen) -> Sequence[Command]:
        """Called once a tick, with the state that a player would see."""


class IdleBot:
    def act(self, state: object) -> Sequence[Command]:
        return ()


def plays_expert(maker: Maker) -> Maker:
    """Marks a mode's `bot` as one that knows the fourth level. Any other plays hard for it."""
    maker.plays_expert = True  # type: ignore[attr-defined]
    return maker


@dataclass(frozen=True)
class Control:
    action: str
    """Names it in the settings, and in `View.held`."""
    label: str
    inputs: tuple[str, ...]
    """Default bindings: `left_click`, `right_click`, `ctrl+left_click`, `space`, `shift`,
    `up`, `down`, `left`, `right`, or a letter."""
    command: Callable[[int, int], Command | None] | None = None
    """The command for a press with the pointer at a field pixel. None: the action is held."""


@dataclass(frozen=True)
class Setup:
    """What a player asked for. None leaves the choice to the mode."""

    players: int = 2
    score_to: int | None = None
    time_limit: int | None = None
    """In seconds."""
    level: str | Path | None = None
    """The name of one of the mode's levels, or a file of the player's."""
    tell: Callable[[str], None] = field(default=lambda _: None, compare=False, repr=False)
    """Takes a sentence for the player, about something in the file that is not played."""


class Board(StrEnum):
    """How a lobby and the local records rank a mode's players."""

    NONE = "none"
    RATING = "rating"
    SCORE = "score"


@dataclass(frozen=True, kw_only=True)
class Mode(Generic[GameT, State]):
    name: str
    version: int
    """Raise it when the same rules would play differently, and keep playing the older ones."""
    summary: str
    options: Callable[[Setup], Options]
    """Every value that the game depends on, level data included. May raise RulesError."""
    game: Callable[[Rules], GameT]
    """Must check the options, which may come from a stranger, and raise RulesError."""
    controls: tuple[Control, ...]
    scene: Callable[[GameT, State, View], Scene]
    bot: Callable[[GameT, int, Skill, int], Bot[State]]
    """Takes the game, the bot's slot, a skill above idle, and a seed."""
    players: tuple[int, ...] = (2,)
    board: Board = Board.NONE
    levels: Callable[[], Sequence[str]] = tuple
    campaign: bool = False
    """Whether winning a level opens the next."""
    cooperative: bool = False
    """Whether two players are partners, who win or lose together."""
    repeats_held: bool = False
    """Whether holding a button goes on flying or firing. A player can ask for that in any mode."""

    @property
    def flies_and_fires(self) -> bool:
        return {FLY, FIRE} <= {control.action for control in self.controls if control.command}

    def rules(self, setup: Setup) -> Rules:
        """Checked rules for what a player asked for. May raise RulesError."""
        rules = Rules(self.name, self.version, setup.players, self.options(setup))
        self.open(rules)
        return rules

    def open(self, rules: Rules) -> GameT:
        if not 1 <= rules.version <= self.version:
            raise RulesError(
                f"This match needs version {rules.version} of the mode {self.name}, and version "
                f"{self.version} is installed. Upgrade to play it."
            )
        if rules.players not in self.players:
            how = "alone" if rules.players == 1 else "by two"
            raise RulesError(f"The mode {self.name} cannot be played {how}.")
        return self.game(rules)

    def results(self, outcome: Outcome) -> tuple[Result, ...]:
        """What an outcome means to each player.

        netcode knows no teams, and gives the match to whoever stays. Partners both lose it.
        """
        broken_off = outcome.reason == EndReason.QUIT or len(set(outcome.results)) > 1
        if self.cooperative and broken_off and Result.ABORTED not in outcome.results:
            return (Result.LOSS,) * len(outcome.results)
        return outcome.results

    def new_bot(self, game: GameT, slot: int, skill: Skill, seed: int) -> Bot[State]:
        if skill is Skill.EXPERT and not getattr(self.bot, "plays_expert", False):
            skill = Skill.HARD
        return IdleBot() if skill is Skill.IDLE else self.bot(game, slot, skill, seed)


AnyMode = Mode[Any, Any]


def checked_integers(options: Options, limits: Mapping[str, tuple[int, int]]) -> dict[str, int]:
    """The options that `limits` names, each an integer within its inclusive range."""
    for name, (least, most) in limits.items():
        value = options.get(name)
        if type(value) is not int or not least <= value <= most:
            raise RulesError(f"The option {name} must be a whole number from {least} to {most}.")
    return {name: options[name] for name in limits}
