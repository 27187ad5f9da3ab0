"""A form that is sent to a lobby."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from lobby.messages import Refusal
from swars.client.screens.lobby_call import in_background
from swars.client.ui.form_state import TextInput
from swars.client.ui.page import Widget
from swars.client.ui.screen import Screen, complaint
from swars.client.ui.stack import Stack

LONGEST_INVITATION = 400
LONGEST_PASSWORD = 256
PASSWORD_RULE = "Eight characters or more"


class LobbyForm(Screen):
    """Sends one request at a time, and marks the field that the lobby refuses."""

    def __init__(self, stack: Stack, *entries: TextInput) -> None:
        super().__init__(stack)
        self.entries = {entry.key: entry for entry in entries}
        self.sending: Future[Any] | None = None
        self.problem = ""

    def update(self) -> None:
        if not self.sending or not self.sending.done():
            return
        sent, self.sending = self.sending, None
        if error := sent.exception():
            self.refused(error)
        else:
            self.accepted(sent.result())

    def fields(self) -> list[Widget]:
        return [*(entry.widget() for entry in self.entries.values()), *complaint(self.problem)]

    def send(self, call: Callable[[], object], chosen: str | None = None) -> None:
        """`chosen` names a new password, which must have been typed twice."""
        if self.sending:
            return
        self.problem = ""
        for entry in self.entries.values():
            entry.clear_error()
        if chosen and self.entries[chosen].text != self.entries["again"].text:
            self.refuse(chosen, "The two differ. Type the password again, twice.")
        else:
            self.sending = in_background(call)

    def refuse(self, key: str, reason: str) -> None:
        for entry in self.entries.values():
            if entry.secret and self.entries[key].secret:
                entry.edit("")  # What cannot be read cannot be corrected.
        self.entries[key].refuse(reason)
        self.stack.focus_on(key)

    def accepted(self, answer: Any) -> None:
        self.stack.pop()

    def refused(self, error: BaseException) -> None:
        if isinstance(error, Refusal) and error.field == "code":  # Few lobbies ask for one.
            self.entries.setdefault("code", TextInput("code", "Invite code", "", "From the host"))
        if isinstance(error, Refusal) and error.field in self.entries:
            self.refuse(error.field, str(error))
        else:
            self.problem = str(error)

    def text(self, key: str) -> str:
        """Empty for a field that the form does not show."""
        entry = self.entries.get(key)
        return "" if entry is None else entry.text if entry.secret else entry.text.strip()


def secret(key: str, label: str, placeholder: str = "") -> TextInput:
    return TextInput(key, label, "", placeholder, LONGEST_PASSWORD, secret=True)
