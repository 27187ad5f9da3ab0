"""The replay viewer."""

import time
from collections.abc import Callable
from dataclasses import replace

from netcode.game import TICK_RATE
from netcode.replay import Replay, ReplayError
from swars.client.screens.arena import arena_of, clock_time, scoring_moments
from swars.client.screens.page import Banner, Button, Hint, Layout, Page, Row, Timeline
from swars.client.screens.reel import Reel
from swars.client.screens.result import headline
from swars.client.screens.screen import Screen
from swars.client.screens.stack import Stack

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
SEEK_TICKS = 5 * TICK_RATE
LEAD_IN_TICKS = TICK_RATE * 3 // 2
SCOUT_SECONDS = 0.004
DOCK_SECONDS = 3
HINTS = (
    Hint("Space", "Pause"),
    Hint("Left / Right", "Seek"),
    Hint("Up / Down", "Speed"),
    Hint(", / .", "Step"),
    Hint("B / N", "Last, next point"),
    Hint("Q / Esc", "Leave"),
)


class ViewerScreen(Screen):
    """May raise ReplayError or RulesError."""

    def __init__(self, stack: Stack, replay: Replay) -> None:
        super().__init__(stack)
        self._replay = replay
        self._reel = Reel(replay)
        self._position = 0.0
        """In ticks."""
        self._speed = 1.0
        self._paused = False
        self._cut = 0
        self._verdict: Banner | None = None
        self._updated_at: float | None = None
        self._stirred = stack.pointer, stack.clock()
        self._keys: dict[str, Callable[[], None]] = {
            "space": self._toggle,
            "left": lambda: self._jump(self._position - SEEK_TICKS),
            "right": lambda: self._jump(self._position + SEEK_TICKS),
            "up": lambda: self._change_speed(1),
            "down": lambda: self._change_speed(-1),
            ",": lambda: self._step(-1),
            ".": lambda: self._step(1),
            "b": lambda: self._to_point(-1),
            "n": lambda: self._to_point(1),
            "home": lambda: self._jump(0),
            "end": lambda: self._jump(self._reel.length),
        }

    def update(self) -> None:
        now, reel = self.stack.clock(), self._reel
        if not self._paused and self._updated_at is not None:
            self._position += (now - self._updated_at) * TICK_RATE * self._speed
        self._updated_at = now
        if self.stack.pointer != self._stirred[0]:
            self._stirred = self.stack.pointer, now
        # After a seek past the scout, catching up matters more than a smooth frame.
        until = time.perf_counter() + SCOUT_SECONDS * (
            10 if self._position > reel.scout.tick else 1
        )
        while not reel.scouted and time.perf_counter() < until:
            reel.scout_ahead(10)
        self._position = min(self._position, reel.length)
        reel.wind_to(int(self._position))
        self._cut += reel.tick < int(self._position)
        if reel.scouted and self._verdict is None:
            self._verdict = self._judge()

    def press(self, name: str) -> bool:
        self._stirred = self.stack.pointer, self.stack.clock()
        if name in self._keys:
            self._keys[name]()
        return name in self._keys

    def page(self) -> Page:
        reel, now = self._reel, self._updated_at or 0.0
        stage = reel.stage(now - self._position % 1 / TICK_RATE / self._speed)
        ended = reel.scouted and stage.tick >= reel.length
        running = not self._paused and not ended
        arena = arena_of(stage, self.stack.pointer, running=running)
        arena = replace(arena, speed=self._speed, cut=self._cut)
        page = Page(Layout.PLAY, hints=HINTS, arena=arena, banner=self._verdict if ended else None)
        if running and self.stack.clock() - self._stirred[1] > DOCK_SECONDS:
            return page
        length = max(reel.length, 1)
        marks = tuple((tick / length, side) for tick, side in scoring_moments(stage))
        clock = f"{self._speed:g}x   {clock_time(stage.tick)} / {clock_time(length)}"
        timeline = Timeline(
            "seek", clock, marks, stage.tick / length, lambda at: self._jump(at * length)
        )
        buttons = (
            Button("pause", "Pause" if running else "Play", self._toggle),
            Button("last point", "< Point", self._keys["b"]),
            Button("next point", "Point >", self._keys["n"]),
            Button("step back", "< Step", self._keys[","]),
            Button("step", "Step >", self._keys["."]),
            Button("slower", "Slower", self._keys["down"]),
            Button("faster", "Faster", self._keys["up"]),
            Button("leave", "Leave", self.back),
        )
        return replace(page, widgets=(timeline, Row(buttons)), focus="pause")

    def _judge(self) -> Banner:
        try:
            outcome = self._replay.outcome(self._reel.scout)
        except ReplayError as error:
            self.stack.notify(str(error))
            return Banner("NOT VERIFIED", str(error))
        return Banner(headline(self._reel.stage(0), outcome)[0])

    def _toggle(self) -> None:
        if self._reel.scouted and self._position >= self._reel.length:
            self._jump(0)
            self._paused = False
        else:
            self._paused = not self._paused

    def _jump(self, tick: float) -> None:
        self._position = min(max(tick, 0), self._reel.length)
        self._cut += 1

    def _step(self, ticks: int) -> None:
        self._paused = True
        self._position = min(max(int(self._position) + ticks, 0), self._reel.length)
        self._cut += ticks < 0

    def _change_speed(self, by: int) -> None:
        self._speed = SPEEDS[min(max(SPEEDS.index(self._speed) + by, 0), len(SPEEDS) - 1)]

    def _to_point(self, way: int) -> None:
        """To just before the next point that is scored, or the last."""
        starts = [max(tick - LEAD_IN_TICKS, 0) for tick, _ in scoring_moments(self._reel.stage(0))]
        if way > 0:
            self._jump(min((s for s in starts if s > self._position), default=self._position))
        else:
            # Some slack, or a second press would only find the same point again.
            self._jump(max((s for s in starts if s < self._position - TICK_RATE), default=0))
