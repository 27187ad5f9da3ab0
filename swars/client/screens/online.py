"""Playing through a lobby: signing up, logging in and joining the queue."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from lobby.client import Presence
from lobby.messages import Refusal
from swars.client import online_account
from swars.client.request import Venue
from swars.client.screens.leaderboard import LeaderboardScreen
from swars.client.screens.match import start_match
from swars.client.screens.page import Button, Page, Text, Tone, Widget
from swars.client.screens.parts import Entry, in_background
from swars.client.screens.screen import Screen
from swars.client.screens.setup import complaint, mode_picker
from swars.client.screens.stack import Stack
from swars.modes.mode import Board

PRESENCE_SECONDS = 5
LONGEST_INVITATION = 400
LONGEST_PASSWORD = 256
PASSWORD_RULE = "Eight characters or more"


class OnlineScreen(Screen):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack)
        profile = stack.profile
        modes = [
            mode
            for mode in profile.catalogue.modes
            if 2 in mode.players or mode.board is Board.SCORE
        ]
        self._mode = mode_picker(modes, profile.online_mode)
        self._room = Entry(
            "room", "Room code", profile.defaults.room, "Empty, or agreed with a friend"
        )
        self._login = online_account.saved_login(profile.lobby)
        self._asking: Future[Presence] | None = None
        self._ask_at = 0.0
        self._presence: Presence | None = None
        self._trouble = self._problem = ""

    def update(self) -> None:
        if not self._login or not self._login.token:
            self.stack.replace(AccountScreen(self.stack))
        elif self._asking and self._asking.done():
            error = self._asking.exception()
            self._presence = None if error else self._asking.result()
            self._trouble = str(error or "")
            self._asking, self._ask_at = None, self.stack.clock() + PRESENCE_SECONDS
        elif not self._asking and self.stack.clock() >= self._ask_at:
            self._asking = in_background(partial(online_account.presence, self._login.lobby))

    def page(self) -> Page:
        if not self._login or not self._login.token:
            return self.panel("ONLINE", ())
        mode, friendly = self._mode.value, bool(self._room.text.strip())
        widgets: list[Widget] = [Text(f"Logged in as {self._login.username}.", Tone.STRONG)]
        if presence := self._presence:
            waiting = presence.waiting.get(mode.name, 0)
            widgets += [
                Text(f"{presence.online} online, {waiting} waiting in this mode.", Tone.GOOD)
            ]
        else:
            widgets += complaint(self._trouble) or [Text("Calling the lobby...", Tone.DIM)]
        widgets += [self._mode.widget(), Text(mode.summary, Tone.DIM), self._room.widget()]
        alone = "Play for a high score" if mode.board is Board.SCORE else "Find a rated match"
        usable = friendly or mode.board is not Board.NONE
        label = "Meet my friend" if friendly else alone if usable else "This mode needs a room code"
        widgets += [*complaint(self._problem), Button("start", label, self.submit, enabled=usable)]
        actions = [
            Button("leaderboard", "Leaderboard", self._opens_leaderboard),
            Button("password", "Password", lambda: self.stack.push(PasswordScreen(self.stack))),
            Button("logout", "Log out", lambda: self.stack.replace(LogoutScreen(self.stack))),
        ]
        return self.panel("ONLINE", widgets, actions, "start")

    def submit(self) -> None:
        profile, mode = self.stack.profile, self._mode.value.name
        request = profile.request(
            Venue.ONLINE, mode=mode, room=self._room.text, lobby=profile.lobby
        )
        self._problem = start_match(self.stack, request)

    def _opens_leaderboard(self) -> None:
        self.stack.push(LeaderboardScreen(self.stack, self._mode.value.name))


class _LobbyForm(Screen):
    """Sends one request at a time, and marks the field that the lobby refuses."""

    def __init__(self, stack: Stack, *entries: Entry) -> None:
        super().__init__(stack)
        self.entries = {entry.key: entry for entry in entries}
        self.sending: Future[Any] | None = None
        self.problem = ""

    def update(self) -> None:
        if not self.sending or not self.sending.done():
            return
        sent, self.sending = self.sending, None
        error = sent.exception()
        if error is None:
            self.accepted(sent.result())
        elif isinstance(error, Refusal) and error.field in self.entries:
            self.refuse(error.field, str(error))
        else:
            self.problem = str(error)

    def send(self, call: Callable[[], object], chosen: str | None = None) -> None:
        """`chosen` names a new password, which must have been typed twice."""
        if self.sending:
            return
        self.problem = ""
        for entry in self.entries.values():
            entry.error = ""
        if chosen and self.entries[chosen].text != self.entries["again"].text:
            self.refuse(chosen, "The two differ. Type the password again, twice.")
        else:
            self.sending = in_background(call)

    def refuse(self, key: str, reason: str) -> None:
        self.entries[key].error = reason
        self.stack.focus_on(key)
        for entry in self.entries.values():
            if entry.secret and self.entries[key].secret:
                entry.text = ""  # What cannot be read cannot be corrected.

    def accepted(self, answer: Any) -> None:
        self.stack.pop()

    def texts(self, *keys: str) -> list[str]:
        return [self.entries[key].text for key in keys]


class AccountScreen(_LobbyForm):
    def __init__(self, stack: Stack) -> None:
        login = online_account.saved_login(stack.profile.lobby)
        lobby, name = (login.lobby, login.username) if login else (stack.profile.lobby or "", "")
        super().__init__(
            stack,
            Entry("lobby", "Lobby", lobby, "Type or paste its invitation", LONGEST_INVITATION),
            Entry("username", "Name", name, "Letters, digits, _ and -"),
            _secret("password", "Password", PASSWORD_RULE),
            _secret("again", "Once more"),
            Entry("initials", "Initials", stack.profile.settings.initials, "Optional", longest=3),
        )
        self._first = next(key for key, entry in self.entries.items() if not entry.text)
        self._new = login is None

    def page(self) -> Page:
        title, other = (
            ("Sign up", "I have an account") if self._new else ("Log in", "I am new here")
        )
        hidden = () if self._new else ("again", "initials")
        fields = [entry.widget() for entry in self.entries.values() if entry.key not in hidden]
        about = Text("Anybody can host a lobby. Its host gives you the invitation.", Tone.DIM)
        actions = [Button("submit", title, self.submit), Button("other", other, self._other_form)]
        widgets = [about, *fields, *complaint(self.problem)]
        return self.panel(title.upper(), widgets, actions, self._first, busy=bool(self.sending))

    def submit(self) -> None:
        lobby, name, password, initials = self.texts("lobby", "username", "password", "initials")
        details = lobby.strip(), name.strip(), password
        if not lobby.strip():
            self.refuse("lobby", "Enter the invitation that the lobby's host gave you.")
        elif self._new:
            self.send(partial(online_account.register, *details, initials=initials), "password")
        else:
            self.send(partial(online_account.log_in, *details))

    def accepted(self, answer: online_account.Login) -> None:
        self.stack.profile.lobby = answer.lobby
        self.stack.replace(OnlineScreen(self.stack))

    def _other_form(self) -> None:
        self._new, self.problem = not self._new, ""


class PasswordScreen(_LobbyForm):
    def __init__(self, stack: Stack) -> None:
        super().__init__(
            stack,
            _secret("password", "Present one"),
            _secret("new_password", "New one", PASSWORD_RULE),
            _secret("again", "Once more"),
        )

    def page(self) -> Page:
        widgets = [*(entry.widget() for entry in self.entries.values()), *complaint(self.problem)]
        change = Button("submit", "Change", self.submit)
        return self.panel("PASSWORD", widgets, [change], busy=bool(self.sending))

    def submit(self) -> None:
        old, new = self.texts("password", "new_password")
        change = partial(online_account.change_password, self.stack.profile.lobby, old, new)
        self.send(change, "new_password")

    def accepted(self, answer: None) -> None:
        self.stack.notify("Your password is changed.")
        self.stack.pop()


class LogoutScreen(_LobbyForm):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack)
        self.send(partial(online_account.log_out, stack.profile.lobby))

    def page(self) -> Page:
        words = complaint(self.problem) or [Text("Telling the lobby...", Tone.DIM)]
        return self.panel("LOG OUT", words, busy=bool(self.sending))

    def accepted(self, answer: bool) -> None:
        untold = "" if answer else " on this computer, but the lobby could not be told"
        self.stack.notify(f"You are logged out{untold}.")
        self.stack.replace(AccountScreen(self.stack))


def _secret(key: str, label: str, placeholder: str = "") -> Entry:
    return Entry(key, label, "", placeholder, LONGEST_PASSWORD, secret=True)
