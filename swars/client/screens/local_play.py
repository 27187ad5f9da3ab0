"""Setting up a match that needs no other computer."""

from swars.client.match.request import Venue
from swars.client.screens.setup import RulesForm, SetupScreen
from swars.client.ui.form_state import Picker
from swars.client.ui.page import Button, Page, Text, Tone
from swars.client.ui.stack import Stack
from swars.modes.mode import Skill


class ComputerScreen(SetupScreen):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack, RulesForm(stack.profile, players=2))
        skills = Skill.EASY, Skill.NORMAL, Skill.HARD, Skill.IDLE
        self._skill = Picker("skill", "Computer", skills, str.capitalize)

    def page(self) -> Page:
        def start() -> None:
            self.start(Venue.BOT, opponent=self._skill.value)

        actions = [Button("start", "Start", start)]
        return self.form(
            "COMPUTER", [*self.rules.widgets(), self._skill.widget()], actions, "start"
        )


class SoloScreen(SetupScreen):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack, RulesForm(stack.profile, players=1))

    def page(self) -> Page:
        widgets = self.rules.widgets()
        if self.rules.mode.campaign:
            widgets.append(Text("Win a level to open the next.", Tone.DIM))
        start = Button("start", "Start", lambda: self.start(Venue.SOLO))
        return self.form("SOLO", widgets, [start], "start")
