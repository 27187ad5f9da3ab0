"""The ways to play."""

from collections.abc import Callable
from functools import partial

from swars.client.screens.lan import FolderScreen, LanScreen
from swars.client.screens.local_play import ComputerScreen, SoloScreen
from swars.client.screens.online.entry import online_screen
from swars.client.screens.online.hosting import LobbyHostScreen
from swars.client.screens.practice import TutorialScreen
from swars.client.ui.page import Button, Page, PageLayout, Row, Text
from swars.client.ui.screen import MENU_HINTS, Screen
from swars.client.ui.stack import Stack


class WelcomeScreen(Screen):
    """Offered once, on the way to a first game."""

    def page(self) -> Page:
        words = Text("First time in the cockpit? Learn to fly, fire and dodge in under a minute.")
        learn = Button("learn", "Teach me", lambda: self._go_on(learning=True))
        skip = Button("skip", "Skip", lambda: self._go_on(learning=False))
        return Page(PageLayout.PANEL, "WELCOME, PILOT", (words, Row((learn, skip))), MENU_HINTS)

    def _go_on(self, learning: bool) -> None:
        self.stack.profile.change(tutorial_seen=True)
        self.stack.replace(PlayScreen(self.stack))
        if learning:
            self.stack.push(TutorialScreen(self.stack))


class PlayScreen(Screen):
    def page(self) -> Page:
        def opens(key: str, label: str, detail: str, screen: Callable[[Stack], Screen]) -> Button:
            return Button(key, label, lambda: self.stack.push(screen(self.stack)), detail)

        host = partial(LobbyHostScreen, way_in=online_screen)
        buttons = [
            opens("computer", "Computer", "Against a bot, or beside one", ComputerScreen),
            opens("solo", "Solo", "Levels and high scores", SoloScreen),
            opens("lan", "LAN", "Host, join or watch a game on this network", LanScreen),
            opens("online", "Online", "Meet people at a lobby, near or far", online_screen),
            opens("host", "Host", "A lobby for everybody in the room", host),
            opens("folder", "Shared folder", "No network but a drive that you share", FolderScreen),
            opens("tutorial", "Tutorial", "Fly, fire and dodge", TutorialScreen),
        ]
        return self.panel("PLAY", buttons)
