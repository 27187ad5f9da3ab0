"""The frame beside /bots' editor: it plays the bot's match, and then shows that as a replay."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import gettempdir

from netcode.game import Result
from netcode.replay import parse_replay
from swars.bots.faults import BotFault
from swars.bots.marks import with_marks
from swars.bots.match import TIME_LIMIT
from swars.bots.rehearsal import Rehearsal
from swars.browser.screens.framed import Framed, FramedReplay, message
from swars.client.system import Loop
from swars.client.ui.page import Button, Page, Text
from swars.client.ui.stack import Stack
from swars.client.ui.wording import clock_time
from swars.modes.mode import Setup, Skill
from swars.modes.registry import find_mode

SLICE_SECONDS = 0.05
VERDICTS = {Result.WIN: "won", Result.LOSS: "lost", Result.DRAW: "drew"}

Tell = Callable[..., None]
"""Takes the kind of news for the editor, and its details by name."""


class Workshop:
    """What the editor asks for. `common/types.d.ts` has the news that it is told."""

    def __init__(self, stack: Stack, tell: Tell) -> None:
        self._stack, self._tell = stack, tell
        stack.push(_BeforeARun(stack))
        tell("ready")

    def run(self, number: int, name: str, source: str, mode: str, level: str, seed: int) -> None:
        def tell(kind: str, **details: object) -> None:
            self._tell(kind, run=number, **details)

        def tell_fault(fault: BotFault) -> None:
            tell("fault", line=fault.line, text=str(fault))

        path = Path(gettempdir(), "bot", name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(source, encoding="utf-8", errors="replace")
        rules = find_mode(mode).rules(Setup(time_limit=TIME_LIMIT))
        rehearsal = Rehearsal(path, rules, Skill(level), seed, tell_fault)
        self._stack.replace(_Rehearsing(self._stack, rehearsal, tell))

    def seek(self, tick: int) -> None:
        if isinstance(screen := self._stack.top, _RehearsalReplay):
            screen.stop_at(tick)


class _BeforeARun(Framed):
    def page(self) -> Page:
        return message("YOUR BOT", [Text("Press Run, and its match is shown here.")], busy=False)


class _Rehearsing(Framed):
    def __init__(self, stack: Stack, rehearsal: Rehearsal, tell: Tell) -> None:
        super().__init__(stack)
        self._rehearsal, self._tell = rehearsal, tell
        self._is_closed = False
        self._loop = Loop(self._play_a_slice, lambda now: now)

    def update(self) -> None:
        rehearsal = self._rehearsal
        if not self._loop.running and (outcome := rehearsal.match.outcome):
            mode = find_mode(rehearsal.match.header.rules.mode)
            verdict = f"Your bot {VERDICTS[mode.results(outcome)[0]]}"
            why = ", through a fault," if rehearsal.fault else ""
            self._tell(
                "ended", text=f"{verdict}{why} {self._standing()}. {rehearsal.warning}".strip()
            )
            self.stack.replace(_RehearsalReplay(self.stack, rehearsal))

    def page(self) -> Page:
        return message("PLAYING", [Text(f"It stands {self._standing()}.")])

    def close(self) -> None:
        self._is_closed = True
        self._rehearsal.close()

    def _play_a_slice(self, may_sleep: bool) -> bool:
        if not self._is_closed:
            self._rehearsal.play_for(SLICE_SECONDS)
            prints = [
                (tick, clock_time(tick), text) for tick, text in self._rehearsal.take_prints()
            ]
            self._tell("printed", lines=prints)  # Even with none, it shows that nothing is stuck.
        return not (self._is_closed or self._rehearsal.match.outcome)

    def _standing(self) -> str:
        match = self._rehearsal.match
        return "{}-{} after {}".format(*match.game.score(match.state), clock_time(match.tick))


class _RehearsalReplay(FramedReplay):
    def __init__(self, stack: Stack, rehearsal: Rehearsal) -> None:
        super().__init__(stack, parse_replay(rehearsal.match.replay()))
        self._rehearsal, self._shows_marks = rehearsal, True
        if rehearsal.fault:
            self.stop_at(rehearsal.match.tick - 1)

    def page(self) -> Page:
        page = super().page()
        if not (page.arena and self._shows_marks):
            return page
        scene = with_marks(page.arena.scene, self._rehearsal.marks_at(page.arena.tick))
        return replace(page, arena=replace(page.arena, scene=scene))

    def _last_button(self) -> Button:
        def toggle() -> None:
            self._shows_marks = not self._shows_marks

        return Button("marks", "Marks", toggle)
