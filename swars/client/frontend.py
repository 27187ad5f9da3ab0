"""Finds front ends by name, through the entry-point group `swars.frontends`, and runs them."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import entry_points

from netcode.replay import Replay
from swars.client.request import CannotPlay, Request
from swars.client.screens.opening import open_first_screen
from swars.client.screens.profile import Profile
from swars.client.screens.stack import Stack
from swars.client.snapshot import Snapshot

GROUP = "swars.frontends"
PREFERRED = ("window", "terminal")


class NoFrontend(CannotPlay):
    pass


@dataclass(frozen=True)
class Frontend:
    check: Callable[[], str | None]
    """A sentence that says why it cannot open here, or None if it can."""
    show: Callable[[Stack], None]
    """Draws `stack.frame()` and passes input on, while `stack.showing`. May be called again."""


def check(ui: str) -> str | None:
    """Why that front end cannot open here, or None if it can."""
    try:
        return _load(ui).check()
    except NoFrontend as error:
        return str(error)


def run(ui: str | None, start: Request | Replay | None, defaults: Request) -> Snapshot | None:
    """Show a match, a replay or the menu until the player leaves. Returns the last match's end.

    Raises NoFrontend before anything is started, or CannotPlay.
    """
    ui = _first_that_works([ui] if ui else _names())
    stack = Stack(Profile(defaults))
    with _quitting_on_signals(stack):
        try:
            open_first_screen(stack, start)
            while stack.showing:
                others = [name for name in _names() if name != ui]
                stack.why_not_switch = partial(_why_none_works, others)
                _show(ui, stack)
                if stack.switching:
                    ui, stack.switching = _first_that_works(others), False
        finally:
            stack.quit()
    return stack.last_match


def _show(ui: str, stack: Stack) -> None:
    try:
        _load(ui).show(stack)
    except Exception as error:  # A plug-in's scene, a graphics driver, or ours.
        raise CannotPlay(
            f"The {ui} stopped on an internal error: {error!r}. Please report it."
        ) from error


def _names() -> list[str]:
    return [*PREFERRED, *sorted(entry_points(group=GROUP).names - set(PREFERRED))]


def _load(ui: str) -> Frontend:
    for entry in entry_points(group=GROUP, name=ui):
        try:
            frontend: Frontend = entry.load()
        except Exception as error:  # A plug-in can fail in any way.
            raise NoFrontend(f"The {ui} front end failed to load: {error!r}.") from error
        return frontend
    raise NoFrontend(f"There is no front end named {ui}.")


def _first_that_works(names: list[str]) -> str:
    reasons = []
    for name in names:
        if (reason := check(name)) is None:
            return name
        reasons.append(reason)
    raise NoFrontend(" ".join(reasons))


def _why_none_works(names: list[str]) -> str | None:
    try:
        _first_that_works(names)
    except NoFrontend as error:
        return str(error)
    return None


@contextmanager
def _quitting_on_signals(stack: Stack) -> Iterator[None]:
    """The handler only leaves a mark: it can run in the middle of any of the stack's methods."""
    numbers = (signal.SIGINT, signal.SIGTERM)
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = [signal.signal(number, lambda *_: stack.interrupt()) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)
