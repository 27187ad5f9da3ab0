"""The list of saved replays."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from netcode.game import RulesError
from netcode.replay import Replay, ReplayError, load_replay, skim_replay
from swars.client.screens.replay_viewer import ViewerScreen
from swars.client.storage.home import replay_folder
from swars.client.ui.form_state import Pager
from swars.client.ui.page import Button, Page, Text, Tone, Widget
from swars.client.ui.screen import Screen, complaint
from swars.client.ui.stack import Stack
from swars.client.ui.wording import spaced
from swars.modes.registry import find_mode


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
        replay = skim_replay(path)
    except ReplayError:
        return path.stem, "Cannot be opened"
    header = replay.header
    date = time.strftime("%d %b %H:%M", time.localtime(header.date))
    return " v ".join(header.names), f"{spaced(header.rules.mode)} · {_result(replay)} · {date}"


def _result(replay: Replay) -> str:
    if replay.ending is None:
        return "unfinished"
    try:
        return find_mode(replay.header.rules.mode).results(replay.ending)[replay.slot]
    except RulesError:  # The mode is no longer installed.
        return replay.ending.results[replay.slot]
