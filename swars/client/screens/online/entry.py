"""The way into a lobby: which one, and under what name."""

from collections.abc import Callable
from functools import partial

from lobby.client.room_website import invitation_at_website
from lobby.invitation import Invitation
from swars.client.online import account
from swars.client.online.logins import Login
from swars.client.screens.online.form import (
    LONGEST_INVITATION,
)
from swars.client.screens.online.hosting import LobbyHostScreen
from swars.client.screens.online.hub import OnlineScreen
from swars.client.screens.online.names import NO_LOBBY, NameForm
from swars.client.screens.online.nearby import NearbyLobbyList
from swars.client.ui.form_state import TextInput
from swars.client.ui.page import Button, Page, Text, Tone, Widget
from swars.client.ui.screen import Screen
from swars.client.ui.stack import Stack

MOST_REMEMBERED = 3


def online_screen(stack: Stack) -> Screen:
    """The profile's lobby, or the way in if I am not logged in there."""
    login, entry = (
        account.saved_login(stack.profile.lobby),
        partial(EntryScreen, inside=online_screen),
    )
    if login and login.token:
        return OnlineScreen(stack, login, entry, partial(entry, elsewhere=True))
    return entry(stack)


class EntryScreen(NameForm):
    """`inside` makes the screen that replaces this one. With `elsewhere`, no lobby is filled in."""

    def __init__(
        self, stack: Stack, inside: Callable[[Stack], Screen], elsewhere: bool = False
    ) -> None:
        profile = stack.profile
        login = account.saved_login(profile.lobby)
        lobby = "" if elsewhere else profile.lobby or (login.lobby if login else "")
        field = TextInput(
            "lobby", "Lobby", lobby, "Paste an invitation or a link", LONGEST_INVITATION
        )
        super().__init__(stack, field, inside)
        self._first = "username" if lobby else "lobby"
        self._remembered = [each for each in account.known_lobbies() if each.lobby != lobby]
        self._nearby = NearbyLobbyList(stack, self.pick)

    def update(self) -> None:
        self._nearby.update()
        super().update()

    def close(self) -> None:
        self._nearby.close()

    def page(self) -> Page:
        about = Text("Anybody can host a lobby. Its host gives you the invitation.", Tone.DIM)
        actions = [
            Button("submit", "Enter", self.submit),
            *self._password_buttons(),
            Button("host", "Host", self._host),
        ]
        widgets = [about, *self._nearby.widgets(), *self._lobbies(), *self.fields()]
        first = self._first if self.text("lobby") else self._nearby.first_key or "lobby"
        return self.panel("ONLINE", widgets, actions, first, busy=bool(self.sending))

    def pick(self, lobby: str) -> None:
        """Go to this lobby at once if there is a name to go by, and otherwise ask for one."""
        self.entries["lobby"].edit(lobby)
        if known := account.saved_login(lobby):
            self.entries["username"].edit(known.username)
        if self.text("username"):
            self.submit()
        else:
            self.stack.focus_on("username")

    def submit(self) -> None:
        if lobby := self.text("lobby"):
            enter = partial(account.enter, lobby, self.text("username"), self.text("code"))
            self.send(lambda: invitation_at_website(lobby) or enter())
        else:
            self.refuse("lobby", NO_LOBBY)

    def accepted(self, answer: Login | str) -> None:
        if isinstance(answer, str):
            self.entries["lobby"].edit(answer)
            self.submit()
        else:
            super().accepted(answer)

    def _lobbies(self) -> list[Widget]:
        """Those that can be picked with nothing to paste."""
        return [
            Button(
                f"lobby {number}",
                Invitation.parse(login.lobby).url().partition("://")[2],
                partial(self.pick, login.lobby),
                f"as {login.username}",
            )
            for number, login in enumerate(self._remembered[:MOST_REMEMBERED])
        ]

    def _host(self) -> None:
        self.stack.replace(LobbyHostScreen(self.stack, self._inside))
