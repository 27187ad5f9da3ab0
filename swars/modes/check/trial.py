"""A short match to run checks on: bots play it, and random presses join in for its second half."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from netcode.determinism import Run
from netcode.game import Command, Game, Rules
from netcode.header import rules_from_wire, rules_to_wire
from netcode.history import MAX_PER_TICK, RESERVED, Entry
from netcode.wire.packing import pack, unpack
from swars.modes.mode import AnyMode, Setup, Skill
from swars.scene import FIELD_HEIGHT, FIELD_WIDTH, Scene, View

PRESS_CHANCE = 0.08
SCENE_TICKS = 50


class Fault(Exception):
    """Something wrong with the mode, in a sentence for its author."""


@dataclass(frozen=True)
class Trial(Run):
    mode: AnyMode
    rules: Rules


def play(mode: AnyMode, setup: Setup, seed: int, ticks: int) -> Trial:
    # An opponent gets the rules from the wire, where lists become tuples and keys are sorted.
    rules = rules_from_wire(unpack(pack(rules_to_wire(mode.rules(setup)))))
    game, random = mode.open(rules), Random(seed)
    bots = [mode.new_bot(game, slot, Skill.HARD, seed) for slot in range(setup.players)]
    state = game.start(seed)
    trial = Trial(game, seed, [], [state], [game.digest(state)], mode, rules)
    for tick in range(ticks):
        if tick % SCENE_TICKS == 0:
            _look(trial, state, random)
        chance = PRESS_CHANCE if tick > ticks // 2 else 0
        commands = [
            _sendable(game, [*bot.act(state), *presses(mode, random, chance)]) for bot in bots
        ]
        state = game.step(state, commands)
        trial.commands.append(commands)
        trial.states.append(state)
        trial.digests.append(game.digest(state))
        if (outcome := game.outcome(state)) is not None:
            if len(outcome.results) != setup.players:
                raise Fault("The outcome must hold one result for each player.")
            break
    _look(trial, state, random)
    return trial


def presses(mode: AnyMode, random: Random, chance: float) -> list[Command]:
    """With that chance, the command of any control, with the pointer in or near the field."""
    makers = [control.command for control in mode.controls if control.command]
    if not makers or random.random() >= chance:
        return []
    x, y = random.randint(-50, FIELD_WIDTH + 50), random.randint(-50, FIELD_HEIGHT + 50)
    command = random.choice(makers)(x, y)
    return [command] if command else []


def _sendable(game: Game[Any], commands: Sequence[Command]) -> Sequence[Command]:
    for command in commands:
        if command.kind in RESERVED:
            raise Fault(f"The kind of command {command.kind!r} is netcode's own. Use another.")
        try:
            Entry.from_wire(Entry(1, command).to_wire())
        except ValueError:
            raise Fault(f"{command} must be a kind of 16 letters and 8 ints at most.") from None
        if not game.validate(command):
            raise Fault(f"A control or the bot gave {command}, which validate refuses.")
    return commands[:MAX_PER_TICK]


def _look(trial: Trial, state: object, random: Random) -> None:
    score = trial.game.score(state)
    if len(score) != trial.rules.players or any(type(points) is not int for points in score):
        raise Fault(f"The score must be a plain int for each player, and is {score!r}.")
    held = frozenset(control.action for control in trial.mode.controls)
    pointer = random.uniform(0, FIELD_WIDTH), random.uniform(0, FIELD_HEIGHT)
    for slot in (None, *range(trial.rules.players)):
        if not isinstance(trial.mode.scene(trial.game, state, View(slot, pointer, held)), Scene):
            raise Fault("The scene function must return a Scene.")
