"""The records kept on this computer."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from swars.client.storage.records import load_records
from swars.client.ui.form_state import Pager, Picker
from swars.client.ui.page import Page, Table, Text, Widget
from swars.client.ui.screen import Screen, complaint
from swars.client.ui.stack import Stack
from swars.client.ui.wording import spaced
from swars.modes.mode import AnyMode, Board

Rows = Sequence[tuple[str, ...]]


class _RecordTable(NamedTuple):
    title: str
    rows: Callable[[], Rows]
    """The first holds the headings."""


class RecordsScreen(Screen):
    def __init__(self, stack: Stack) -> None:
        super().__init__(stack)
        self._records = load_records()
        tables = [_RecordTable("Wins", self._wins)]
        for mode in stack.profile.catalogue.modes:
            name = spaced(mode.name)
            if mode.board is Board.SCORE:
                tables.append(_RecordTable(f"{name} high scores", partial(self._scores, mode)))
            if mode.campaign:
                tables.append(_RecordTable(f"{name} levels", partial(self._levels, mode)))
        self._shown = Picker("table", "Show", tables, lambda table: table.title)
        self._pager = Pager(10)

    def page(self) -> Page:
        columns, *rows = self._shown.value.rows()
        shown, turner = self._pager.show(rows)
        body: Widget = Table(columns, tuple(shown)) if rows else Text("Nothing yet. Go and play.")
        widgets = [self._shown.widget(), body, *turner, *complaint(self._records.problem)]
        return self.panel("MY RECORDS", widgets)

    def _wins(self) -> Rows:
        return [("Pilot", "Mode", "Won", "Lost", "Drawn")] + [
            (s.name, spaced(s.mode), str(s.wins), str(s.losses), str(s.draws))
            for s in self._records.standings
        ]

    def _scores(self, mode: AnyMode) -> Rows:
        return [("Rank", "Initials", "Score", "Date")] + [
            (str(n), s.initials, f"{s.score:,}", time.strftime("%Y-%m-%d", time.localtime(s.date)))
            for n, s in enumerate(self._records.high_scores(mode.name), 1)
        ]

    def _levels(self, mode: AnyMode) -> Rows:
        states = dict.fromkeys(self._records.open_levels(mode), "Open")
        states |= dict.fromkeys(self._records.levels_won.get(mode.name, ()), "Won")
        return [("Level", "Name", "State")] + [
            (str(number), spaced(level), states.get(level, "Locked"))
            for number, level in enumerate(mode.levels(), 1)
        ]
