"""Playing without a lobby: on the local network, or through a shared folder."""

from pathlib import Path

from swars.client.request import Venue
from swars.client.screens.page import Button, Page, Text, Tone
from swars.client.screens.parts import Entry
from swars.client.screens.setup import RulesForm, SetupScreen
from swars.client.screens.stack import Stack

LONGEST_PATH = 1024


class LanScreen(SetupScreen):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack, RulesForm(stack.profile, players=2))

    def page(self) -> Page:
        actions = [
            Button("host", "Host", lambda: self.start(Venue.LAN, slot=0)),
            Button("join", "Join", lambda: self.start(Venue.LAN, slot=1)),
        ]
        return self.form("LAN", self.rules.widgets(), actions)


class FolderScreen(SetupScreen):
    def __init__(self, stack: Stack) -> None:
        profile = stack.profile
        super().__init__(stack, RulesForm(profile, players=2))
        known = str(profile.defaults.folder or profile.settings.shared_folder or "")
        self._folder = Entry("folder", "Folder", known, "Type or paste its path", LONGEST_PATH)
        self._room = Entry(
            "room", "Room code", profile.defaults.room, "Optional; the same for both"
        )

    def page(self) -> Page:
        about = Text("One of you hosts and sets the rules. The other joins.", Tone.DIM)
        widgets = [about, self._folder.widget(), self._room.widget(), *self.rules.widgets()]
        actions = [
            Button("host", "Host", lambda: self._meet(0)),
            Button("join", "Join", lambda: self._meet(1)),
        ]
        return self.form("SHARED FOLDER", widgets, actions)

    def submit(self) -> None:
        self.stack.focus_on("host")

    def _meet(self, slot: int) -> None:
        # File managers copy a path with quotes round it.
        typed = self._folder.text.strip().strip("\"'")
        try:
            folder = Path(typed).expanduser()
            found = bool(typed) and folder.is_dir()
        except (OSError, RuntimeError):
            found = False
        if found:
            self.stack.profile.change(shared_folder=folder.absolute())
            self.start(Venue.LAN, slot=slot, folder=folder, room=self._room.text)
        else:
            self._folder.error = "There is no such folder. Give one that both of you can write to."
            self.stack.focus_on("folder")
