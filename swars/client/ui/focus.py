"""Where a key moves the focus on a page."""

from dataclasses import replace

from swars.client.ui.page import Field, Focusable, Hint, Page

STEPS = {"left": -1, "right": 1, "up": -1, "down": 1, "shift+tab": -1, "tab": 1}


def neighbour(page: Page, control: Focusable, name: str) -> Focusable:
    """The control itself, for a key that moves nothing."""
    rows = page.rows()
    row = next(row for row in rows if control in row)
    controls = [each for row in rows for each in row]
    match name:
        case "left" | "right":
            return row[(row.index(control) + STEPS[name]) % len(row)]
        case "up" | "down":
            return rows[(rows.index(row) + STEPS[name]) % len(rows)][0]
        case "tab" | "shift+tab":
            return controls[(controls.index(control) + STEPS[name]) % len(controls)]
        case "enter":
            return next_field(page, control) or control
    return control


def next_field(page: Page, control: Focusable) -> Field | None:
    controls = [each for row in page.rows() for each in row]
    later = controls[controls.index(control) + 1 :]
    return next((each for each in later if isinstance(each, Field)), None)


def without_letters(hints: tuple[Hint, ...]) -> tuple[Hint, ...]:
    """In a text field a letter is only a letter, so no hint may offer one."""
    kept = ((hint, tuple(name for name in hint.inputs if len(name) > 1)) for hint in hints)
    return tuple(replace(hint, inputs=inputs) for hint, inputs in kept if inputs)
