"""What `print`, `input` and `sleep` do inside a bot."""

import io
from collections.abc import Callable
from typing import NoReturn

from swars.bots.vector import BotMistake

MAX_PRINTED = 4000
"""Letters, in one call of `act`."""
LONGEST_NAP = 0.05


class Printer(io.TextIOBase):
    """Hands whole lines to `show` at once, so they are seen even if the bot never returns."""

    encoding = "utf-8"

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._pending = ""
        self._room = MAX_PRINTED

    def write(self, text: str) -> int:
        if self._room >= 0:
            self._pending += text[: self._room]
            self._room -= len(text)
            if self._room < 0:
                self._pending += f"\n(Past {MAX_PRINTED} letters in one call, nothing is shown.)\n"
            if self._pending.endswith("\n"):
                self.flush()
        return len(text)

    def flush(self) -> None:
        if self._pending:
            pending, self._pending = self._pending, ""
            self._show(pending.encode(errors="backslashreplace").decode())

    def reconfigure(self, **_: object) -> None:
        """Programs for Windows often begin by asking for UTF-8."""

    def end_call(self) -> None:
        self.flush()
        self._room = MAX_PRINTED


def refuse_input(prompt: object = "") -> NoReturn:
    raise BotMistake(
        "It called input, but nobody types to a bot. All that it can know is in the view."
    )


def skip_sleep(seconds: float) -> None:
    """Waiting would gain a bot nothing, and cost everybody else in a league their time."""
    if seconds > LONGEST_NAP:
        raise BotMistake(
            "It called sleep. To wait, remember view.seconds and return until it is later."
        )
