"""A bot's file, loaded and called in this process: a process of its own, or a browser's worker."""

import linecache
import random
import sys
import traceback
from collections.abc import Callable, Sequence
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from swars.bots.faults import BotFault, authors_place, problem_in
from swars.bots.orders import Pixel, chosen_places
from swars.bots.vector import BotMistake
from swars.bots.view import BotView, Glance, Mark

MAX_FILE_BYTES = 4 * 1024 * 1024
MODULE = "swars_bot"
"""Not the file's name, which may be `random`."""
SILENT_TICKS = 300
NO_ORDERS = "(No order yet. fly(...) and fire(...) count only when act returns them.)"
NO_ACT = "It has no function named act. A bot needs `def act(view):`, at the left margin."


class Decision(NamedTuple):
    flight: Pixel | None = None
    shot: Pixel | None = None
    marks: Sequence[Mark] = ()


class BotScript:
    """Runs the file's top level. It and `decide` raise BotFault for whatever the file does."""

    def __init__(self, path: Path, seed: int) -> None:
        self._path = path
        self._random = random.Random(seed)
        self._is_silent = True
        random.seed(seed + 1)
        source = _source_of(path)
        module = sys.modules[MODULE] = ModuleType(MODULE)
        vars(module)["__file__"] = str(path)
        linecache.checkcache(str(path))
        try:
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        except BaseException as error:
            raise self._fault(error) from None
        if not callable(act := vars(module).get("act")):
            raise BotFault(path.name, NO_ACT)
        self._act: Callable[[BotView], object] = act

    def decide(self, glance: Glance) -> Decision:
        marks: list[Mark] = []
        try:
            flight, shot = chosen_places(self._act(BotView(glance, self._random, marks)))
        except BaseException as error:
            code = getattr(self._act, "__code__", None)
            raise self._fault(error, code and (code.co_filename, code.co_firstlineno)) from None
        self._is_silent = self._is_silent and not (flight or shot)
        if self._is_silent and glance.tick >= SILENT_TICKS:
            self._is_silent = False
            print(NO_ORDERS)
        return Decision(flight, shot, marks)

    def close(self) -> None:
        sys.modules.pop(MODULE, None)

    def _fault(self, error: BaseException, act: tuple[str, int] | None = None) -> BotFault:
        frames = traceback.walk_tb(error.__traceback__)
        stack = [(frame.f_code.co_filename, line) for frame, line in frames]
        if isinstance(error, SyntaxError):
            stack.append((error.filename or "", error.lineno or 0))
        place = authors_place([*reversed(stack), *filter(None, [act])], self._path)
        return fault_at(place or (self._path, 0), problem_in(error))


def fault_at(place: tuple[Path, int], problem: str) -> BotFault:
    file, line = place
    linecache.checkcache(str(file))
    return BotFault(file.name, problem, line, linecache.getline(str(file), line).strip()[:200])


def _source_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise BotMistake(
                f"It is over {MAX_FILE_BYTES >> 20} MiB. Keep data in a file beside it."
            )
        if b"\0" in content:
            raise UnicodeError
        return decode_source(content)
    except OSError as error:
        raise BotFault(path.name, f"It cannot be read: {error.strerror}.") from None
    except (UnicodeError, SyntaxError):
        problem = "It is not plain text in UTF-8. Save it again, and choose that encoding."
        raise BotFault(path.name, problem) from None
    except BotMistake as mistake:
        raise BotFault(path.name, str(mistake)) from None
