"""What the stack needs from a screen."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

from swars.client.screens.page import Button, Hint, Layout, Page, Row, Widget

if TYPE_CHECKING:
    from swars.client.screens.stack import Stack

MENU_HINTS = (Hint("Arrows", "Choose"), Hint("Enter", "Select"), Hint("Esc", "Back"))


class Screen(ABC):
    def __init__(self, stack: "Stack") -> None:
        self.stack = stack

    @abstractmethod
    def page(self) -> Page:
        """Describe the screen, changing nothing."""

    def update(self) -> None:  # noqa: B027
        """Called once a frame, while this screen is on top."""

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
        return Page(Layout.PANEL, title, (*widgets, last), MENU_HINTS, focus=focus, busy=busy)
