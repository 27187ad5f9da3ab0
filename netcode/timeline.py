"""Rollback: a confirmed past, and a predicted present that is redone when it proves wrong."""

from collections import deque
from typing import Generic

from netcode.game import State
from netcode.playback import Playback, game_commands


class Timeline(Generic[State]):
    """The prediction is "no new command", so most news confirms it and costs no step."""

    def __init__(self, confirmed: Playback[State]) -> None:
        self.confirmed = confirmed
        self.rollbacks = 0
        self.ticks_rolled_back = 0
        self.deepest_rollback = 0
        self._predicted: deque[State] = deque()
        """The states after the confirmed one, a tick each."""

    @property
    def tick(self) -> int:
        return self.confirmed.tick + len(self._predicted)

    @property
    def state(self) -> State:
        return self._predicted[-1] if self._predicted else self.confirmed.state

    def roll_back(self, tick: int) -> None:
        """Forget the predictions from `tick` on: a command has arrived for it."""
        depth = min(self.tick - tick + 1, len(self._predicted))
        if depth > 0:
            self.rollbacks += 1
            self.ticks_rolled_back += depth
            self.deepest_rollback = max(self.deepest_rollback, depth)
            for _ in range(depth):
                self._predicted.pop()

    def advance(self, present: int) -> None:
        """Confirm all that can be, and predict from there to `present`."""
        confirmed, game = self.confirmed, self.confirmed.game
        while self._predicted and confirmed.outcome is None and confirmed.tick < confirmed.horizon:
            confirmed.advance(self._predicted.popleft())
        confirmed.run()
        if confirmed.outcome:
            self._predicted.clear()
            return
        for tick in range(self.tick + 1, present + 1):
            state = self.state
            # A predicted end stands still until it is confirmed or undone.
            if tick > 0 and game.outcome(state) is None:
                state = game.step(state, game_commands(confirmed.histories, tick))
            self._predicted.append(state)
