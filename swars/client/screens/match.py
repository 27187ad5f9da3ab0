"""A match, from the wait for an opponent to the result."""

from dataclasses import replace
from math import ceil

from netcode.game import Outcome
from swars.client.controls import (
    FULL_SCREEN_KEY,
    MUTE_KEY,
    PAUSE_KEY,
    REMATCH_KEY,
    SWITCH_KEY,
    spoken,
)
from swars.client.launch import launch
from swars.client.records import Recorded, record_match
from swars.client.request import CannotPlay, Request, Venue
from swars.client.runner import Runner
from swars.client.screens.arena import arena_of, banner_of, control_hints
from swars.client.screens.page import (
    Arena,
    Banner,
    Button,
    Field,
    Hint,
    Layout,
    Page,
    Row,
    Text,
    Tone,
    Widget,
)
from swars.client.screens.result import headline, summary
from swars.client.screens.screen import Screen
from swars.client.screens.stack import Stack
from swars.client.snapshot import Phase, Snapshot, Stage

EXIT_SECONDS = 5
# The last explosion plays out, and a hand that is still firing presses no button.
VERDICT_SECONDS = 1.2
LEAVE = Hint("Q / Esc", "Leave")
OUTAGE = "The connection is lost. The match goes on as soon as it is back."
WATCH_ADVICE = "If one is running, check its room code, or give a player's address."
RARER_HINTS = (
    Hint(spoken(MUTE_KEY), "Mute"),
    Hint(spoken(FULL_SCREEN_KEY), "Full screen"),
    Hint(spoken(SWITCH_KEY), "Window or terminal"),
)


class MatchScreen(Screen):
    """Starts the match, and so may raise CannotPlay. `from_menu` keeps the result on screen."""

    def __init__(
        self, stack: Stack, request: Request, from_menu: bool = True, runner: Runner | None = None
    ) -> None:
        super().__init__(stack)
        self.runner = runner or launch(request)
        self._request = request
        self._from_menu = from_menu
        self._local = request.venue in (Venue.BOT, Venue.SOLO)
        self._snapshot = self.runner.snapshot
        self._ended_at: float | None = None
        self._recorded: Recorded | None = None
        self._leaving = False

    def update(self) -> None:
        before, self._snapshot = self._snapshot, self.runner.snapshot
        if self._snapshot.phase not in (Phase.ENDED, Phase.FAILED) or not _same(
            before, self._snapshot
        ):
            self._ended_at = self._recorded = None
        if self._snapshot.phase in (Phase.ENDED, Phase.FAILED):
            self._ended_at = self.stack.clock() if self._ended_at is None else self._ended_at
            if self._snapshot.report and self._recorded is None:
                self._record()
            if self._snapshot.report and self._seconds_to_exit() == 0:
                self.back()
        if self._leaving and not self.runner.running:
            self.stack.pop()

    def press(self, name: str) -> bool:
        phase, stage = self._snapshot.phase, self._snapshot.stage
        if stage is None:
            return False
        bindings = self.stack.profile.bindings(stage.mode)
        if phase is Phase.ENDED and name == REMATCH_KEY:
            self.runner.rematch()
        elif phase is Phase.ENDED or stage.slot is None:
            return False
        elif name in bindings and not (self._local and phase is Phase.PAUSED):
            if command := bindings.command(name, self.stack.pointer):
                self.runner.order(command)
        elif name == PAUSE_KEY and self._local:
            self.runner.pause(phase is not Phase.PAUSED)
        else:
            return False
        return True

    def back(self) -> None:
        self._leaving = True
        self.runner.quit()

    def submit(self) -> None:
        self.stack.focus_on("again")

    def close(self) -> None:
        self._snapshot = self.stack.last_match = self.runner.finish()
        self._record()

    def page(self) -> Page:
        snapshot, stage = self._snapshot, self._snapshot.stage
        lines = tuple(
            Text(line, Tone.PLAIN if n else Tone.STRONG) for n, line in enumerate(snapshot.lines)
        )
        if snapshot.phase is Phase.FAILED:
            back = Button("leave", self._leave_label(), self.back)
            return Page(Layout.PANEL, "CANNOT PLAY", (*lines, back), (LEAVE,), tone=Tone.BAD)
        if stage is None:
            return self._waiting(lines)
        bindings = self.stack.profile.bindings(stage.mode)
        held, running = bindings.held(self.stack.down), snapshot.phase is Phase.PLAYING
        arena = arena_of(stage, self.stack.pointer, held, snapshot.net, running)
        if snapshot.outcome and not self._leaving:
            return self._result(stage, snapshot.outcome, replace(arena, match_point=False))
        hints = (
            *(control_hints(bindings) if stage.slot is not None else ()),
            *([Hint(spoken(PAUSE_KEY), "Pause")] if self._local else []),
            *(() if running else RARER_HINTS),
            LEAVE,
        )
        notice = snapshot.notice or ("Watching" if stage.slot is None else "")
        page = Page(Layout.PLAY, hints=hints, arena=arena, notice=notice)
        if snapshot.phase is not Phase.PAUSED:
            return replace(page, banner=banner_of(stage, arena))
        if self._local:
            resume = Button("resume", "Resume", lambda: self.runner.pause(False))
            widgets = resume, Button("leave", "Leave the match", self.back)
            return replace(page, layout=Layout.PANEL, title="PAUSED", widgets=widgets)
        left = "" if snapshot.pause_left is None else f" {ceil(snapshot.pause_left)}"
        banner = Banner(f"RECONNECTING{left}", " ".join(snapshot.lines) or OUTAGE)
        # The last ping says nothing about a link that is down.
        return replace(page, arena=replace(arena, net=None), banner=banner)

    def _waiting(self, lines: tuple[Text, ...]) -> Page:
        buttons = [Button("leave", "Cancel", self.back)]
        if self._request.venue is Venue.WATCH:
            lines += (Text(WATCH_ADVICE, Tone.DIM),)
        else:
            buttons.insert(0, Button("practise", "Practise meanwhile", self._practise))
        widgets: tuple[Widget, ...] = (*lines, Row(tuple(buttons)))
        notice = self._snapshot.notice or ""
        return Page(Layout.PANEL, "WAITING", widgets, (LEAVE,), notice=notice, busy=True)

    def _result(self, stage: Stage, outcome: Outcome, arena: Arena) -> Page:
        title, tone = headline(stage, outcome)
        if self._ended_at is None or self.stack.clock() - self._ended_at < VERDICT_SECONDS:
            return Page(Layout.PLAY, arena=arena, banner=Banner(title))
        widgets = summary(stage, outcome, arena.scene.tallies)
        widgets += [Text(line, Tone.STRONG) for line in self._snapshot.lines]
        hints = [LEAVE]
        if self._recorded and self._recorded.rank:
            label, initials = (
                f"High score, place {self._recorded.rank}",
                self.stack.profile.settings.initials,
            )
            widgets.append(
                Field(
                    "initials", label, initials, self._sign, placeholder="Your initials", longest=3
                )
            )
        buttons = [Button("leave", self._leave_label(), self.back)]
        if rematch := self._snapshot.rematch:
            label = "Retry" if len(stage.score) == 1 else "Rematch"
            hints.insert(0, Hint(spoken(REMATCH_KEY), label))
            buttons.insert(0, Button("again", label, self.runner.rematch))
            widgets += _rematch_news(rematch.mine, rematch.theirs and not self._local)
        if self._local and self._recorded and (level := self._recorded.next_level):
            buttons.insert(0, Button("next", "Next level", lambda: self._next_level(level)))
        widgets.append(Row(tuple(buttons)))
        busy = self._snapshot.report is None
        return Page(Layout.PANEL, title, tuple(widgets), tuple(hints), arena, tone=tone, busy=busy)

    def _leave_label(self) -> str:
        if self._from_menu:
            return "Menu"
        seconds = self._seconds_to_exit()
        return "Exit" if seconds is None else f"Exit ({seconds})"

    def _seconds_to_exit(self) -> int | None:
        """None while the player has a level to choose or initials to type."""
        stage, recorded = self._snapshot.stage, self._recorded
        choosing = recorded and stage and (recorded.rank or (self._local and stage.mode.campaign))
        if self._from_menu or self._ended_at is None or (choosing and not self._request.autopilot):
            return None
        return max(ceil(self._ended_at + EXIT_SECONDS - self.stack.clock()), 0)

    def _record(self) -> None:
        if self._request.autopilot:
            self._recorded = Recorded()
            return
        self._recorded = record_match(self._snapshot, self.stack.profile.settings.initials)
        if self._recorded.problem:
            self.stack.notify(self._recorded.problem)

    def _sign(self, initials: str) -> None:
        self.stack.profile.change(initials="".join(filter(str.isalnum, initials.upper()))[:3])
        self._record()

    def _next_level(self, level: str) -> None:
        request = replace(self._request, level=level)
        try:
            self.stack.replace(MatchScreen(self.stack, request, self._from_menu))
        except CannotPlay as error:
            self.stack.notify(str(error))

    def _practise(self) -> None:
        from swars.client.screens.practice import PracticeScreen  # A subclass of this one.

        self.stack.push(PracticeScreen(self.stack, self.runner))


def start_match(stack: Stack, request: Request) -> str:
    """From a menu. Returns why the match cannot be played, or nothing."""
    try:
        stack.push(MatchScreen(stack, request))
    except CannotPlay as error:
        return str(error)
    return ""


def _same(before: Snapshot, now: Snapshot) -> bool:
    return (before.stage and before.stage.header) == (now.stage and now.stage.header)


def _rematch_news(mine: bool, theirs: bool) -> list[Widget]:
    if mine:
        return [Text("Waiting for your opponent to accept the rematch.", Tone.GOOD)]
    return [Text("Your opponent wants a rematch.", Tone.GOOD)] if theirs else []
