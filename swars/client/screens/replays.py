"""The list of saved replays."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from netcode.game import RulesError
from netcode.replay import ReplayError, load_replay
from swars.client.home import replay_folder
from swars.client.screens.page import Button, Page, Text, Tone, Widget
from swars.client.screens.parts import Pager, spaced
from swars.client.screens.screen import Screen
from swars.client.screens.setup import complaint
from swars.client.screens.stack import Stack
from swars.client.screens.viewer import ViewerScreen


class ReplaysScreen(Screen):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack)
        self._paths: list[Path] = []
        with suppress(OSError):
            self._paths = sorted(replay_folder().glob("*.swars"), reverse=True)
        self._described: dict[Path, tuple[str, str]] = {}
        self._pager = Pager(7)
        self._problem = ""

    def page(self) -> Page:
        paths, turner = self._pager.show(self._paths)
        buttons: list[Widget] = []
        for number, path in enumerate(paths, 1):
            label, detail = self._described[path] = self._described.get(path) or _describe(path)
            buttons.append(Button(f"replay {number}", label, partial(self._watch, path), detail))
        where = Text(f"Every match is saved in {replay_folder()}", Tone.DIM)
        listed = buttons or [Text("There are no replays yet.")]
        return self.panel("REPLAYS", [*listed, *turner, *(complaint(self._problem) or [where])])

    def _watch(self, path: Path) -> None:
        self._problem = ""
        try:
            self.stack.push(ViewerScreen(self.stack, load_replay(path)))
        except (ReplayError, RulesError) as error:
            self._problem = str(error)


def _describe(path: Path) -> tuple[str, str]:
    try:
        replay = load_replay(path)
    except ReplayError:
        return path.stem, "Cannot be opened"
    header = replay.header
    result = replay.ending.results[replay.slot] if replay.ending else "unfinished"
    date = time.strftime("%d %b %H:%M", time.localtime(header.date))
    return " v ".join(header.names), f"{spaced(header.rules.mode)} · {result} · {date}"
