"""Small pieces of state that screens are put together from."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from math import ceil
from threading import Thread
from typing import Generic, TypeVar

from swars.client.screens.page import Choice, Field

Item = TypeVar("Item")


class Picker(Generic[Item]):
    """One of several items, of which there is at least one."""

    def __init__(
        self,
        key: str,
        label: str,
        items: Sequence[Item],
        name: Callable[[Item], str] = str,
        first: Item | None = None,
    ) -> None:
        self.items = items
        self._key, self._label, self._name = key, label, name
        self._index = next((n for n, item in enumerate(items) if item == first), 0)

    @property
    def value(self) -> Item:
        return self.items[self._index]

    def widget(self, then: Callable[[], object] = lambda: None) -> Choice:
        def step(by: int) -> None:
            self._index = (self._index + by) % len(self.items)
            then()

        return Choice(self._key, self._label, self._name(self.value), step)


@dataclass
class Entry:
    """A text field's contents. Its error goes as soon as the player edits it."""

    key: str
    label: str
    text: str = ""
    placeholder: str = ""
    longest: int = 64
    secret: bool = False
    error: str = ""

    def widget(self) -> Field:
        options = self.secret, self.error, self.placeholder, self.longest
        return Field(self.key, self.label, self.text, self._edit, *options)

    def _edit(self, text: str) -> None:
        self.text, self.error = text, ""


class Pager:
    """Shows a long list a few items at a time."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._turns = 0

    def show(self, items: Sequence[Item]) -> tuple[Sequence[Item], list[Choice]]:
        """This page's items, and the control that turns the page if there is another."""
        pages = max(ceil(len(items) / self._size), 1)
        page = self._turns % pages
        turner = Choice("page", "Page", f"{page + 1} of {pages}", self._turn)
        return items[page * self._size : (page + 1) * self._size], [turner] * (pages > 1)

    def _turn(self, by: int) -> None:
        self._turns += by


def in_background(work: Callable[[], Item]) -> Future[Item]:
    """On a daemon thread, unlike an executor's, so that a silent server cannot delay an exit."""
    future: Future[Item] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, name="errand", daemon=True).start()
    return future


def spaced(name: str) -> str:
    """A mode's or a level's name, for reading."""
    return name.replace("-", " ").replace("_", " ").capitalize()
