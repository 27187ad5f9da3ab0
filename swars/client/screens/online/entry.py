"""The way into a lobby: its invitation and a name, or else a password."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from lobby.client import people
from lobby.invitation import Invitation
from lobby.messages import Refusal
from swars.client.online import account
from swars.client.online.logins import Login
from swars.client.screens.online.form import (
    LONGEST_INVITATION,
    PASSWORD_RULE,
    LobbyForm,
    secret,
)
from swars.client.screens.online.hosting import LobbyHostScreen
from swars.client.screens.online.nearby import NearbyLobbyList
from swars.client.ui.form_state import TextInput
from swars.client.ui.page import Button, Page, Text, Tone, Widget
from swars.client.ui.screen import Screen
from swars.client.ui.stack import Stack

MOST_REMEMBERED = 3
NO_LOBBY = "Enter the invitation that the lobby's host gave you."


class EntryScreen(LobbyForm):
    """`inside` makes the screen that replaces this one. With `elsewhere`, no lobby is filled in."""

    def __init__(
        self, stack: Stack, inside: Callable[[Stack], Screen], elsewhere: bool = False
    ) -> None:
        profile = stack.profile
        login = account.saved_login(profile.lobby)
        lobby = "" if elsewhere else profile.lobby or (login.lobby if login else "")
        name = login.username if login else profile.name
        super().__init__(
            stack,
            TextInput("lobby", "Lobby", lobby, "Paste an invitation or a link", LONGEST_INVITATION),
            TextInput("username", "Your name", name, "Letters, digits, _ and -"),
        )
        self._inside = inside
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
            Button("login", "Log in", lambda: self._with_password(new=False)),
            Button("signup", "Sign up", lambda: self._with_password(new=True)),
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
            self.send(lambda: people.invitation_at_website(lobby) or enter())
        else:
            self.refuse("lobby", NO_LOBBY)

    def accepted(self, answer: Login | str) -> None:
        if isinstance(answer, str):
            self.entries["lobby"].edit(answer)
            self.submit()
            return
        if self.text("username").lower() not in ("", answer.username.lower()):
            self.stack.notify(f"You are still logged in there, as {answer.username}.")
        self._go_inside(answer, self.text("lobby"))

    def refused(self, error: BaseException) -> None:
        known = account.saved_login(self.text("lobby"))
        own_name = known.username.lower() if known and not known.guest else None
        is_taken = isinstance(error, Refusal) and error.field == "username"
        if isinstance(error, account.NoGuests):
            self._with_password(new=error.may_sign_up and not own_name, why=str(error))
        elif is_taken and own_name == self.text("username").lower():
            self._with_password(new=False)
        else:
            super().refused(error)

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

    def _with_password(self, new: bool, why: str = "") -> None:
        details = self.text("lobby"), self.text("username")
        self.stack.push(AccountScreen(self.stack, *details, new, self._go_inside, why))

    def _go_inside(self, login: Login, link: str) -> None:
        self.stack.profile.use_lobby(login.lobby, link)
        self.stack.replace(self._inside(self.stack))


class AccountScreen(LobbyForm):
    """Logging in or signing up. `then` takes the login and the lobby as it was typed."""

    def __init__(
        self,
        stack: Stack,
        lobby: str,
        name: str,
        new: bool,
        then: Callable[[Login, str], None],
        why: str = "",
    ) -> None:
        super().__init__(
            stack,
            TextInput("lobby", "Lobby", lobby, "Type or paste its invitation", LONGEST_INVITATION),
            TextInput("username", "Your name", name, "Letters, digits, _ and -"),
            secret("password", "Password", PASSWORD_RULE),
        )
        self._first = next(key for key, entry in self.entries.items() if not entry.text)
        self._then, self._why = then, why
        if (known := account.saved_login(lobby) if lobby else None) and known.guest and known.token:
            self._why = (
                f"This replaces your guest login there, so the name {known.username} is lost."
            )
        self._choose(new)

    def page(self) -> Page:
        title, other = (
            ("Sign up", "I have an account") if self._new else ("Log in", "I am new here")
        )
        actions = [
            Button("submit", title, self.submit),
            Button("other", other, lambda: self._choose(not self._new)),
        ]
        widgets = [*[Text(self._why)] * bool(self._why), *self.fields()]
        page = self.panel(title.upper(), widgets, actions, self._first, busy=bool(self.sending))
        return replace(page, key="new" if self._new else "known")

    def submit(self) -> None:
        details = self.text("lobby"), self.text("username"), self.text("password")
        if not self.text("lobby"):
            self.refuse("lobby", NO_LOBBY)
        elif self._new:
            extras = self.stack.profile.settings.initials, self.text("code")
            self.send(partial(account.register, *details, *extras), "password")
        else:
            self.send(partial(account.log_in, *details))

    def accepted(self, answer: Login) -> None:
        self.stack.pop()
        self._then(answer, self.text("lobby"))

    def _choose(self, new: bool) -> None:
        self._new, self.problem = new, ""
        self.entries = {key: self.entries[key] for key in ("lobby", "username", "password")}
        if new:
            self.entries["again"] = secret("again", "Password again")
