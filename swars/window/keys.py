"""The names that `swars.client.match.controls` uses, for the window's keys and buttons."""

from pyglet.window import key, mouse

_NAMED = {
    key.SPACE: "space",
    key.LSHIFT: "shift",
    key.RSHIFT: "shift",
    key.ENTER: "enter",
    key.NUM_ENTER: "enter",
    key.ESCAPE: "escape",
    key.TAB: "tab",
    key.UP: "up",
    key.DOWN: "down",
    key.LEFT: "left",
    key.RIGHT: "right",
    key.HOME: "home",
    key.END: "end",
    **{key.F1 + number: f"f{number + 1}" for number in range(12)},
}
_BUTTONS = {mouse.LEFT: "left_click", mouse.RIGHT: "right_click", mouse.MIDDLE: "middle_click"}
# X11 gives Shift+Tab a symbol that pyglet has no name for, so it arrives as its key's number.
_X11_SHIFT_TAB = key.user_key(23)


def key_input(symbol: int, modifiers: int) -> str | None:
    """None for a key that is known only by the text that it types, such as a Cyrillic letter."""
    if symbol in (key.TAB, _X11_SHIFT_TAB) and modifiers & key.MOD_SHIFT:
        return "shift+tab"
    if symbol in _NAMED:
        return _NAMED[symbol]
    return _with_ctrl(chr(symbol), modifiers) if ord("!") <= symbol <= ord("~") else None


def button_input(button: int, modifiers: int) -> str | None:
    return _with_ctrl(_BUTTONS[button], modifiers) if button in _BUTTONS else None


def is_paste(symbol: int, modifiers: int) -> bool:
    return symbol == key.V and bool(modifiers & (key.MOD_CTRL | key.MOD_COMMAND))


def _with_ctrl(name: str, modifiers: int) -> str:
    # AltGr reads as Ctrl and Alt together on Windows.
    return f"ctrl+{name}" if modifiers & key.MOD_CTRL and not modifiers & key.MOD_ALT else name
