"""`swars` in a real terminal: a tmux server of its own, with real keys and mouse reports."""

import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import psutil
import pytest
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from tests.support.needs import need_programs, until

LEFT, MOTION = 0, 35


class Terminal:
    def __init__(self, folder, args, size=(80, 24), prefix=(), env=None, program=("-m", "swars")):
        need_programs("tmux")
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self._sockets = Path(tempfile.mkdtemp())  # A test's own folder is too long for a socket.
        unwanted = "DISPLAY", "WAYLAND_DISPLAY", "TMUX", "NO_COLOR", "COLUMNS", "LINES"
        self._env = {k: v for k, v in os.environ.items() if k not in unwanted}
        self._env |= {"SWARS_HOME": str(folder / "home"), "COLORTERM": "truecolor"}
        self._env |= {"LC_ALL": "C.UTF-8", "SHELL": "/bin/sh", **(env or {})}
        command = shlex.join([*prefix, sys.executable, *program, *map(str, args)])
        script = f"trap : INT; {command}; echo $? > status.new; mv status.new status; exec cat"
        self._tmux("new-session", "-d", "-x", size[0], "-y", size[1], "-c", folder, script)

    @property
    def text(self):
        return self._tmux("capture-pane", "-p")

    @property
    def styled(self):
        return Text.from_ansi(self._tmux("capture-pane", "-p", "-e", "-N"))

    @property
    def report(self):
        return json.loads((self.folder / "report.json").read_text(encoding="utf-8"))

    @property
    def shell_id(self):
        """Of the process whose child the program is."""
        return int(self._tmux("display", "-p", "#{pane_pid}"))

    @property
    def taken_over(self):
        """Whether the alternate screen or mouse reporting is on."""
        return "1" in self._tmux("display", "-p", "#{alternate_on}#{mouse_any_flag}")

    def shows(self, words, timeout=60):
        """Wait for words, and return the column and row where they begin."""

        def place():
            rows = enumerate(self.text.splitlines())
            found = ((cell_len(row[: row.index(words)]), y) for y, row in rows if words in row)
            return next(found, None)

        return self.until(place, repr(words), timeout)

    def until(self, condition, what, timeout=60):
        try:
            return until(condition, what, timeout)
        except AssertionError as error:
            pytest.fail(f"{error}, on:\n{self.text}", pytrace=False)

    def matches(self, pattern):
        self.until(lambda: re.search(pattern, self.text), pattern)

    def dots(self, colour):
        """The cells that hold braille in this colour."""
        console = Console()
        return [
            (x, y)
            for y, row in enumerate(self.styled.split())
            for x, glyph in enumerate(row.plain)
            if "\u2801" <= glyph <= "\u28ff"
            and (ink := row.get_style_at_offset(console, x).color)
            and ink.get_truecolor().hex == f"#{colour:06x}"
        ]

    def middle_of(self, colour):
        """The cell in the middle of what is drawn in this colour."""
        xs, ys = zip(*until(lambda: self.dots(colour), "something in that colour"), strict=True)
        return statistics.median_low(xs), statistics.median_low(ys)

    def keys(self, *names):
        self._tmux("send-keys", *names)

    def type(self, text):
        self._tmux("send-keys", "-l", "--", text)

    def paste(self, text):
        self._tmux("set-buffer", "--", text)
        self._tmux("paste-buffer", "-p")

    def copied_by(self, label):
        """Click that, and return what the program then puts on the terminal's clipboard."""
        self._tmux("set-option", "-s", "set-clipboard", "on")
        before = self._tmux("list-buffers")
        self.click_on(label)
        self.until(lambda: self._tmux("list-buffers") != before, "a copy")
        return self._tmux("show-buffer")

    def click(self, x, y, button=LEFT):
        self.type(f"\x1b[<{button};{x + 1};{y + 1}M\x1b[<{button};{x + 1};{y + 1}m")

    def hover(self, x, y):
        self.type(f"\x1b[<{MOTION};{x + 1};{y + 1}M")

    def click_on(self, words):
        self.click(*self.shows(words))

    def resize(self, width, height):
        self._tmux("resize-window", "-x", width, "-y", height)

    def status(self, timeout=120):
        self.until((self.folder / "status").exists, "an exit", timeout)
        assert "Traceback" not in self.text, self.text
        return int((self.folder / "status").read_text())

    def kill_pane(self):
        self._tmux("new-session", "-d", "cat")  # Keeps the server until `close`.
        self._tmux("kill-pane", "-t", "%0")

    def close(self):
        server = psutil.Process(int(self._tmux("display", "-p", "#{pid}")))
        programs = server.children(recursive=True)
        self._tmux("kill-server")
        for program in programs:  # One that closes at leisure still writes into the folder.
            with suppress(psutil.NoSuchProcess):
                program.kill()
        shutil.rmtree(self._sockets)

    def _tmux(self, *args):
        command = ["tmux", "-u", "-f", os.devnull, "-S", self._sockets / "tmux", *map(str, args)]
        done = subprocess.run(command, env=self._env, check=True, capture_output=True)
        return done.stdout.decode()


@pytest.fixture
def terminal(tmp_path):
    """Call it to start one: `terminal("--vs-bot", "idle", size=(120, 36), host=...)`."""
    started = []

    def start(*args, host=None, prefix=(), **options):
        folder = tmp_path / f"terminal-{len(started)}"
        prefix = *(host.prefix if host else ()), *prefix
        started.append(Terminal(folder, args, prefix=prefix, **options))
        return stack.enter_context(closing(started[-1]))

    with ExitStack() as stack:
        yield start
