"""TOML as people type it and editors save it."""

import json
import re
import tomllib

import tomlkit
from tomlkit.exceptions import KeyAlreadyPresent, TOMLKitError

from netcode.wire.packing import printable

_BEFORE_QUOTES = re.compile(r"""^[^"'#\n]+""", re.MULTILINE)
_BOOLEAN = re.compile(r"^([^=#\n]+=[ \t]*)(true|false)\b", re.IGNORECASE | re.MULTILINE)
_WINDOWS_PATH = re.compile(r"""^([^=#\n]+=[ \t]*)"((?:[A-Za-z]:|\\|~)\\[^"\n]*)\"""", re.MULTILINE)


class BadLine(ValueError):
    def __init__(self, number: int, reason: str) -> None:
        super().__init__(f"line {number}: {reason}")


def parse(data: bytes) -> tomlkit.TOMLDocument:
    """The document with its comments, and with LF line ends. May raise BadLine."""
    text = re.sub(r"\r\n?", "\n", _decoded(data))
    text = _BEFORE_QUOTES.sub(lambda found: found[0].replace("\N{NO-BREAK SPACE}", " "), text)
    text = _BOOLEAN.sub(lambda found: found[1] + found[2].lower(), text)
    text = _WINDOWS_PATH.sub(_escaped, text)
    try:
        tomllib.loads(text)  # It places a fault on the right line more often than tomlkit does.
        return tomlkit.parse(text)
    except (ValueError, TOMLKitError, RecursionError) as error:
        raise _bad_line(text, error) from None


def line_of(document: tomlkit.TOMLDocument, key: str) -> int:
    """Where a key or table is last named. tomlkit keeps no positions."""
    named = re.compile(rf"""^[^#]*?(?<![\w-]){re.escape(key)}["' \t]*[=\].]""")
    lines = document.as_string().split("\n")
    return max((number for number, line in enumerate(lines, 1) if named.match(line)), default=1)


def _decoded(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))  # UTF-8, or what a byte-order mark says.
    except UnicodeDecodeError as error:
        number = data[: error.start].count(b"\n") + 1
        raise BadLine(number, "this is not UTF-8 text; save the file as UTF-8") from None


def _escaped(found: re.Match[str]) -> str:
    r"""A lone backslash shows a pasted path, in which `\new` holds no line feed."""
    path = found[2]
    if "\\" in path.replace("\\\\", ""):
        path = path.replace("\\", "\\\\")
    return f'{found[1]}"{path}"'


def _bad_line(text: str, error: Exception) -> BadLine:
    lines = text.rstrip().split("\n")
    place = re.search(r"at line (\d+)", str(error))
    number = min(int(place[1]), len(lines)) if place else len(lines)
    shown = printable(lines[number - 1], 40)
    if _repeats_a_name(text):
        return BadLine(number, f"`{shown}` repeats an earlier name")
    return BadLine(number, f"cannot read `{shown}`; write name = value, with text in quotes")


def _repeats_a_name(text: str) -> bool:
    """tomllib has one class of error for every fault, and tomlkit has one for this."""
    try:
        tomlkit.parse(text)
    except (ValueError, TOMLKitError, RecursionError) as error:
        return isinstance(error.__cause__ or error, KeyAlreadyPresent)
    return False
