"""Setting up a match that needs no other computer."""

from swars.client.match.request import CannotPlay, Venue
from swars.client.screens.bot_choice import BotChoice
from swars.client.screens.setup import RulesForm, SetupScreen
from swars.client.ui.page import Button, Page, Text, Tone
from swars.client.ui.stack import Stack


class ComputerScreen(SetupScreen):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack, RulesForm(stack.profile, players=2))
        self._bot = BotChoice()

    def page(self) -> Page:
        actions = [Button("start", "Start", self.submit)]
        return self.form(
            "COMPUTER", [*self.rules.widgets(), *self._bot.widgets()], actions, "start"
        )

    def submit(self) -> None:
        try:
            self.start(Venue.BOT, opponent=self._bot.player())
        except CannotPlay as error:
            self._problem = str(error)


class SoloScreen(SetupScreen):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack, RulesForm(stack.profile, players=1))

    def page(self) -> Page:
        widgets = self.rules.widgets()
        if self.rules.mode.campaign:
            widgets.append(Text("Win a level to open the next.", Tone.DIM))
        start = Button("start", "Start", lambda: self.start(Venue.SOLO))
        return self.form("SOLO", widgets, [start], "start")
