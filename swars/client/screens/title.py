"""The boot sequence and the title."""

import swars
from netcode.game import TICK_RATE
from swars.client.screens.controls import ControlsScreen
from swars.client.screens.credits import CreditsScreen
from swars.client.screens.leaderboard import LeaderboardScreen
from swars.client.screens.play import PlayScreen, WelcomeScreen
from swars.client.screens.records import RecordsScreen
from swars.client.screens.replays import ReplaysScreen
from swars.client.screens.settings import SettingsScreen
from swars.client.ui.page import BootLine, Button, Hint, Page, PageLayout, Tone
from swars.client.ui.screen import LEAVE_INPUTS, MENU_HINTS, SWITCH_HINT, Screen
from swars.client.ui.stack import Stack

BOOT_LINE_SECONDS = 0.28


class BootScreen(Screen):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack)
        self._began: float | None = None
        profile = stack.profile
        settings = profile.settings
        self._lines = (
            BootLine("Clock", f"{TICK_RATE} ticks a second"),
            BootLine("Modes", f"{len(profile.catalogue.modes)} loaded"),
            BootLine("Sound", "off" if settings.mute else f"volume {settings.volume}"),
            BootLine("Pilot", profile.name or "guest"),
            BootLine("Credits", "free play", Tone.GOOD),
        )

    def update(self) -> None:
        if self._began is None:
            self._began = self.stack.clock()
        if self._shown() > len(self._lines) + 2:
            self.stack.replace(TitleScreen(self.stack))

    def press(self, name: str) -> bool:
        if name != "q":
            self.stack.replace(TitleScreen(self.stack))
        return name != "q"

    def page(self) -> Page:
        title, lines = f"SWARS {swars.__version__}", self._lines[: self._shown()]
        return Page(PageLayout.BOOT, title, hints=(Hint(("any_key",), "Skip"),), boot_lines=lines)

    def _shown(self) -> int:
        if self._began is None:
            return 0
        return int((self.stack.clock() - self._began) / BOOT_LINE_SECONDS)


class TitleScreen(Screen):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack)
        if problems := stack.profile.catalogue.problems:
            stack.notify(" ".join(problems))

    def page(self) -> Page:
        buttons = (
            self.opener(
                "play", PlayScreen if self.stack.profile.settings.tutorial_seen else WelcomeScreen
            ),
            self.opener("leaderboard", LeaderboardScreen),
            self.opener("replays", ReplaysScreen),
            self.opener("records", RecordsScreen),
            self.opener("settings", SettingsScreen),
            self.opener("controls", ControlsScreen),
            self.opener("credits", CreditsScreen),
            Button("quit", "Quit", self.back),
        )
        hints = *MENU_HINTS[:2], SWITCH_HINT, Hint(LEAVE_INPUTS, "Quit")
        return Page(PageLayout.TITLE, "A duel in space, for two", buttons, hints)
