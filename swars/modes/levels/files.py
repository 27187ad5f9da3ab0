"""Finds a level's file, and reads its text however an editor saved it."""

import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from netcode.game import Options, RulesError
from netcode.wire.packing import printable
from swars.resources import ASSETS

LEVELS = ASSETS / "levels"
MAX_FILE_BYTES = 64 * 1024
NOT_TEXT = "This is not a text file. Save it as UTF-8."


@dataclass(frozen=True)
class ShippedLevels:
    """A mode's shipped levels: files named `NUMBER-NAME.toml`, in the order of their numbers."""

    folder: Path
    parse: Callable[[object], Any]
    """Gives a dataclass for a level's tables, or raises RulesError."""

    def names(self) -> tuple[str, ...]:
        return tuple(self._paths())

    def load(self, level: str | Path | None) -> Options:
        """A shipped level or a player's file, checked, and with every default written out."""
        paths = self._paths()
        if level is None:
            path = next(iter(paths.values()))
        elif isinstance(level, str) and level.strip().lower() in paths:
            path = paths[level.strip().lower()]
        else:
            path = Path(level)
        with about_file(path):
            advice = f" Name a file, or one of the levels: {', '.join(paths)}."
            return asdict(self.parse(_toml(read_text(path, advice))))

    def _paths(self) -> dict[str, Path]:
        return {path.stem.partition("-")[2]: path for path in sorted(self.folder.glob("*.toml"))}


@contextmanager
def about_file(path: Path) -> Iterator[None]:
    """Names the file in any complaint."""
    try:
        yield
    except RulesError as error:
        raise RulesError(f"{printable(str(path), 200)}: {error}") from None


def read_text(path: Path, advice: str = "") -> str:
    """With plain line ends. `advice` follows the complaint that there is no such file."""
    try:
        if not path.is_file():  # Opening a pipe would wait for ever.
            raise RulesError(f"There is no such file.{advice}")
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise RulesError(f"The file cannot be read: {error.strerror}.") from None
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise RulesError("This is a workbook or a document. Save it as CSV or as plain text.")
    if len(data) > MAX_FILE_BYTES:
        raise RulesError(f"The file is larger than a level may be ({MAX_FILE_BYTES >> 10} KiB).")
    text = data.decode(errors="replace") if path.is_relative_to(LEVELS) else _decoded(data)
    text = text.lstrip("\ufeff").rstrip("\x1a")
    if "\0" in text:
        raise RulesError(NOT_TEXT)
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def _decoded(data: bytes) -> str:
    from ftfy import guess_bytes  # Slow to import, and the shipped levels do without it.

    try:
        return guess_bytes(data)[0]
    except UnicodeDecodeError:
        raise RulesError(NOT_TEXT) from None


def _toml(text: str) -> dict[str, Any]:
    # The parser takes quadratic time over a key of thousands of dotted parts.
    if any(line.count(".") > 200 for line in text.split("\n")):
        raise RulesError("The file is nested too deeply to be a level.")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise RulesError("The file is nested too deeply to be a level.") from None
    except ValueError as error:
        raise RulesError(f"The file is not valid TOML: {printable(str(error), 120)}.") from None
