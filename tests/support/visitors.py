"""A player who uses a real lobby from the menus, with no front end."""

import pytest

from swars.client.match.request import Request, Venue
from swars.client.online import account
from swars.client.screens.online.entry import online_screen
from swars.client.ui.profile import Profile
from swars.client.ui.stack import Stack
from tests.support.lobbies import PASSWORD
from tests.support.needs import until
from tests.support.screens import Player


class MenuPlayer(Player):
    """On the real clock, which the lobby's connection shares with the match thread."""

    def __init__(self, **defaults):
        self.stack = Stack(Profile(Request(Venue.BOT, bind="127.0.0.1", **defaults)))
        self.stack.push(online_screen(self.stack))

    def fill(self, **texts):
        for key, text in texts.items():
            self.click(key)
            self.press("ctrl+backspace")
            self.stack.type(text)

    def has(self, key):
        until(lambda: self.page.control(key), f"the control {key}")

    def on(self, title):
        until(lambda: self.page.title == title, title)

    def choose(self, key, value):
        """Steps a choice on until it reads so."""
        for _ in range(30):
            if self.page.control(key).value == value:
                return
            self.click(key)
        pytest.fail(f"{key} is never {value}")

    def enters(self, lobby, name):
        self.fill(lobby=lobby.url, username=name)
        self.click("submit")
        self.has("players")
        return self

    def logs_in(self, lobby, name):
        """With an account that is made for it."""
        account.register(lobby.url, name, PASSWORD)
        self.enters(lobby, name).reads(", rated 1500")
        return self


@pytest.fixture
def menu_player():
    """Opens Play, Online. All who are made share the test's home."""
    made = []

    def make(**defaults):
        made.append(MenuPlayer(**defaults))
        return made[-1]

    yield make
    for player in made:
        player.stack.quit()
