"""Each widget of a page, as strips of text to be centred in a given width."""

from swars.client.ui.page import (
    Button,
    Field,
    Page,
    QrCode,
    Row,
    ScoreTimeline,
    Selector,
    Table,
    Text,
    Widget,
)
from swars.client.ui.qr import qr_rows
from swars.terminal import palette
from swars.terminal.grid import BOLD, Strip, StyledText, cells_of, cut, padded, width_of
from swars.terminal.text import flowed, wrapped

TABLE_GAP = 3
LEAST_BUTTON = 24
LEAST_VALUE = 26
PLAIN_TIMELINE = 54


class Form:
    """Measures a page's controls together, so that their columns line up."""

    def __init__(self, page: Page, width: int) -> None:
        self._page, self._width = page, width
        labelled = [w for w in page.widgets if isinstance(w, Selector | Field)]
        buttons = [w for w in page.widgets if isinstance(w, Button)]
        detailed = [button for button in buttons if button.detail]
        values = [w.value for w in labelled if isinstance(w, Selector)]
        values += [w.placeholder for w in labelled if isinstance(w, Field)]
        values += [button.detail for button in detailed]
        self._two_columns = bool(labelled or detailed)
        longest = max((width_of(control.label) for control in (*labelled, *buttons)), default=0)
        self._label = min(longest + 4, width // 2)
        wanted = max(LEAST_VALUE if labelled else 0, max(map(width_of, values), default=0) + 4)
        self._value = min(wanted, width - self._label)
        self._button = min(max(longest + 6, LEAST_BUTTON), width)

    def strips(self, widget: Widget) -> list[Strip]:
        match widget:
            case Text(text, tone):
                return [
                    [StyledText(line, palette.TONES[tone])] for line in wrapped(text, self._width)
                ]
            case Table():
                return _table(widget, self._width)
            case QrCode(link):
                return [[StyledText(row, palette.WHITE, palette.SPACE)] for row in qr_rows(link)]
            case Row(buttons):
                pills = ([self._pill(button)] for button in buttons)
                return [*flowed(pills, self._width, 2 if len(buttons) < 5 else 1)]
            case Button():
                return [self._line_button(widget)]
            case Selector(key, label, value):
                ink, paper = self._colours(key)
                shown = f"◂{padded(value, self._value - 3, 0.5)}▸ "
                return [
                    [self._caption(key, label), StyledText(shown, ink, paper, key, graded=True)]
                ]
            case Field():
                return self._field(widget)
            case ScoreTimeline():
                return [self._timeline(widget)]

    def _colours(self, key: str, enabled: bool = True) -> tuple[int, int | None]:
        if key == self._page.focus:
            return palette.SPACE | BOLD, palette.ACCENT
        return palette.TEXT if enabled else palette.EDGE, None

    def _pointer(self, key: str) -> str:
        """Shows the focus where a terminal has no colour."""
        return "▸" if key == self._page.focus else " "

    def _caption(self, key: str, label: str, enabled: bool = True) -> StyledText:
        text = padded(f"{self._pointer(key)} {label}", self._label)
        return StyledText(text, *self._colours(key, enabled), key)

    def _pill(self, button: Button) -> StyledText:
        ink, paper = self._colours(button.key, button.enabled)
        text = f"{self._pointer(button.key)}{button.label} {button.detail}".rstrip() + " "
        return StyledText(cut(text, self._width), ink, paper or palette.WELL, button.key)

    def _line_button(self, button: Button) -> Strip:
        key = button.key
        ink, paper = self._colours(key, button.enabled)
        if not self._two_columns:
            text = self._pointer(key) + padded(button.label, self._button - 2, 0.5) + " "
            return [StyledText(text, ink, paper, key)]
        if not button.detail:
            text = padded(f"{self._pointer(key)} {button.label}", self._label + self._value)
            return [StyledText(text, ink, paper, key)]
        quiet = palette.SPACE if paper else palette.DIM
        detail = StyledText(padded(button.detail, self._value), quiet, paper, key)
        return [self._caption(key, button.label, button.enabled), detail]

    def _field(self, field: Field) -> list[Strip]:
        focused, room = field.key == self._page.focus, self._value - 2
        typed = " " + "".join(cells_of(field.shown)[-room:])
        rest = padded("" if field.text else field.placeholder, room + 1 - width_of(typed))
        well = palette.mixed(palette.WELL, palette.BAD, 0.25) if field.error else palette.WELL
        caption = self._caption(field.key, field.label)
        strip = [
            caption._replace(ink=palette.ACCENT | BOLD, paper=None) if focused else caption,
            StyledText(typed, palette.WHITE, well, field.key),
            StyledText("▏" if focused else " ", palette.ACCENT, well, field.key),
            StyledText(rest, palette.DIM, well, field.key),
        ]
        errors = wrapped(f"▴ {field.error}", self._width) if field.error else []
        return [strip, *([StyledText(line, palette.BAD)] for line in errors)]

    def _timeline(self, timeline: ScoreTimeline) -> Strip:
        key = timeline.key if timeline.on_seek else None
        label = StyledText(f" {timeline.label}", palette.DIM)
        if key is not None and key == self._page.focus:
            label = label._replace(ink=palette.ACCENT | BOLD)
        width = self._width if key else min(self._width, PLAIN_TIMELINE)
        length = max(width - width_of(label.text), 2)
        cursor = -1 if timeline.cursor is None else round(timeline.cursor * (length - 1))
        cells = [
            ("━", palette.ACCENT) if x < cursor else ("─", palette.EDGE) for x in range(length)
        ]
        for share, side in timeline.marks:
            x = min(max(round(share * (length - 1)), 0), length - 1)
            cells[x] = palette.emblem(side), palette.of_side(side)
        if 0 <= cursor < length:
            cells[cursor] = "█", palette.WHITE
        return [*(StyledText(glyph, ink, key=key, graded=True) for glyph, ink in cells), label]


def _table(table: Table, width: int) -> list[Strip]:
    rows = table.columns, *table.rows
    widths = [
        max(width_of(row[column]) for row in rows if column < len(row))
        for column in range(len(table.columns))
    ]
    gap = TABLE_GAP if sum(widths) + TABLE_GAP * len(widths) <= width else 1
    while sum(widths) + gap * len(widths) > width and max(widths, default=0) > 1:
        widths[widths.index(max(widths))] -= 1
    figures = [
        all(not any(map(str.isalpha, row[column])) for row in table.rows if column < len(row))
        for column in range(len(widths))
    ]
    strips: list[Strip] = []
    for number, row in enumerate(rows if any(table.columns) else table.rows, -any(table.columns)):
        paper = palette.WELL if number == table.marked else None
        plain = palette.DIM if number < 0 else palette.WHITE | BOLD if paper else palette.TEXT
        strip = []
        for column, (text, room) in enumerate(zip(row, widths, strict=False)):
            side = table.sides[column] if column < len(table.sides) else -1
            text = padded(text, room, 0.5 if side >= 0 else figures[column])
            strip.append(
                StyledText(padded(text, room + gap, 0.5), palette.of_side(side, plain), paper)
            )
        strips.append(strip)
    return strips
