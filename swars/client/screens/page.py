"""What a screen shows at one moment. All text is plain: a front end must not read markup in it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from swars.client.snapshot import NetStatus
from swars.scene import NEUTRAL, Scene


class Tone(Enum):
    PLAIN = auto()
    DIM = auto()
    STRONG = auto()
    GOOD = auto()
    BAD = auto()


@dataclass(frozen=True)
class Text:
    """A paragraph, which a front end wraps."""

    text: str
    tone: Tone = Tone.PLAIN


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    marked: int | None = None
    """The row that is the player's own."""
    sides: tuple[int, ...] = ()
    """Where given, the side whose colour each column has."""


@dataclass(frozen=True)
class Control:
    """A widget that takes the focus. `key` names it on its page."""

    key: str
    label: str


@dataclass(frozen=True)
class Button(Control):
    on_press: Callable[[], object] = field(compare=False)
    detail: str = ""
    """Shown beside the label."""
    enabled: bool = True


@dataclass(frozen=True)
class Choice(Control):
    """One of several values. `on_step` takes -1 for the previous one and 1 for the next."""

    value: str
    on_step: Callable[[int], object] = field(compare=False)


@dataclass(frozen=True)
class Field(Control):
    text: str
    on_edit: Callable[[str], object] = field(compare=False)
    secret: bool = False
    error: str = ""
    placeholder: str = ""
    longest: int = 64

    @property
    def shown(self) -> str:
        return "•" * len(self.text) if self.secret else self.text


@dataclass(frozen=True)
class Timeline(Control):
    """A match from left (0) to right (1). Takes the focus only if it has `on_seek`."""

    marks: tuple[tuple[float, int], ...]
    """Where each point was scored, and by which side."""
    cursor: float | None = None
    on_seek: Callable[[float], object] | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Row:
    """Buttons side by side."""

    buttons: tuple[Button, ...]


Widget = Text | Table | Button | Choice | Field | Timeline | Row


@dataclass(frozen=True)
class Hint:
    keys: str
    label: str


@dataclass(frozen=True)
class Banner:
    """Large words over the field, which leave it playable."""

    text: str
    detail: str = ""
    side: int = NEUTRAL


@dataclass(frozen=True)
class Arena:
    """The field and its score."""

    match_id: bytes
    scene: Scene
    tick: int
    ticked_at: float | None
    """When `tick` was due, on `time.perf_counter`. None while time stands still."""
    slot: int | None
    """Whose ship to mark. None for a spectator."""
    names: tuple[str, ...]
    score: tuple[int, ...]
    net: NetStatus | None = None
    match_point: bool = False
    speed: float = 1.0
    """Of time, in a replay."""
    cut: int = 0
    """Changes when a replay jumps: nothing is eased across that, and old events are not played."""


class Layout(Enum):
    BOOT = auto()
    """Lines of text, as from a cabinet that is starting up."""
    TITLE = auto()
    """The logo above the widgets."""
    PANEL = auto()
    """The title and widgets in the middle, over the arena if there is one."""
    PLAY = auto()
    """The arena in full view, with any widgets along its foot."""


@dataclass(frozen=True)
class Page:
    layout: Layout
    title: str = ""
    widgets: tuple[Widget, ...] = ()
    hints: tuple[Hint, ...] = ()
    """The keys that work now, for the foot of the screen."""
    arena: Arena | None = None
    banner: Banner | None = None
    notice: str = ""
    tone: Tone = Tone.PLAIN
    """Of the title."""
    busy: bool = False
    """Whether something is being waited for."""
    focus: str | None = None
    """The key of the focused control. A screen may suggest one; the stack has the last word."""

    def rows(self) -> list[list[Control]]:
        """The controls that can take the focus, as they are laid out."""
        rows: list[list[Control]] = []
        for widget in self.widgets:
            match widget:
                case Row(buttons):
                    rows.append([button for button in buttons if button.enabled])
                case Button(enabled=True) | Choice() | Field():
                    rows.append([widget])
                case Timeline() if widget.on_seek:
                    rows.append([widget])
        return [row for row in rows if row]

    def control(self, key: str | None) -> Control | None:
        return next((c for row in self.rows() for c in row if c.key == key), None)
