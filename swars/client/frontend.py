"""Finds front ends by name, through the entry-point group `swars.frontends`, and runs them."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import entry_points

from netcode.replay import Replay
from swars.client.closing import leaving_when_closed
from swars.client.match.request import CannotPlay, Request
from swars.client.match.snapshot import Snapshot
from swars.client.screens.first_screen import open_first_screen
from swars.client.storage.log import log_failure
from swars.client.ui.profile import Profile
from swars.client.ui.stack import Stack

GROUP = "swars.frontends"
PREFERRED = ("window", "terminal")

log = logging.getLogger(__name__)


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
    current = _first_that_works([ui] if ui else _names())

    def others() -> list[str]:
        return [name for name in _names() if name != current]

    stack = Stack(Profile(defaults), why_not_switch=lambda: _why_none_works(others()))
    with leaving_when_closed(stack.interrupt):
        try:
            open_first_screen(stack, start)
            while stack.showing:
                _show(current, stack)
                if stack.take_switch():
                    current = _first_that_works(others())
        finally:
            stack.quit()
    return stack.last_match


def _show(ui: str, stack: Stack) -> None:
    log.info("front end: %s", ui)
    try:
        # Again, because on macOS pyglet takes the signals for itself when it is first loaded.
        with leaving_when_closed(stack.interrupt):
            _load(ui).show(stack)
    except Exception as error:  # A plug-in's scene, a graphics driver, or ours.
        raise CannotPlay(log_failure(error, f"The {ui}")) from error


def _names() -> list[str]:
    return [*PREFERRED, *sorted(entry_points(group=GROUP).names - set(PREFERRED))]


def _load(ui: str) -> Frontend:
    for entry in entry_points(group=GROUP, name=ui):
        try:
            frontend: Frontend = entry.load()
        except Exception as error:  # A plug-in can fail in any way.
            raise NoFrontend(log_failure(error, f"Loading the {ui} front end")) from error
        return frontend
    raise NoFrontend(f"There is no front end named {ui}.")


def _first_that_works(names: list[str]) -> str:
    reasons = []
    for name in names:
        if (reason := check(name)) is None:
            return name
        log.info("front end %s cannot open: %s", name, reason)
        reasons.append(reason)
    raise NoFrontend(" ".join(reasons))


def _why_none_works(names: list[str]) -> str | None:
    try:
        _first_that_works(names)
    except NoFrontend as error:
        return str(error)
    return None
