"""Choosing the rules of a match, from whatever modes are installed."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from netcode.game import TICK_RATE, RulesError
from swars.client.match.request import Venue
from swars.client.screens.waiting import start_match
from swars.client.storage.records import load_records
from swars.client.ui.form_state import Picker
from swars.client.ui.page import Button, Page, Text, Tone, Widget
from swars.client.ui.profile import Profile
from swars.client.ui.screen import Screen, complaint
from swars.client.ui.stack import Stack
from swars.client.ui.wording import clock_time, spaced
from swars.modes.mode import AnyMode, Setup

SCORES = (None, 3, 5, 10, 20)
TIME_LIMITS = (None, 60, 120, 300, 600)


def mode_picker(modes: Sequence[AnyMode], first: str | None) -> Picker[AnyMode]:
    wanted = next((mode for mode in modes if mode.name == first), None)
    return Picker("mode", "Mode", modes, lambda mode: spaced(mode.name), wanted)


class RulesForm:
    """Offers only the choices that make a difference to the chosen mode."""

    def __init__(self, profile: Profile, players: int, mode: str | None = None) -> None:
        self._defaults = profile.defaults
        self._players = players
        modes = [each for each in profile.catalogue.modes if players in each.players]
        self._mode = mode_picker(modes, mode or profile.defaults.mode)
        self._pickers: dict[str, Picker[Any]] = {}
        self._offer()

    @property
    def mode(self) -> AnyMode:
        return self._mode.value

    def widgets(self) -> list[Widget]:
        head = self._mode.widget(self._offer), Text(self.mode.summary, Tone.DIM)
        return [*head, *(picker.widget() for picker in self._pickers.values())]

    def choices(self) -> dict[str, Any]:
        """As fields of a request."""
        unset = dict.fromkeys(("level", "score_to", "time_limit"))
        chosen = {field: picker.value for field, picker in self._pickers.items()}
        return {"mode": self.mode.name, **unset, **chosen}

    def refresh(self) -> None:
        """A match may have opened another level."""
        if self.mode.campaign:
            self._offer_levels()

    def _offer(self) -> None:
        self._pickers = {}
        self._offer_levels()
        for field, label, values, name in (
            ("score_to", "Play to", SCORES, _score_name),
            ("time_limit", "Time limit", TIME_LIMITS, _time_name),
        ):
            asked = getattr(self._defaults, field)
            if self._changes(**{field: values[1]}):
                offered = list(dict.fromkeys((*values, asked)))
                self._pickers[field] = Picker(field, label, offered, name, asked)

    def _offer_levels(self) -> None:
        alone = self._players == 1
        shipped = load_records().open_levels(self.mode) if alone else tuple(self.mode.levels())
        levels: list[str | Path] = [*shipped]
        first = shipped[-1] if shipped and alone and self.mode.campaign else None
        if (own := self._defaults.level) and self._defaults.mode == self.mode.name:
            levels += [own] * (own not in levels)
            self._pickers["level"] = Picker("level", "Level", levels, _level_name, own)
        elif levels:
            self._pickers["level"] = Picker("level", "Level", levels, _level_name, first)

    def _changes(self, **choice: Any) -> bool:
        plain = Setup(self._players)
        try:
            return self.mode.options(replace(plain, **choice)) != self.mode.options(plain)
        except RulesError:
            return False


class SetupScreen(Screen):
    """A form that starts a match, and says so if the match cannot be played."""

    def __init__(self, stack: Stack, rules: RulesForm) -> None:
        super().__init__(stack)
        self.rules = rules
        self._problem = ""
        self._away = False

    def update(self) -> None:
        if self._away:
            self._away = False
            self.rules.refresh()

    def start(self, venue: Venue, **choices: Any) -> None:
        request = self.stack.profile.request(venue, **self.rules.choices(), **choices)
        self._problem = start_match(self.stack, request)
        self._away = not self._problem

    def form(
        self, title: str, widgets: list[Widget], actions: list[Button], focus: str | None = None
    ) -> Page:
        return self.panel(title, [*widgets, *complaint(self._problem)], actions, focus)


def empty_list(answer: object, words: str) -> Text:
    """A row even before the lobby answers, so that the buttons below it stay under the pointer."""
    return Text("Calling the lobby..." if answer is None else words, Tone.DIM)


def _score_name(score: int | None) -> str:
    return str(score or "Standard")


def _time_name(seconds: int | None) -> str:
    return clock_time(seconds * TICK_RATE) if seconds else "Standard"


def _level_name(level: str | Path) -> str:
    return spaced(Path(level).stem)
