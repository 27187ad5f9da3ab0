"""The same commands must give the same states: again, after a rollback, and in another process."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from random import Random

from netcode import determinism
from netcode.game import Commands, Rules
from swars.modes.check.trial import Trial, presses
from swars.modes.registry import open_game


def holds_no_float(trials: Sequence[Trial]) -> None:
    for trial in trials:
        determinism.holds_no_float(trial.states)


def keeps_old_states(trials: Sequence[Trial]) -> None:
    for trial in trials:
        determinism.keeps_old_states(trial)


def rolls_back(trials: Sequence[Trial]) -> None:
    for trial in trials:
        guess = partial(_guess, trial, Random(trial.seed))
        determinism.rolls_back(trial, trial.mode.open(trial.rules), guess)


def agrees_with_another_process(trials: Sequence[Trial]) -> None:
    with ProcessPoolExecutor(1, get_context("spawn")) as other:
        for trial in trials:
            digests = other.submit(_digests, trial.rules, trial.seed, trial.commands).result()
            determinism.agrees_with(trial, digests)


def tells_states_apart(trials: Sequence[Trial]) -> None:
    for trial in trials:
        determinism.tells_states_apart(trial)


def _guess(trial: Trial, random: Random) -> Commands:
    return [presses(trial.mode, random, 0.3) for _ in range(trial.rules.players)]


def _digests(rules: Rules, seed: int, ticks: Sequence[Commands]) -> list[bytes]:
    return determinism.digests(open_game(rules), seed, ticks)
