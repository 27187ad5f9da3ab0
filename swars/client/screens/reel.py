"""A replay that can be wound to any tick."""

from copy import copy
from typing import Any

from netcode.game import TICK_RATE
from netcode.playback import Playback
from netcode.replay import Replay
from swars.client.snapshot import Stage
from swars.modes.registry import find_mode, open_game

BOOKMARK_TICKS = 2 * TICK_RATE


class Reel:
    """A scout runs ahead a little at a time, leaving bookmarks, so a long match opens at once.

    May raise ReplayError or RulesError.
    """

    def __init__(self, replay: Replay) -> None:
        self._header = replay.header
        self._mode = find_mode(replay.header.rules.mode)
        self.scout = replay.playback(open_game)
        self.scout.run(until=0)
        self._shown: Playback[Any] = copy(self.scout)
        self._bookmarks = [copy(self.scout)]
        self._score_log: list[tuple[int, tuple[int, ...]]] = []

    @property
    def scouted(self) -> bool:
        return self.scout.outcome is not None or self.scout.tick >= self.scout.horizon

    @property
    def length(self) -> int:
        """In ticks. It may shrink a little once the scout has found the end."""
        return max(self.scout.tick if self.scouted else self.scout.horizon, 0)

    @property
    def tick(self) -> int:
        return self._shown.tick

    def scout_ahead(self, ticks: int) -> None:
        for _ in range(ticks):
            if self.scouted:
                return
            before = self.scout.score
            self.scout.run(until=self.scout.tick + 1)
            if self.scout.score != before:
                self._score_log.append((self.scout.tick, self.scout.score))
            if self.scout.tick % BOOKMARK_TICKS == 0:
                self._bookmarks.append(copy(self.scout))

    def wind_to(self, tick: int) -> None:
        """Or as near to it as the scout has come."""
        tick = max(min(tick, self.scout.tick), 0)
        if not 0 <= tick - self._shown.tick < BOOKMARK_TICKS:
            self._shown = copy(self._bookmarks[tick // BOOKMARK_TICKS])
        self._shown.run(until=tick)

    def stage(self, ticked_at: float) -> Stage:
        """Its score log is of the whole match, as far as that is known."""
        shown, log = self._shown, tuple(self._score_log)
        moment = shown.state, max(shown.tick, 0), ticked_at, shown.score
        return Stage(self._header, self._mode, shown.game, None, *moment, log)
