"""The stack of screens, which outlives any one front end. Use it from one thread at a time."""

import time
from collections.abc import Callable
from dataclasses import replace

from swars.client.controls import BACK_KEYS, FULL_SCREEN_KEY, MUTE_KEY, SWITCH_KEY, is_click
from swars.client.screens.page import Button, Choice, Field, Hint, Page, Timeline
from swars.client.screens.profile import Profile
from swars.client.screens.screen import Screen
from swars.client.snapshot import Snapshot
from swars.scene import FIELD_HEIGHT, FIELD_WIDTH, Point

NOTICE_SECONDS = 6
_STEPS = {"left": -1, "right": 1, "up": -1, "down": 1, "shift+tab": -1, "tab": 1}


class Stack:
    """Takes a front end's input, and gives it a page a frame. `controls` names the inputs."""

    def __init__(self, profile: Profile, clock: Callable[[], float] = time.perf_counter) -> None:
        self.profile = profile
        self.clock = clock
        self.pointer: Point = (FIELD_WIDTH / 2, FIELD_HEIGHT / 2)
        """In field pixels. A front end sets it before each click, and as the mouse moves."""
        self.down: set[str] = set()
        self.switching = False
        """Whether the player has asked for the other front end."""
        self.why_not_switch: Callable[[], str | None] = lambda: "There is no other front end."
        self.last_match: Snapshot | None = None
        self._screens: list[Screen] = []
        self._focus: dict[Screen, str] = {}
        self._notice = "", 0.0
        self._opened_by_key = False
        self._interrupted = False

    @property
    def showing(self) -> bool:
        """A front end runs for as long as this is true."""
        return bool(self._screens) and not self.switching

    @property
    def top(self) -> Screen | None:
        return self._screens[-1] if self._screens else None

    def push(self, screen: Screen) -> None:
        self._screens.append(screen)

    def pop(self) -> None:
        screen = self._screens.pop()
        self._focus.pop(screen, None)
        screen.close()

    def replace(self, screen: Screen) -> None:
        self.pop()
        self.push(screen)

    def quit(self) -> None:
        """Close every screen, forfeiting any match."""
        while self._screens:
            self.pop()

    def interrupt(self) -> None:
        """Quit at the next frame. Safe in a signal handler."""
        self._interrupted = True

    def notify(self, text: str) -> None:
        self._notice = text, self.clock() + NOTICE_SECONDS

    def frame(self) -> Page | None:
        """Let time pass, and describe the top screen. None once there is no screen left."""
        if self._interrupted:
            self.quit()
        updated = None
        while self.top and self.top is not updated:
            updated = self.top
            updated.update()
        if problem := self.profile.take_problem():
            self.notify(problem)
        return self._page(self.top) if self.top else None

    def press(self, name: str) -> None:
        """A key went down, or a mouse button did outside any control."""
        if not (screen := self.top):
            return
        self.down.add(name)
        page = self._page(screen)
        typing = isinstance(page.control(page.focus), Field)
        is_character = len(name) == 1 or name == "space"
        if name == SWITCH_KEY:
            self._switch()
        elif name == FULL_SCREEN_KEY:
            self.profile.change(full_screen=not self.profile.settings.full_screen)
        elif (typing and is_character) or screen.press(name):
            pass
        elif typing and name in BACK_KEYS and len(self._screens) == 1:
            self.focus_on(page.rows()[-1][-1].key)  # Going back from here would end the program.
        elif name in BACK_KEYS:
            screen.back()
        elif name == MUTE_KEY:
            self.profile.change(mute=not self.profile.settings.mute)
            self.notify("Sound off" if self.profile.settings.mute else "Sound on")
        elif not is_click(name):
            self._navigate(screen, page, name)
        self._opened_by_key = self.top is not screen and is_character

    def release(self, name: str) -> None:
        self.down.discard(name)

    def type(self, text: str) -> None:
        """Text was typed (call `press` first) or pasted."""
        # The key that opened a screen must not land in its first field.
        opened, self._opened_by_key = self._opened_by_key, False
        if self.top and not opened and (typed := "".join(filter(str.isprintable, text))):
            page = self._page(self.top)
            if isinstance(field := page.control(page.focus), Field):
                field.on_edit((field.text + typed)[: field.longest])

    def hover(self, key: str) -> None:
        """The mouse moved onto a control. That never takes the focus to or from a text field."""
        if self.top:
            page = self._page(self.top)
            controls = page.control(key), page.control(page.focus)
            if controls[0] and not any(isinstance(control, Field) for control in controls):
                self._focus[self.top] = key

    def click(self, key: str, across: float = 1.0) -> None:
        """A control was clicked, `across` of the way along its timeline or its value.

        The left half of a choice's value steps back; anywhere else steps on.
        """
        if not (screen := self.top) or not (control := self._page(screen).control(key)):
            return
        self._focus[screen] = key
        self._opened_by_key = False
        match control:
            case Button():
                control.on_press()
            case Choice():
                control.on_step(-1 if 0 <= across < 0.5 else 1)
            case Timeline() if control.on_seek:
                control.on_seek(min(max(across, 0), 1))

    def focus_on(self, key: str) -> None:
        if self.top:
            self._focus[self.top] = key

    def _page(self, screen: Screen) -> Page:
        page = screen.page()
        keys = [control.key for row in page.rows() for control in row]
        wanted = self._focus.get(screen), page.focus, *keys[:1]
        text, until = self._notice
        focus = next((key for key in wanted if key in keys), None)
        typing = isinstance(page.control(focus), Field)
        return replace(
            page,
            focus=focus,
            hints=_without_letters(page.hints) if typing else page.hints,
            notice=text if self.clock() < until else page.notice,
        )

    def _switch(self) -> None:
        if reason := self.why_not_switch():
            self.notify(reason)
        else:
            self.switching = True
            self.down.clear()

    def _navigate(self, screen: Screen, page: Page, name: str) -> None:
        if not (control := page.control(page.focus)):
            return
        rows = page.rows()
        row = next(row for row in rows if control in row)
        controls = [each for row in rows for each in row]
        place = controls.index(control)
        match control, name:
            case Field(), "backspace":
                control.on_edit(control.text[:-1])
            case Field(), "ctrl+backspace":
                control.on_edit("")
            case Field(), "enter":
                later = [each for each in controls[place + 1 :] if isinstance(each, Field)]
                if later:
                    self.focus_on(later[0].key)
                else:
                    screen.submit()
            case Choice(), "left" | "right":
                control.on_step(_STEPS[name])
            case _, "enter" | "space":
                self.click(control.key)
            case _, "left" | "right":
                self.focus_on(row[(row.index(control) + _STEPS[name]) % len(row)].key)
            case _, "up" | "down":
                self.focus_on(rows[(rows.index(row) + _STEPS[name]) % len(rows)][0].key)
            case _, "tab" | "shift+tab":
                self.focus_on(controls[(place + _STEPS[name]) % len(controls)].key)


def _without_letters(hints: tuple[Hint, ...]) -> tuple[Hint, ...]:
    """In a text field a letter is only a letter, so no hint may offer one."""
    kept = ((hint, [key for key in hint.keys.split(" / ") if len(key) > 1]) for hint in hints)
    return tuple(replace(hint, keys=" / ".join(keys)) for hint, keys in kept if keys)
