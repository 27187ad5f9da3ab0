"""Gives the stack presses and releases, from a terminal that reports only presses."""

from swars.client.match.controls import key_name
from swars.client.ui.page import Page, PageLayout
from swars.client.ui.stack import Stack

SHIFT_STAND_IN = "tab"
HELD_SECONDS = 0.6
"""Longer than a keyboard waits before it repeats."""
REPEAT_SECONDS = 0.06
"""Presses closer than this come from a key that is held, and not from a finger."""

_RENAMED = {"ctrl+w": "ctrl+backspace", "ctrl+u": "ctrl+backspace", "ctrl+h": "backspace"}
_QUITTING = "ctrl+c", "ctrl+q"
_MODIFIERS = "shift", "control", "alt", "super", "meta", "hyper"


class TerminalKeyboard:
    def __init__(self, stack: Stack) -> None:
        self._stack = stack
        self._pressed_at: dict[str, float] = {}

    def key(self, key: str, character: str | None, page: Page | None, now: float) -> None:
        """`key` is textual's name for it."""
        stack, playing = self._stack, page is not None and page.layout is PageLayout.PLAY
        printable = character if character and character.isprintable() else None
        name = key_name(printable) if printable else _RENAMED.get(key, key)
        if key in _QUITTING:
            stack.interrupt()
        elif key.endswith(tuple(f"_{modifier}" for modifier in _MODIFIERS)):
            pass  # A few terminals do report a lone modifier, but never its release.
        elif name == SHIFT_STAND_IN and playing and page and _asks_for_shift(page):
            (stack.release if "shift" in stack.down else stack.press)("shift")
        else:
            # A held Space would fire thirty times a second, which a window's player cannot.
            repeated = now - self._pressed_at.get(name, -1e9) < REPEAT_SECONDS
            self._pressed_at[name] = now
            if not (playing and printable and repeated):
                stack.press(name, tells_of_release=False)
                if printable:
                    stack.type(printable)

    def release_due(self, now: float) -> None:
        for name, pressed_at in tuple(self._pressed_at.items()):
            if now - pressed_at > HELD_SECONDS:
                del self._pressed_at[name]
                self._stack.release(name)


def _asks_for_shift(page: Page) -> bool:
    return any("shift" in hint.inputs for hint in page.hints)
