"""The terminal front end, for SSH and for computers without OpenGL 3.3."""

import os
import sys

from swars.client.frontend import Frontend
from swars.client.ui.stack import Stack


def check() -> str | None:
    # textual reads standard input, and draws on standard error (standard output on Windows).
    streams = sys.__stdin__, sys.__stdout__, sys.__stderr__
    if not all(stream and stream.isatty() for stream in streams):
        return "Drawing the game in text needs a terminal, and input or output here is not one."
    if os.environ.get("TERM") == "dumb":
        return "The game cannot be drawn on this terminal (TERM is dumb)."
    if sys.__stderr__ and not sys.__stderr__.encoding.lower().startswith("utf"):
        return "Drawing the game in text needs a UTF-8 terminal. Set LANG, for example to C.UTF-8."
    return None


def show(stack: Stack) -> None:
    from swars.terminal.app import run

    run(stack)


FRONTEND = Frontend(check, show)
