"""A match, from the countdown to the result."""

from contextlib import suppress
from dataclasses import replace
from math import ceil

from netcode.game import Outcome, RulesError
from swars.client.drivers.runner import Runner
from swars.client.launch import launch
from swars.client.match.controls import (
    FULL_SCREEN_KEY,
    MUTE_KEY,
    PAUSE_KEY,
    REMATCH_KEY,
)
from swars.client.match.request import CannotPlay, Request, Venue
from swars.client.match.snapshot import MatchView, Phase, Snapshot
from swars.client.screens.leaving import VERDICT_SECONDS, cost_of_leaving, seconds_to_exit
from swars.client.screens.result import failure_headline, headline, sequel_news, summary
from swars.client.screens.settings import SettingsScreen
from swars.client.storage.records import Recorded, record_match
from swars.client.ui.arena import arena_of, banner_of, control_hints
from swars.client.ui.page import (
    Arena,
    Banner,
    Button,
    Field,
    Hint,
    Page,
    PageLayout,
    Row,
    Text,
    Tone,
    Widget,
)
from swars.client.ui.screen import LEAVE_INPUTS, SWITCH_HINT, Screen
from swars.client.ui.second_thought import SecondThought
from swars.client.ui.stack import Stack
from swars.client.ui.steering import Steering, may_steer

COST_SHOWN_SECONDS = 10
LEAVE = Hint(LEAVE_INPUTS, "Leave")
FLY_BY_KEYS = Hint(("wasd", "arrows"), "Fly", needs_window=True)
OUTAGE = "The connection is lost. The match goes on as soon as it is back."
RARER_HINTS = (
    Hint((MUTE_KEY,), "Mute", needs_window=True),
    Hint((FULL_SCREEN_KEY,), "Full screen", needs_window=True),
    SWITCH_HINT,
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
        self._space_at = float("-inf")
        self._steering = Steering(stack)
        self._second_thought = SecondThought(stack)
        self._paid_to_leave = False
        if request.level and request.venue is not Venue.WATCH:
            with suppress(RulesError):  # The match says so itself.
                request.rules(tell=stack.notify)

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
        if self._snapshot.phase is Phase.PLAYING and (match := self._snapshot.match):
            for command in self._steering.commands(match):
                self.runner.order(command)
        if self._leaving and not self.runner.running:
            self.stack.pop()

    def press(self, name: str) -> bool:
        phase, match = self._snapshot.phase, self._snapshot.match
        if match is None:
            return False
        bindings = self.stack.profile.bindings(match.mode)
        if name == "space" and name in bindings and self._is_still_firing(phase):
            return True
        if phase is Phase.ENDED and name == REMATCH_KEY:
            self.runner.rematch()
        elif phase is Phase.ENDED or match.slot is None:
            return False
        elif name in bindings and not (self._local and phase is Phase.PAUSED):
            if command := bindings.command(name, self.stack.pointer):
                self.runner.order(command)
                for action in bindings.held([name]):
                    self._steering.note_press(action)
        elif name == PAUSE_KEY and self._local:
            self.runner.pause(phase is not Phase.PAUSED)
        else:
            return False
        return True

    def back(self) -> None:
        cost = "" if self._snapshot.outcome or self._leaving else self._cost_of_leaving()
        if cost and not self._second_thought.is_sure(f"{cost} Press again to leave."):
            return
        self._leaving, self._paid_to_leave = True, self._paid_to_leave or bool(cost)
        self.runner.quit()

    def submit(self) -> None:
        self.stack.focus_on("again")

    def close(self) -> None:
        self._snapshot = self.runner.finish()
        self.stack.match_closed(self._snapshot)
        if self._paid_to_leave and self._snapshot.is_rated:
            self.stack.notify(" ".join(self._snapshot.lines), COST_SHOWN_SECONDS)
        self._record()

    def page(self) -> Page:
        snapshot, match = self._snapshot, self._snapshot.match
        if snapshot.phase is Phase.FAILED or match is None:
            back = Button("leave", self._leave_label(), self.back)
            why: tuple[Widget, ...] = (*self._lines(), back)
            title, tone = failure_headline(self._request)
            return Page(PageLayout.PANEL, title, why, (LEAVE,), tone=tone, key="failed")
        bindings = self.stack.profile.bindings(match.mode)
        held, running = bindings.held(self.stack.down), snapshot.phase is Phase.PLAYING
        aim = self._steering.aim(match) if may_steer(match) else None
        arena = arena_of(match, aim or self.stack.pointer, held, snapshot.net, running)
        arena = replace(
            arena, ratings=snapshot.ratings, aim=None if self._request.autopilot else aim
        )
        if snapshot.outcome and not self._leaving:
            ended = replace(arena, match_point=False, net=None)
            is_awaited = snapshot.continues and match.slot is not None
            return replace(self._result(match, snapshot.outcome, ended), is_awaited=is_awaited)
        hints = (
            *(control_hints(bindings) if match.slot is not None else ()),
            *([FLY_BY_KEYS] if may_steer(match) and match.tick < 0 else []),
            *([Hint((PAUSE_KEY,), "Pause")] if self._local else []),
            *(() if running else RARER_HINTS),
            LEAVE,
        )
        notice = snapshot.notice or ("Watching" if match.slot is None else "")
        page = Page(PageLayout.PLAY, hints=hints, arena=arena, notice=notice)
        if snapshot.phase is not Phase.PAUSED:
            return replace(page, banner=banner_of(match, arena, snapshot.series))
        if self._local:
            widgets = (
                Button("resume", "Resume", lambda: self.runner.pause(False)),
                Button("restart", "Restart", self._restart),
                self.opener("settings", SettingsScreen),
                Button("leave", "Leave the match", self.back),
            )
            return replace(
                page, layout=PageLayout.PANEL, title="PAUSED", widgets=widgets, key="paused"
            )
        left = "" if snapshot.pause_left is None else f" {ceil(snapshot.pause_left)}"
        banner = Banner(f"RECONNECTING{left}", " ".join(snapshot.lines) or OUTAGE)
        # The last ping says nothing about a link that is down.
        return replace(page, arena=replace(arena, net=None), banner=banner)

    def _cost_of_leaving(self) -> str:
        return cost_of_leaving(self._snapshot, self.stack.profile.by_touch)

    def _is_still_firing(self, phase: Phase) -> bool:
        """Space presses a button too, but not until the hand that fired with it has rested."""
        before, self._space_at = self._space_at, self.stack.clock()
        return phase is Phase.ENDED and self._space_at - before < VERDICT_SECONDS

    def _lines(self) -> list[Text]:
        lines = enumerate(self._snapshot.lines)
        return [Text(line, Tone.PLAIN if number else Tone.STRONG) for number, line in lines]

    def _result(self, match: MatchView, outcome: Outcome, arena: Arena) -> Page:
        title, tone = headline(match, outcome)
        if self._ended_at is None or self.stack.clock() - self._ended_at < VERDICT_SECONDS:
            return Page(PageLayout.PLAY, arena=arena, banner=Banner(title))
        widgets = summary(match, outcome, arena.scene.tallies)
        widgets += [Text(line, Tone.STRONG) for line in self._snapshot.lines]
        if series := self._snapshot.series:
            widgets.append(Text(series.in_words(match.header.names), Tone.STRONG))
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
        if self._snapshot.rematch:
            label = "Retry" if len(match.score) == 1 else "Rematch"
            hints.insert(0, Hint((REMATCH_KEY,), label))
            buttons.insert(0, Button("again", label, self.runner.rematch))
        if self._local and self._recorded and (level := self._recorded.next_level):
            buttons.insert(0, Button("next", "Next level", lambda: self._next_level(level)))
        widgets += self._closing(buttons)
        busy, signing = self._snapshot.report is None, self._recorded and self._recorded.rank
        return Page(
            PageLayout.PANEL,
            title,
            tuple(widgets),
            tuple(hints),
            arena,
            tone=tone,
            busy=busy,
            focus=None if signing or self._snapshot.continues else buttons[0].key,
            key=f"result {arena.match_id.hex()}",
        )

    def _closing(self, buttons: list[Button]) -> list[Widget]:
        """News comes below the buttons, so that it moves none from under the mouse."""
        return [Row(tuple(buttons)), *([] if self._local else sequel_news(self._snapshot))]

    def _leave_label(self) -> str:
        if self._from_menu:
            return "Menu"
        seconds = self._seconds_to_exit()
        return "Exit" if seconds is None else f"Exit ({seconds})"

    def _seconds_to_exit(self) -> int | None:
        """None while the player has a level to choose or initials to type."""
        match, recorded = self._snapshot.match, self._recorded
        choosing = recorded and match and (recorded.rank or (self._local and match.mode.campaign))
        staying = self._from_menu or self._snapshot.continues
        if staying or self._ended_at is None or (choosing and not self._request.autopilot):
            return None
        return seconds_to_exit(self._ended_at, self.stack.touched_at, self.stack.clock())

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

    def _restart(self) -> None:
        self.runner.finish()  # Or both would write to one --record file.
        self._play(self._request)

    def _next_level(self, level: str) -> None:
        self._play(replace(self._request, level=level))

    def _play(self, request: Request) -> None:
        try:
            self.stack.replace(MatchScreen(self.stack, request, self._from_menu))
        except CannotPlay as error:
            self.stack.notify(str(error))


def _same(before: Snapshot, now: Snapshot) -> bool:
    return (before.match and before.match.header) == (now.match and now.match.header)
