"""Matches that count for nothing: practice during a wait, and the tutorial."""

from dataclasses import replace

from swars.client.drivers.runner import Runner
from swars.client.drivers.tutorial import TutorialDriver
from swars.client.match.request import Request, Venue
from swars.client.match.snapshot import Phase
from swars.client.screens.match import MatchScreen
from swars.client.storage.records import Recorded
from swars.client.ui.page import Button, Page, PageLayout, Text, Tone, Widget
from swars.client.ui.stack import Stack


class _Unrecorded(MatchScreen):
    def close(self) -> None:
        self.runner.finish()

    def _cost_of_leaving(self) -> str:
        return ""

    def _leave_label(self) -> str:
        return "Back"

    def _record(self) -> None:
        self._recorded = Recorded()


class PracticeScreen(_Unrecorded):
    """A match against the computer, which gives way as soon as the awaited one begins."""

    def __init__(self, stack: Stack, awaited: Runner, mode: str | None = None) -> None:
        super().__init__(stack, Request(Venue.BOT, stack.profile.name, mode=mode))
        self._awaited = awaited

    def _restart(self) -> None:
        self.stack.replace(PracticeScreen(self.stack, self._awaited, self._request.mode))

    def update(self) -> None:
        if self._awaited.snapshot.phase is Phase.WAITING:
            super().update()
        else:
            self.stack.pop()

    def page(self) -> Page:
        waiting = " ".join(("Practice.", *self._awaited.snapshot.lines[:1]))
        return replace(super().page(), notice=waiting)


class TutorialScreen(_Unrecorded):
    def __init__(self, stack: Stack) -> None:
        request = Request(Venue.BOT, stack.profile.name)
        driver = TutorialDriver(request, stack.profile.by_touch)
        super().__init__(stack, request, runner=Runner(driver))

    def _restart(self) -> None:
        self.stack.replace(TutorialScreen(self.stack))

    def page(self) -> Page:
        page = replace(super().page(), banner=None)
        if page.layout is PageLayout.PANEL and self._snapshot.outcome:
            words = (Text(line, Tone.STRONG) for line in self._snapshot.lines)
            widgets: tuple[Widget, ...] = (*words, Button("leave", "Continue", self.back))
            return replace(page, title="WELL FLOWN", widgets=widgets)
        return page
