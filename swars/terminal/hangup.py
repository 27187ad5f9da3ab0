"""A terminal that is closed under a running program."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


def is_attached() -> bool:
    return os.isatty(0)


class _ForgivingOutput(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


@contextmanager
def surviving_hangup() -> Iterator[None]:
    """textual draws from a thread that one failed write ends, and then waits for it for ever."""
    original = sys.__stderr__
    if sys.platform != "win32":
        raw = _ForgivingOutput(2, "w", closefd=False)
        forgiving = io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "backslashreplace")
        sys.__stderr__ = forgiving  # type: ignore[misc]
    try:
        yield
    except OSError:
        if is_attached():
            raise
    finally:
        sys.__stderr__ = original  # type: ignore[misc]
