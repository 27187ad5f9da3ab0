"""The ways in which the system asks a player's program to end. Each is to act as q does."""

import ctypes
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SIGNALS = "SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"
_CONSOLE_CLOSED = 2
_WINDOWS_PATIENCE_SECONDS = 5

_console_handlers: list[object] = []
"""Windows may call one until the process ends, so none may be freed."""


@contextmanager
def leaving_when_closed(leave: Callable[[], None]) -> Iterator[None]:
    """`leave` may be called in the middle of anything, so it must only leave a mark.

    After one hang-up the rest are ignored for good: a closed terminal sends several, and the
    report is still to be written.
    """

    def note(number: int, _: object) -> None:
        if number == getattr(signal, "SIGHUP", None):
            signal.signal(number, signal.SIG_IGN)
        leave()

    before = {}
    if threading.current_thread() is threading.main_thread():
        for name in _SIGNALS:
            number = getattr(signal, name, None)
            # nohup asks for a hang-up to be ignored.
            if number and not (name == "SIGHUP" and signal.getsignal(number) is signal.SIG_IGN):
                before[number] = signal.signal(number, note)
    _watch_console(leave)
    try:
        with _muting_a_closed_terminal():
            yield
    finally:
        for number, handler in before.items():
            if signal.getsignal(number) is not signal.SIG_IGN:
                signal.signal(number, handler)


@contextmanager
def _muting_a_closed_terminal() -> Iterator[None]:
    """Whatever is printed on it afterwards would raise."""
    terminals = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]
    try:
        yield
    finally:
        for descriptor in terminals:
            if not os.isatty(descriptor):
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def _watch_console(leave: Callable[[], None]) -> None:
    """Windows ends the process as soon as the handler for a closed console returns."""
    if sys.platform == "win32":

        def hold(event: int) -> bool:
            if event == _CONSOLE_CLOSED:
                leave()
                time.sleep(_WINDOWS_PATIENCE_SECONDS)
            return False

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(hold)
        _console_handlers.append(handler)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
