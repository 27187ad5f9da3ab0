"""The cells of a CSV file, however a spreadsheet saved it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ftfy import guess_bytes

from lobby.server.db.database import HostError
from netcode.wire.packing import printable

MAX_FILE_BYTES = 1024 * 1024
MAX_CELL = 120
DELIMITERS = "\t;,|:"
SAVE_AS_UTF8 = 'Save it as "CSV UTF-8", or give its --encoding.'


class SheetLine(NamedTuple):
    row: int
    """As the spreadsheet numbers it."""
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Sheet(NamedTuple):
    lines: list[SheetLine]
    """Those that are not blank."""
    guessed_encoding: str | None
    """None if the file is Unicode, or the host named its encoding."""


def read_sheet(path: Path, encoding: str | None) -> Sheet:
    """May raise HostError."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise HostError(f"It cannot be read: {error.strerror}.") from error
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise HostError("It is a workbook. Save or export it as CSV.")
    if len(data) > MAX_FILE_BYTES:
        raise HostError(f"It is larger than a class list may be ({MAX_FILE_BYTES >> 20} MiB).")
    try:
        text, used = (data.decode(encoding), encoding) if encoding else guess_bytes(data)
    except (LookupError, UnicodeError):
        raise HostError(f"It is not text in {encoding or 'Unicode'}. {SAVE_AS_UTF8}") from None
    if "\0" in text:
        raise HostError(f"It is not plain text. {SAVE_AS_UTF8}")
    guessed = None if encoding or used.startswith("utf") else used.removeprefix("sloppy-")
    return Sheet(_lines(text.lstrip("\ufeff").rstrip("\x1a")), guessed)


def _lines(text: str) -> list[SheetLine]:
    """Split by the delimiter that gives the most rows of one width. Excel may name it first."""
    if named := re.match(r'"?sep=(.)"?[\r\n]+', text):
        return _split(text[named.end() :], named[1])

    def evenness(lines: list[SheetLine]) -> int:
        widths = Counter(len(line.cells) for line in lines if len(line.cells) > 1)
        return max(widths.values(), default=0)

    best = max((_split(text, delimiter) for delimiter in DELIMITERS), key=evenness)
    return best if 2 * evenness(best) >= len(best) else _split(text, "\t")


def _split(text: str, delimiter: str) -> list[SheetLine]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        lines = [SheetLine(row, [*map(_tidied, cells)]) for row, cells in enumerate(reader, 1)]
    except csv.Error as error:
        raise HostError(f"Row {reader.line_num} cannot be read: {error}.") from None
    return [line for line in lines if any(line.cells) and not line.cells[0].startswith("# ")]


def _tidied(cell: str) -> str:
    lines = unicodedata.normalize("NFKC", cell).strip().split("\n")
    return "\n".join(printable(line.replace("\t", " "), MAX_CELL) for line in lines)
