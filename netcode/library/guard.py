"""Stands between netcode and a stranger's game, and pins each fault on a member and a tick."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple

from netcode.game import Command, Commands, Game, Outcome, Result, State
from netcode.history import MAX_ARGS, MAX_KIND_BYTES, RESERVED
from netcode.library.errors import GameError

METHODS = {
    "start": "start(seed)",
    "validate": "validate(command)",
    "step": "step(state, commands)",
    "digest": "digest(state)",
    "score": "score(state)",
    "outcome": "outcome(state)",
}
_INTEGERS = range(-(2**63), 2**63)


class Moment(NamedTuple):
    tick: int
    state: Any


class GuardedGame(Generic[State]):
    """Every method, and making one, may raise GameError."""

    players = 2

    def __init__(self, game: Game[State]) -> None:
        if isinstance(game, type):
            raise GameError(f"Give a game object, not its class: {game.__name__}().")
        self._game = game
        self._name = name = type(game).__name__
        missing = [call for m, call in METHODS.items() if not callable(getattr(game, m, None))]
        missing += [] if hasattr(game, "players") else ["players"]
        if missing:
            raise GameError(f"{name} lacks {', '.join(missing)}, which every game needs.")
        if game.players != 2:
            raise GameError(f"{name}.players must be 2, and is {game.players!r:.60}.")

    def start(self, seed: int) -> Moment:
        return Moment(0, self._ask("start", 0, (seed,), "a state", _is_something))

    def validate(self, command: Command) -> bool:
        return bool(self._ask("validate", None, (command,), "True or False", _is_something))

    def step(self, state: Moment, commands: Commands) -> Moment:
        # Always tuples, so that a game which keeps them gets one state however they came.
        tick, given = state.tick + 1, (state.state, (tuple(commands[0]), tuple(commands[1])))
        return Moment(tick, self._ask("step", tick, given, "a state", _is_something))

    def digest(self, state: Moment) -> bytes:
        return bytes(self._ask("digest", state.tick, (state.state,), "bytes", _is_bytes))

    def score(self, state: Moment) -> tuple[int, ...]:
        wanted = "an int for each of the two slots"
        return tuple(self._ask("score", state.tick, (state.state,), wanted, _is_score))

    def outcome(self, state: Moment) -> Outcome | None:
        wanted = "None, or an Outcome with a Result for each of the two slots"
        ended: Outcome | None = self._ask(
            "outcome", state.tick, (state.state,), wanted, _is_outcome
        )
        return ended and Outcome(tuple(ended.results), ended.reason)

    def check_order(self, command: Command) -> None:
        """Raises ValueError unless the wire and the game both take this command."""
        match command:
            case Command(kind) if kind in RESERVED:
                raise ValueError(f"The kind of command {kind!r} is netcode's own. Use another.")
            case Command(str(kind), tuple(args)) if (
                len(kind.encode()) <= MAX_KIND_BYTES
                and len(args) <= MAX_ARGS
                and all(map(_is_integer, args))
            ):
                if not self.validate(command):
                    raise ValueError(f"{self._name}.validate refuses {command}.")
            case _:
                raise ValueError(
                    f"{command!r:.100} must be a Command with a kind of up to {MAX_KIND_BYTES} "
                    f"letters and a tuple of up to {MAX_ARGS} ints."
                )

    def _ask(
        self,
        member: str,
        tick: int | None,
        given: tuple[Any, ...],
        wanted: str,
        is_wanted: Callable[[Any], bool],
    ) -> Any:
        cause = None
        try:
            answer = getattr(self._game, member)(*given)
            if is_wanted(answer):
                return answer
            what = f"must return {wanted}, and returned {answer!r:.100}"
        except Exception as error:  # Somebody else's code, which can fail in any way.
            what, cause = f"raised {error!r:.200}", error
        when = f"for {given[0]}" if tick is None else f"at tick {tick}"
        raise GameError(f"{self._name}.{member} {what} {when}.") from cause


def _is_something(answer: object) -> bool:
    return answer is not None


def _is_bytes(answer: object) -> bool:
    return isinstance(answer, bytes | bytearray)


def _is_integer(number: object) -> bool:
    return type(number) is int and number in _INTEGERS


def _is_score(answer: object) -> bool:
    return isinstance(answer, tuple | list) and len(answer) == 2 and all(map(_is_integer, answer))


def _is_outcome(answer: object) -> bool:
    match answer:
        case None | Outcome([Result(), Result()], str()):
            return True
    return False
