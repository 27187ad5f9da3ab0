"""Commands and options come from the opponent, who may send anything that the wire can carry."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from netcode.game import Command, RulesError
from swars.modes.check.trial import Fault, Trial

HUGE = 2**63 - 1
ODD_NUMBERS = -HUGE, -1, 0, 9, HUGE
ODD_VALUES: tuple[object, ...] = -1, 0, HUGE, "odd", (), {}
TICKS = 12


def survives_odd_commands(trials: Sequence[Trial]) -> None:
    for trial in trials:
        game = trial.game
        firsts: dict[str, tuple[int, int, Command]] = {}
        for tick, commands in enumerate(trial.commands):
            for slot, of_slot in enumerate(commands):
                for command in of_slot:
                    firsts.setdefault(command.kind, (tick, slot, command))
        for tick, slot, usual in firsts.values():
            for odd in _odd_commands(usual):
                try:
                    if not game.validate(odd):
                        continue
                    if HUGE in map(abs, odd.args):
                        raise Fault(f"validate accepts {odd}. It must bound every integer.")
                    commands = [[odd] * (n == slot) for n in range(game.players)]
                    game.digest(game.step(trial.states[tick], commands))
                except Exception as error:
                    error.add_note(f"on {odd}")
                    raise


def survives_odd_options(trials: Sequence[Trial]) -> None:
    tried: set[str] = set()
    for trial in trials:
        for path, options in _odd_values(trial.rules.options, "options"):
            if path not in tried:
                tried.add(path)
                try:
                    _try_options(trial, options)
                except Exception as error:
                    error.add_note(f"with {path}. Check the options, and raise RulesError")
                    raise


def _try_options(trial: Trial, options: Mapping[str, Any]) -> None:
    try:
        game = trial.mode.open(replace(trial.rules, options=options))
    except RulesError:
        return
    state = game.start(trial.seed)
    for commands in [*filter(any, trial.commands), *trial.commands][:TICKS]:
        state = game.step(state, [list(filter(game.validate, of_slot)) for of_slot in commands])
        game.digest(state)
        if game.outcome(state):
            break


def _odd_commands(usual: Command) -> Iterator[Command]:
    kind, args = usual
    yield from (Command("odd", args), Command(kind), Command(kind, (*args, 0)))
    for index in range(len(args)):
        yield Command(kind, args[:index])
        for number in ODD_NUMBERS:
            yield Command(kind, (*args[:index], number, *args[index + 1 :]))


def _odd_values(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    """Copies with one part missing or spoiled, each after a description."""
    if isinstance(value, Mapping):
        for key, part in value.items():
            yield f"{path}.{key} missing", {k: v for k, v in value.items() if k != key}
            for change, odd in _odd_parts(part, f"{path}.{key}"):
                yield change, {**value, key: odd}
    elif isinstance(value, tuple) and value:
        for change, odd in _odd_parts(value[0], f"{path}.0"):
            yield change, (odd, *value[1:])


def _odd_parts(part: Any, path: str) -> Iterator[tuple[str, Any]]:
    yield from ((f"{path} = {odd!r}", odd) for odd in ODD_VALUES)
    yield from _odd_values(part, path)
