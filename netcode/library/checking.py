"""`netcode.check`: finds on one computer what would make two of them disagree."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from netcode import determinism
from netcode.determinism import NotDeterministic, Run
from netcode.game import Command, Commands, Game
from netcode.library.errors import GameError
from netcode.library.guard import GuardedGame

SEEDS = (1, 2**31 + 11, 2**63 - 1)
COMMAND_CHANCE = 0.15
"""For each slot in each tick: about nine commands a second."""

CommandSource = Sequence[Command] | Callable[[Random], Command]


def check(
    game: Game[Any], commands: CommandSource = (), *, ticks: int = 600, other_process: bool = True
) -> None:
    """Play three matches of random commands, and raise GameError unless the game is fit for them.

    It is fit if it has every member, and none raises or returns the wrong kind of thing; if its
    states hold no float and never change; if a rollback, and another process, reach the same
    digests; and if the digest tells states apart. Only what those matches reach is tested.

    Args:
        game: Any object with the members of `Game`.
        commands: Commands to choose among, or a function that makes one from a `random.Random`.
            With none, only matches in which nobody does anything are tested.
        ticks: The most that each match may last.
        other_process: False leaves that part out, for a game object that cannot be pickled.

    Raises:
        GameError: Its message names the member or the tick.
        ValueError: One of `commands` is refused by the game, or is too large to send.
    """
    guarded = GuardedGame(game)
    commands = [commands] if isinstance(commands, Command) else commands
    try:
        runs = [_play(guarded, seed, _chooser(guarded, commands, seed), ticks) for seed in SEEDS]
        for run in runs:
            determinism.keeps_old_states(run)
            determinism.rolls_back(run, guarded, _chooser(guarded, commands, run.seed - 1))
            determinism.holds_no_float([moment.state for moment in run.states])
        # A game whose commands change nothing in one match may well have them count in another.
        for run in [run for run in runs if len(set(run.digests)) > 1] or runs:
            determinism.tells_states_apart(run)
        for run in runs if other_process else ():
            determinism.agrees_with(run, _digests_elsewhere(game, run))
    except NotDeterministic as error:
        raise GameError(f"{type(game).__name__} is not deterministic. {error}") from None


def _chooser(game: GuardedGame[Any], source: CommandSource, seed: int) -> Callable[[], Commands]:
    chance = Random(seed)

    def of_one_slot() -> list[Command]:
        chosen: list[Command] = []
        while source and len(chosen) < 2 and chance.random() < COMMAND_CHANCE:
            chosen.append(source(chance) if callable(source) else chance.choice(source))
            game.check_order(chosen[-1])
        return chosen

    return lambda: [of_one_slot(), of_one_slot()]


def _play(game: GuardedGame[Any], seed: int, choose: Callable[[], Commands], ticks: int) -> Run:
    state = game.start(seed)
    run = Run(game, seed, [], [state], [game.digest(state)])
    while len(run.commands) < ticks and game.outcome(state) is None:
        run.commands.append(choose())
        state = game.step(state, run.commands[-1])
        run.states.append(state)
        run.digests.append(game.digest(state))
        game.score(state)
    return run


def _digests_elsewhere(game: Game[Any], run: Run) -> list[bytes]:
    """cloudpickle carries a class that a script defines, without running that script again."""
    import cloudpickle

    advice = "To leave that part out, give other_process=False."
    try:
        job = cloudpickle.dumps((game, run.seed, run.commands))
    except Exception as error:  # The game may hold anything.
        raise GameError(
            f"{type(game).__name__} cannot be copied to another process ({error}). {advice}"
        ) from error
    # The hash seed is what makes the order of a set differ between two programs.
    hash_seed = str(run.seed % 2**32)
    changed = {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONHASHSEED": hash_seed}
    with TemporaryDirectory() as folder:
        answer = Path(folder, "digests")  # Not its output, because the game may print.
        command = [sys.executable, "-m", __name__, str(answer)]
        done = subprocess.run(command, input=job, capture_output=True, env=os.environ | changed)
        if done.returncode:
            last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise GameError(f"The game failed in another process: {last_line} {advice}")
        found: list[bytes] = pickle.loads(answer.read_bytes())
    return found


if __name__ == "__main__":
    _game, _seed, _commands = pickle.load(sys.stdin.buffer)
    _found = determinism.digests(GuardedGame(_game), _seed, _commands)
    Path(sys.argv[1]).write_bytes(pickle.dumps(_found))
