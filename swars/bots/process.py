"""A bot in a process of its own, so that its faults cost nobody else. It is not a sandbox."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import msgpack
import psutil

from swars.bots import child
from swars.bots.budget import LOOK_SECONDS, Budget, Usage, with_memory
from swars.bots.faults import BotFault, authors_place
from swars.bots.orders import pixel
from swars.bots.script import Decision, fault_at
from swars.bots.view import MAX_MARKS, Glance, Mark

MAX_MESSAGE_BYTES = 1024 * 1024
WHERE_LOOKS = 100 if child.WHERE_SIGNAL else 10
"""With no signal, one long operation never answers, and may be filling the memory."""
CRASHED = "Its process ended, or crashed."
SURROUNDINGS = {
    "PYTHONHASHSEED": "0",  # Or a set of words would have another order in every match.
    # Idle threads of numpy's would spend the bot's time.
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}
_FRAME = re.compile(rb'File "(.*)", line (\d+) in')


class BotProcess:
    """One thread may `decide`, which blocks and may raise BotFault. Any thread may `close`.

    `show` is given what the bot prints. With `read_line`, a debugger may stop the bot.
    """

    def __init__(
        self,
        path: Path,
        seed: int,
        show: Callable[[str], None] = lambda _: None,
        read_line: Callable[[], str] | None = None,
    ) -> None:
        self._path, self._show, self._read_line = path.absolute(), show, read_line
        self._is_in_debugger = False
        self._answers, self._is_awaited = 0, False
        self._overspent: BotFault | None = None
        self._closed = threading.Event()
        self._closing = threading.Lock()
        self._stacks = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._popen = subprocess.Popen(
                [sys.executable, "-P", "-m", child.__name__],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._stacks,
                env=os.environ | SURROUNDINGS,
                start_new_session=True,
            )
        except OSError as error:
            self._stacks.close()
            raise BotFault(path.name, f"It cannot be started: {error.strerror}.") from None
        self._measured = psutil.Process(self._popen.pid)
        self._messages = msgpack.Unpacker(self._popen.stdout, max_buffer_size=MAX_MESSAGE_BYTES)
        self._send((os.fsencode(self._path), seed, read_line is not None))
        threading.Thread(target=self._watch, name="bot's budget", daemon=True).start()

    def load(self) -> None:
        """Wait until the file's top level has run."""
        if not self._answers:
            self._receive()

    def decide(self, glance: Glance) -> Decision:
        self.load()
        self._is_awaited = True
        self._send(glance)
        return self._receive()

    def close(self) -> None:
        with self._closing:
            if not self._closed.is_set():
                self._kill()
                self._popen.wait()
                for file in (self._popen.stdin, self._popen.stdout, self._stacks):
                    if file:
                        file.close()

    def _send(self, message: object) -> None:
        unsent = memoryview(msgpack.packb(message))
        with suppress(OSError, ValueError):  # `_receive` finds out why it has gone.
            while unsent and self._popen.stdin:
                unsent = unsent[self._popen.stdin.write(unsent) :]

    def _receive(self) -> Decision:
        while True:
            match self._next_message():
                case Decision() as decision:
                    self._answers += 1
                    return decision
                case ["printed", str(text)]:
                    self._show(text)
                case ["fault", str(file), str(problem), int(line), str(code)]:
                    raise BotFault(file, problem, line, code)
                case ["started", int(pid)] if not self._answers:
                    with suppress(psutil.Error):
                        self._measured = psutil.Process(pid)
                case ["debugging"] if self._read_line:
                    self._is_in_debugger = True
                case ["prompt"] if self._read_line:
                    self._send(self._read_line())
                case _:
                    with self._closing:
                        raise self._overspent or self._fault(CRASHED)

    def _next_message(self) -> object:
        """None once the process has gone, or talks nonsense. Only this wait is held against it."""
        self._is_awaited = True
        try:
            match message := next(self._messages, None):
                case ["answer", *decision]:
                    return _checked(*decision)
            return message
        except (OSError, ValueError, TypeError, msgpack.UnpackException):
            return None
        finally:
            self._is_awaited = False

    def _watch(self) -> None:
        budget, problem = Budget(), None
        while not (problem or self._closed.wait(LOOK_SECONDS)):
            try:
                overtime = None if self._is_in_debugger else budget.check(self._usage())
                problem = with_memory(overtime, self._measured.memory_info().rss)
            except psutil.Error:
                problem = CRASHED
        if problem:
            with self._closing:
                if not self._closed.is_set():
                    self._ask_where()
                    self._overspent = self._fault(problem)
            self.close()

    def _usage(self) -> Usage:
        cpu = sum(self._measured.cpu_times()[:2])
        is_asleep = self._measured.status() == psutil.STATUS_SLEEPING
        return Usage(cpu, self._answers, self._is_awaited, is_asleep)

    def _ask_where(self) -> None:
        if child.WHERE_SIGNAL:
            with suppress(psutil.Error):
                self._measured.send_signal(child.WHERE_SIGNAL)
        else:  # The pipe may be full.
            threading.Thread(target=self._send, args=(child.WHERE,), daemon=True).start()
        written = 0
        for _ in range(WHERE_LOOKS):
            time.sleep(0.02)
            before, written = written, os.fstat(self._stacks.fileno()).st_size
            if 0 < written == before:
                return

    def _fault(self, problem: str) -> BotFault:
        """At the line that the process last said it was on."""
        if self._stacks.closed:
            return BotFault(self._path.name, problem)
        self._stacks.seek(0)
        said = self._stacks.read(MAX_MESSAGE_BYTES)
        if problem == CRASHED and said.startswith(b"Traceback"):  # Before the bot was reached.
            problem = f"Python could not start it: {said.splitlines()[-1].decode(errors='replace')}"
        # faulthandler escapes what is not ASCII, though not a path's backslashes.
        own = {_escaped(file): str(file) for file in self._path.parent.glob("*.py")}
        own[_escaped(self._path)] = str(self._path)
        stack = ((own.get(file, ""), int(line)) for file, line in _FRAME.findall(said))
        return fault_at(authors_place(stack, self._path) or (self._path, 0), problem)

    def _kill(self) -> None:
        self._closed.set()
        end_descendants(self._popen.pid)
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._popen.pid, signal.SIGKILL)
        self._popen.kill()


def check_loads(path: Path, show: Callable[[str], None] = lambda _: None) -> None:
    """Runs the file's top level, and may raise BotFault."""
    with closing(BotProcess(path, 0, show)) as process:
        process.load()


def show_prints(text: str) -> None:
    """An output that is closed, or lacks a letter, is no fault of the bot's."""
    with suppress(OSError, ValueError):
        print(text, end="", flush=True)


def end_descendants(*pids: int | None) -> None:
    """All are found before any is ended, because an orphan cannot be found."""
    found = []
    for pid in pids:
        with suppress(psutil.Error):
            found += psutil.Process(pid).children(recursive=True)
    for process in found:
        with suppress(psutil.Error):
            process.kill()


def _escaped(path: Path) -> bytes:
    return str(path).encode("ascii", "backslashreplace")


def _checked(flight: Any = None, shot: Any = None, marks: Any = ()) -> Decision:
    """The bot can reach all of its process, so none of this is taken on trust."""
    shown: list[Mark] = [
        (pixel(place, "draw"), more if isinstance(more, int | str) else pixel(more, "draw"))
        for place, more in marks[:MAX_MARKS]
    ]
    places = (None if place is None else pixel(place, "act") for place in (flight, shot))
    return Decision(next(places), next(places), shown)
