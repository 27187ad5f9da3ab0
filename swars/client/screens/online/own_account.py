"""My own account at a lobby: its password, logging out, and deleting it."""

from collections.abc import Callable
from functools import partial

from swars.client.online import account
from swars.client.screens.online.form import PASSWORD_RULE, LobbyForm, secret
from swars.client.screens.visit import Visit
from swars.client.ui.page import Button, Page, Text, Tone, Widget
from swars.client.ui.screen import Screen, complaint
from swars.client.ui.stack import Stack

ONLY_GUESTS = "This address is plain HTTP, so it takes no password. An account needs https://."


class OwnAccountScreen(Screen):
    """`left` follows a logout or a deletion, and closes this screen."""

    def __init__(self, stack: Stack, visit: Visit, left: Callable[[], None]) -> None:
        super().__init__(stack)
        self._visit, self._left = visit, left

    def page(self) -> Page:
        visit = self._visit

        def opens(key: str, label: str, detail: str, screen: Callable[..., Screen]) -> Button:
            return Button(key, label, lambda: self.stack.push(screen(self.stack, visit)), detail)

        gain = "Keep this name, and get a rating" if visit.is_guest else "Change it"
        leave, delete = (partial(each, then=self._left) for each in (LogoutScreen, DeletionScreen))
        widgets: list[Widget] = [
            Text(f"{visit.name}, at {visit.lobby.url()}", Tone.STRONG),
            opens("password", "Password", gain, PasswordScreen)
            if visit.lobby.takes_passwords
            else Text(ONLY_GUESTS, Tone.DIM),
            opens("logout", "Log out", "On this computer", leave),
        ]
        if visit.has_people and visit.lobby.takes_passwords:
            widgets.append(opens("delete", "Delete", "The account, for good", delete))
        return self.panel("ACCOUNT", widgets)


class PasswordScreen(LobbyForm):
    """A guest chooses a first password here, and has an account from then on."""

    def __init__(self, stack: Stack, visit: Visit) -> None:
        self._visit, self._first_time = visit, visit.is_guest
        super().__init__(
            stack,
            *([] if self._first_time else [secret("password", "Present password")]),
            secret("new_password", "New password", PASSWORD_RULE),
            secret("again", "New one again"),
        )

    def page(self) -> Page:
        gain = (
            f"With a password you keep the name {self._visit.name} and your matches, "
            "can log in from any computer, and get a rating."
        )
        widgets = [*[Text(gain)] * self._first_time, *self.fields()]
        save = Button("submit", "Keep my name" if self._first_time else "Change", self.submit)
        return self.panel("PASSWORD", widgets, [save], busy=bool(self.sending))

    def submit(self) -> None:
        passwords = self.text("password"), self.text("new_password")
        change = partial(account.change_password, self._visit.login.lobby, *passwords)
        self.send(change, "new_password")

    def accepted(self, answer: None) -> None:
        kept = f"The name {self._visit.name} is yours to keep."
        self.stack.notify(kept if self._first_time else "Your password is changed.")
        self._visit.reconnect()
        self.stack.pop()


class LogoutScreen(LobbyForm):
    """A guest, who cannot log in again, is warned first. `then` follows the logout."""

    def __init__(self, stack: Stack, visit: Visit, then: Callable[[], None]) -> None:
        super().__init__(stack)
        self._visit, self._then = visit, then
        if not visit.is_guest:
            self._log_out()

    def page(self) -> Page:
        if self.sending:
            return self.panel("LOG OUT", [Text("Telling the lobby...", Tone.DIM)], busy=True)
        if self.problem:
            return self.panel("LOG OUT", complaint(self.problem))
        may_keep = self._visit.lobby.takes_passwords
        warning = (
            f"A guest cannot log in again. If you log out, you lose the name {self._visit.name} "
            f"and your matches.{' A password keeps both.' * may_keep}"
        )
        keep = [Button("keep", "Choose a password", self._keep)] * may_keep
        actions = [*keep, Button("logout", "Log out anyway", self._log_out)]
        return self.panel("LOG OUT", [Text(warning)], actions, "keep" if may_keep else "back")

    def back(self) -> None:
        if not self.sending:
            super().back()

    def accepted(self, answer: bool) -> None:
        untold = "" if answer else " on this computer, but the lobby could not be told"
        self.stack.notify(f"You are logged out{untold}.")
        self._then()

    def _keep(self) -> None:
        self.stack.replace(PasswordScreen(self.stack, self._visit))

    def _log_out(self) -> None:
        self.send(partial(account.log_out, self._visit.login.lobby))


class DeletionScreen(LobbyForm):
    def __init__(self, stack: Stack, visit: Visit, then: Callable[[], None]) -> None:
        super().__init__(stack, *([] if visit.is_guest else [secret("password", "Password")]))
        self._visit, self._then = visit, then

    def page(self) -> Page:
        warning = (
            f"This deletes {self._visit.name} from the lobby, and cannot be undone. "
            "Your opponents keep their results, without your name."
        )
        delete = Button("submit", "Delete for good", self.submit)
        widgets, focus = [Text(warning), *self.fields()], None if self.entries else "back"
        return self.panel("DELETE ACCOUNT", widgets, [delete], focus, busy=bool(self.sending))

    def submit(self) -> None:
        self.send(partial(account.delete, self._visit.login.lobby, self.text("password")))

    def accepted(self, answer: None) -> None:
        self.stack.notify("Your account is deleted.")
        self._then()
