"""My own commands on their way into my history."""

from collections import deque
from collections.abc import Callable

from netcode.game import Command
from netcode.history import MAX_PER_SECOND, QUIT, RESERVED, History

MAX_WAITING = 10 * MAX_PER_SECOND


class Outbox:
    """Clicks beyond the protocol's limits wait here, so an honest peer is never refused."""

    def __init__(self, history: History, validate: Callable[[Command], bool]) -> None:
        self._history = history
        self._validate = validate
        self._waiting: deque[Command] = deque()

    def add(self, command: Command) -> None:
        """Queue a command for the next tick. During the countdown it is dropped."""
        if command.kind in RESERVED or not self._validate(command):
            raise ValueError(f"{command} is not a command of this game")
        if self._history.frontier >= 0 and len(self._waiting) < MAX_WAITING:
            self._waiting.append(command)

    def close_tick(self, claim: Command | None = None, quitting: bool = False) -> None:
        """Move the frontier on by one tick, holding as many waiting commands as it may."""
        count = min(len(self._waiting), self._history.room())
        commands = [self._waiting.popleft() for _ in range(count)]
        if claim:
            commands.append(claim)
        if quitting:
            commands.append(QUIT)
        self._history.append(commands)
