"""The ways in which a game can fail to be deterministic, and a test for each.

Every test takes a `Run`, and raises `NotDeterministic`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from typing import Any

from netcode.game import Commands, Game

GUESSED_TICKS = 2
SAMPLE_TICKS = 20


class NotDeterministic(Exception):
    """The message is for the game's author, and names the tick."""


@dataclass(frozen=True)
class Run:
    """A match played straight through, with no rollback."""

    game: Game[Any]
    seed: int
    commands: list[Commands]
    states: list[Any]
    """One more than there are ticks: `commands[n]` leads from `states[n]` to `states[n + 1]`."""
    digests: list[bytes]
    """Of each state, taken when it was new."""


def holds_no_float(states: Sequence[object]) -> None:
    for tick in (*range(0, len(states), SAMPLE_TICKS), len(states) - 1):
        if path := _first_float(states[tick], "state", set()):
            raise NotDeterministic(
                f"At tick {tick}, {path} is a float, which computers may round differently. "
                "Use integers."
            )


def keeps_old_states(run: Run) -> None:
    for tick, state in enumerate(run.states):
        if run.game.digest(state) != run.digests[tick]:
            raise NotDeterministic(
                f"The state of tick {tick} changed after it was made. Rollback goes back to old "
                "states, so `step` must return a new one, and nothing may change an old one."
            )


def rolls_back(run: Run, game: Game[Any], guess: Callable[[], Commands]) -> None:
    """Before every tick `game` runs ahead on a wrong guess, as a peer would, and then goes back."""
    state = game.start(run.seed)
    _expect(run, 0, game.digest(state), "when the game was started again")
    for tick, commands in enumerate(run.commands, 1):
        guessed = state
        for _ in range(GUESSED_TICKS):
            if game.outcome(guessed) is None:
                guessed = game.step(guessed, guess())
        state = game.step(state, commands)
        _expect(run, tick, game.digest(state), "after a rollback")


def agrees_with(run: Run, elsewhere: Sequence[bytes]) -> None:
    """`elsewhere` is what `digests` gave in another process."""
    for tick, (theirs, ours) in enumerate(zip(elsewhere, run.digests, strict=True)):
        if theirs != ours:
            raise NotDeterministic(
                f"Tick {tick} came out differently in another process. Nothing may "
                "depend on `hash`, `id`, the order of a set, a generator or a clock."
            )


def tells_states_apart(run: Run) -> None:
    """States with one digest must have one score and one future."""
    game, seen = run.game, dict[bytes, int]()
    for tick, commands in enumerate(run.commands):
        first = seen.setdefault(run.digests[tick], tick)
        twin, state = run.states[first], run.states[tick]
        if first != tick and (
            game.score(twin) != game.score(state)
            or game.digest(game.step(twin, commands)) != run.digests[tick + 1]
        ):
            raise NotDeterministic(f"Ticks {first} and {tick} differ, but their digests do not.")
    if len(set(run.digests)) == 1 and any(map(any, run.commands)):
        raise NotDeterministic("The digest never changed, so no desync would ever be noticed.")


def digests(game: Game[Any], seed: int, ticks: Sequence[Commands]) -> list[bytes]:
    state = game.start(seed)
    found = [game.digest(state)]
    for commands in ticks:
        state = game.step(state, commands)
        found.append(game.digest(state))
    return found


def _expect(run: Run, tick: int, digest: bytes, when: str) -> None:
    if digest != run.digests[tick] and b" object at 0x" in digest:
        raise NotDeterministic(
            f"The digest of tick {tick} holds an object's address, as the default `repr` does. "
            "Make the state a NamedTuple or a frozen dataclass, or digest its fields."
        )
    if digest != run.digests[tick]:
        raise NotDeterministic(
            f"Tick {tick} came out differently {when}. Keep all that changes in the state, and "
            "take chance from `draw`, never from a generator or a clock."
        )


def _first_float(value: object, path: str, seen: set[int]) -> str | None:
    numpy_kind = getattr(getattr(value, "dtype", None), "kind", None)
    if isinstance(value, float | complex) or numpy_kind in ("f", "c"):
        return path
    if id(value) in seen:
        return None
    seen.add(id(value))
    parts: Mapping[Any, object] = {}
    if isinstance(value, Mapping):
        parts = value
    elif isinstance(value, tuple | list | set | frozenset):
        parts = dict(zip(getattr(value, "_fields", range(len(value))), value, strict=True))
    elif is_dataclass(value):
        parts = {item.name: getattr(value, item.name) for item in fields(value)}
    elif type(value).__module__ != "builtins" and not isinstance(value, type | Enum):
        parts = getattr(value, "__dict__", {})
    found = (_first_float(part, f"{path}.{name}", seen) for name, part in parts.items())
    return next(filter(None, found), None)
