"""The same commands must give the same states: again, after a rollback, and in another process."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import fields, is_dataclass
from multiprocessing import get_context
from random import Random

import numpy as np

from netcode.game import Commands, Rules
from swars.modes.check.trial import Fault, Trial, presses
from swars.modes.registry import open_game

GUESSED_TICKS = 2
SAMPLE_TICKS = 20


def holds_no_float(trials: Sequence[Trial]) -> None:
    for trial in trials:
        for state in (*trial.states[::SAMPLE_TICKS], trial.states[-1]):
            _refuse_floats(state, "state")


def keeps_old_states(trials: Sequence[Trial]) -> None:
    for trial in trials:
        for tick, state in enumerate(trial.states):
            if trial.game.digest(state) != trial.digests[tick]:
                raise Fault(
                    f"The state of tick {tick} changed after it was made. The step, the scene "
                    "and the bot must leave the state that they are given as it is."
                )


def rolls_back(trials: Sequence[Trial]) -> None:
    """Before every tick it runs ahead on a wrong guess, as a peer would, and then goes back."""
    for trial in trials:
        game, random = trial.mode.open(trial.rules), Random(trial.seed)
        state = game.start(trial.seed)
        for tick, commands in enumerate(trial.commands, 1):
            guess = state
            for _ in range(GUESSED_TICKS):
                if game.outcome(guess) is None:
                    guess = game.step(guess, [presses(trial.mode, random, 0.3) for _ in commands])
            state = game.step(state, commands)
            if game.digest(state) != trial.digests[tick]:
                raise Fault(
                    f"Tick {tick} came out differently after a rollback. Keep all that changes "
                    "in the state, and take chance from `draw`, never from a generator or a clock."
                )


def agrees_with_another_process(trials: Sequence[Trial]) -> None:
    with ProcessPoolExecutor(1, get_context("spawn")) as other:
        for trial in trials:
            digests = other.submit(_digests, trial.rules, trial.seed, trial.commands).result()
            for tick, (theirs, ours) in enumerate(zip(digests, trial.digests, strict=True)):
                if theirs != ours:
                    raise Fault(
                        f"Tick {tick} came out differently in another process. Nothing may "
                        "depend on `hash`, `id`, the order of a set, a generator or a clock."
                    )


def tells_states_apart(trials: Sequence[Trial]) -> None:
    """States with one digest must have one score and one future."""
    for trial in trials:
        game, seen = trial.game, dict[bytes, int]()
        for tick, commands in enumerate(trial.commands):
            first = seen.setdefault(trial.digests[tick], tick)
            twin, state = trial.states[first], trial.states[tick]
            if first != tick and (
                game.score(twin) != game.score(state)
                or game.digest(game.step(twin, commands)) != trial.digests[tick + 1]
            ):
                raise Fault(f"Ticks {first} and {tick} differ, but their digests do not.")
        if len(set(trial.digests)) == 1 and any(map(any, trial.commands)):
            raise Fault("The digest never changed, so no desync would ever be noticed.")


def _digests(rules: Rules, seed: int, ticks: Sequence[Commands]) -> list[bytes]:
    game = open_game(rules)
    state = game.start(seed)
    digests = [game.digest(state)]
    for commands in ticks:
        state = game.step(state, commands)
        digests.append(game.digest(state))
    return digests


def _refuse_floats(value: object, path: str) -> None:
    parts: Mapping[object, object] = {}
    if isinstance(value, float | complex | np.inexact) or (
        isinstance(value, np.ndarray) and value.dtype.kind in "fc"
    ):
        raise Fault(f"{path} is a float, which computers may round differently. Use integers.")
    if isinstance(value, Mapping):
        parts = value
    elif isinstance(value, tuple | list | set | frozenset):
        parts = dict(zip(getattr(value, "_fields", range(len(value))), value, strict=True))
    elif is_dataclass(value):
        parts = {item.name: getattr(value, item.name) for item in fields(value)}
    for name, part in parts.items():
        _refuse_floats(part, f"{path}.{name}")
