"""Setting up a match that needs no other computer."""

from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path

from swars.client.drivers.piloting import check_files_load
from swars.client.match.request import CannotPlay, Venue
from swars.client.screens.bot_choice import BotChoice
from swars.client.screens.setup import RulesForm, SetupScreen
from swars.client.system import run_aside
from swars.client.ui.page import Button, Page, Text, Tone
from swars.client.ui.stack import Stack


class ComputerScreen(SetupScreen):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack, RulesForm(stack.profile, players=2))
        self._bot = BotChoice(stack.profile.settings.computer)
        self._loading: tuple[Path, Future[None]] | None = None

    def update(self) -> None:
        super().update()
        if self._loading and self._loading[1].done():
            (file, loaded), self._loading = self._loading, None
            if problem := loaded.exception():
                self._problem = str(problem)
            else:
                self.start(Venue.BOT, opponent=file)

    def page(self) -> Page:
        widgets = [*self.rules.widgets(), *self._bot.widgets()]
        page = self.form("COMPUTER", widgets, [Button("start", "Start", self.submit)], "start")
        return replace(page, busy=self._loading is not None)

    def submit(self) -> None:
        try:
            player = self._bot.player()
        except CannotPlay as error:
            self._problem = str(error)
            return
        if not isinstance(player, Path):
            self._loading = None
            if player != self.stack.profile.settings.computer:
                self.stack.profile.change(computer=player)
            self.start(Venue.BOT, opponent=player)
        elif not (self._loading and self._loading[0] == player):
            self._loading = player, run_aside(partial(check_files_load, player))


class SoloScreen(SetupScreen):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack, RulesForm(stack.profile, players=1))

    def page(self) -> Page:
        widgets = self.rules.widgets()
        if self.rules.mode.campaign:
            widgets.append(Text("Win a level to open the next.", Tone.DIM))
        start = Button("start", "Start", lambda: self.start(Venue.SOLO))
        return self.form("SOLO", widgets, [start], "start")
