"""What every screen is built on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from swars.client.match.controls import SWITCH_KEY
from swars.client.ui.page import Button, Callout, Hint, Page, PageLayout, Row, Text, Tone, Widget
from swars.client.ui.stack import Stack

MENU_HINTS = (Hint(("arrows",), "Choose"), Hint(("enter",), "Select"), Hint(("escape",), "Back"))
SWITCH_HINT = Hint((SWITCH_KEY,), "Window or terminal")
LEAVE_INPUTS = "q", "escape"


class Screen(ABC):
    def __init__(self, stack: Stack) -> None:
        self.stack = stack

    @abstractmethod
    def page(self) -> Page:
        """Describe the screen, changing nothing."""

    def update(self) -> None:  # noqa: B027
        """Called once a frame, while this screen is on top."""

    def update_beneath(self) -> None:  # noqa: B027
        """Called once a frame, while another screen is on top of this one."""

    def callout(self) -> Callout | None:
        """To be added to the top screen's page, whether that is this screen or another."""
        return None

    def press(self, name: str) -> bool:
        """Take a key or a click before the widgets do. Returns whether it was used."""
        return False

    def submit(self) -> None:  # noqa: B027
        """Enter was pressed in the last text field."""

    def back(self) -> None:
        """Esc or q was pressed."""
        self.stack.pop()

    def close(self) -> None:  # noqa: B027
        """The screen has left the stack."""

    def opener(self, name: str, screen: Callable[[Stack], "Screen"]) -> Button:
        """A button, labelled with its name, that opens another screen."""
        return Button(name, name.capitalize(), lambda: self.stack.push(screen(self.stack)))

    def panel(
        self,
        title: str,
        widgets: Sequence[Widget],
        actions: Sequence[Button] = (),
        focus: str | None = None,
        busy: bool = False,
    ) -> Page:
        """A menu page, which ends in a row of `actions` and Back."""
        last = Row((*actions, Button("back", "Back", self.back)))
        return Page(PageLayout.PANEL, title, (*widgets, last), MENU_HINTS, focus=focus, busy=busy)


def complaint(problem: str | None) -> list[Widget]:
    return [Text(line, Tone.BAD) for line in (problem or "").splitlines()]
