"""The log in the lobby's folder: changes of state, and the tracebacks of internal errors.

Modules write to it through `logging.getLogger(__name__)`, and must log no secret.
"""

import logging
import re
import sys
from asyncio import CancelledError
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from lobby.messages import Refusal
from lobby.server.db.database import HostError

FILE_NAME = "lobby.log"
MAX_FILE_BYTES = 4 * 1024 * 1024
OLDER_FILES = 3
MAX_LINE_CHARACTERS = 1000
MAX_TRACEBACK_LINES = 200

# A library's error may repeat anything that a player sent, or a row of the database.
_MAY_BE_SECRET = re.compile(
    r"""
      (?<!\w)(?<!File\ ) b? (?: '(?:\\.|[^'\\])*'? | "(?:\\.|[^"\\])*"? )  # A quotation.
    | (?<![\w+-])[\w+-]{40,}  # A token, a key or a pass.
    | (?<=DETAIL:\ ).*  # PostgreSQL showing a row.
    """,
    re.VERBOSE,
)

log = logging.getLogger(__name__)


class LogFile(RotatingFileHandler):
    """A lobby goes on when its log cannot be written."""

    def __init__(self, folder: Path, rotating: bool) -> None:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        limit = MAX_FILE_BYTES if rotating else 0
        super().__init__(folder / FILE_NAME, "a", limit, OLDER_FILES, "utf-8", delay=True)
        self.setFormatter(_SafeFormatter())
        self.problem: str | None = None
        """Why the latest record was not written."""

    def emit(self, record: logging.LogRecord) -> None:
        self.problem = None
        super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        if isinstance(error := sys.exception(), OSError):
            self.problem = error.strerror or str(error)
        else:
            super().handleError(record)

    def close(self) -> None:
        with suppress(OSError):  # A full disk refuses the last flush too.
            super().close()

    def where_to_look(self) -> str:
        if self.problem:
            return f"The details could not be written to {self.baseFilename} ({self.problem})."
        return f"The details are in {self.baseFilename}."


@contextmanager
def serving_log(folder: Path, console_level: int = logging.INFO) -> Iterator[LogFile]:
    """Logs to the file and to standard error. An internal error leaves as a HostError."""
    file = LogFile(folder, rotating=True)
    console = logging.StreamHandler()
    console.setLevel(console_level)
    console.setFormatter(_ConsoleFormatter(file))
    for handler in (file, console):
        handler.addFilter(_is_news)
    with _logging_to(file), _explained(file), _logging_to(console):
        yield file


@contextmanager
def command_log(folder: Path) -> Iterator[None]:
    """For a host's command. It only appends, because a running lobby may hold the file open."""
    file = LogFile(folder, rotating=False)
    with _logging_to(file), _explained(file):
        yield


def _is_news(record: logging.LogRecord) -> bool:
    """uvicorn logs as an internal error each request that is cut off when the lobby stops."""
    return not (record.exc_info and isinstance(record.exc_info[1], CancelledError))


@contextmanager
def _logging_to(handler: logging.Handler) -> Iterator[None]:
    # On the root, because uvicorn and asyncio log the errors that they catch for us.
    root, lobby = logging.getLogger(), logging.getLogger("lobby")
    level = lobby.level
    lobby.setLevel(logging.INFO)
    root.addHandler(handler)
    with closing(handler):
        try:
            yield
        finally:
            root.removeHandler(handler)
            lobby.setLevel(level)


@contextmanager
def _explained(file: LogFile) -> Iterator[None]:
    try:
        yield
    except (HostError, Refusal):
        raise
    except Exception as error:
        log.exception("stopped on an internal error")
        raise HostError(
            f"The lobby stopped on an internal error ({type(error).__name__}). "
            + file.where_to_look()
        ) from error


class _SafeFormatter(logging.Formatter):
    """Only a record's first line starts at the margin, so nobody's text can pass for a record."""

    def format(self, record: logging.LogRecord) -> str:
        message = _safe(record.getMessage().strip())
        lines = [f"{self.formatTime(record)} {record.levelname} {message}"]
        if record.exc_info:
            trace = self.formatException(record.exc_info).split("\n")
            lines += [f"    {_safe(line)}" for line in trace[-MAX_TRACEBACK_LINES:]]
        return "\n".join(lines)


class _ConsoleFormatter(_SafeFormatter):
    def __init__(self, file: LogFile) -> None:
        super().__init__()
        self._file = file

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        if record.exc_info:
            return f"{text}\n    The lobby met an internal error. {self._file.where_to_look()}"
        return text


def _safe(text: str) -> str:
    """One printable line of bounded length, without what may be a secret."""
    text = _MAY_BE_SECRET.sub("[hidden]", text[:MAX_LINE_CHARACTERS])
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
