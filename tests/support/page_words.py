"""A page as text, for tests to read."""

from swars.client.screens.page import Button, Choice, Field, Row, Table, Text, Timeline


def words(page):
    """All that a page says, a line for each thing."""
    banner = page.banner
    lines = [page.title, page.notice, *((banner.text, banner.detail) if banner else ())]
    lines += [line for widget in page.widgets for line in _lines(widget)]
    lines += [f"{hint.keys}: {hint.label}" for hint in page.hints]
    lines += [label.text for label in page.arena.scene.labels] if page.arena else []
    return "\n".join(lines)


def _lines(widget):
    match widget:
        case Text():
            return [widget.text]
        case Table():
            return [" | ".join(row) for row in (widget.columns, *widget.rows)]
        case Row():
            return [button.label for button in widget.buttons]
        case Button():
            return [f"{widget.label}: {widget.detail}"]
        case Choice():
            return [f"{widget.label}: {widget.value}"]
        case Field():
            return [f"{widget.label}: {widget.shown}", widget.error]
        case Timeline():
            return [widget.label]
