"""Wrapping, and large letters made of half blocks."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rich.cells import chop_cells

from swars.terminal.grid import Strip, StyledText, width_of

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 !-"
_FONT = """\
.##. ###. .### ###. #### #### .### #..# ### ...# #..# #... #...# #..# .##. ###. .##. ###. .### \
##### #..# #...# #...# #...# #...# #### .##. .#. ###. ###. #..# #### .##. #### .##. .##. .. # ...
#..# #..# #... #..# #... #... #... #..# .#. ...# #.#. #... ##.## ##.# #..# #..# #..# #..# #... \
..#.. #..# #...# #...# .#.#. .#.#. ...# #..# ##. ...# ...# #..# #... #... ...# #..# #..# .. # ...
#### ###. #... #..# ###. ###. #.## #### .#. ...# ##.. #... #.#.# #.## #..# ###. #..# ###. .##. \
..#.. #..# #...# #.#.# ..#.. ..#.. .##. #..# .#. .##. .##. #### ###. ###. ..#. .##. .### .. # ###
#..# #..# #... #..# #... #... #..# #..# .#. #..# #.#. #... #...# #..# #..# #... #.#. #.#. ...# \
..#.. #..# .#.#. ##.## .#.#. ..#.. #... #..# .#. #... ...# ...# ...# #..# .#.. #..# ...# .. . ...
#..# ###. .### ###. #### #... .### #..# ### .##. #..# #### #...# #..# .##. #... .#.# #..# ###. \
..#.. .##. ..#.. #...# #...# ..#.. #### .##. ### #### ###. ...# ###. .##. .#.. .##. .##. .. # ...
"""
_GLYPHS = dict(
    zip(_LETTERS, zip(*map(str.split, _FONT.splitlines()), strict=True), strict=True),
)
_HALF_BLOCKS = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}


@lru_cache(maxsize=256)
def wrapped(text: str, width: int) -> Sequence[str]:
    """Lines of about equal length. A word is broken only if it is wider than `width`."""
    lines = _filled(text, width)
    longest_word = max(map(width_of, text.split()), default=0)
    for narrower in range(max(longest_word, width_of(text) // len(lines) - 1), width):
        if len(evener := _filled(text, narrower)) == len(lines):
            return evener
    return lines


def _filled(text: str, width: int) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(lines[-1]) + 1 + width_of(word) <= width:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, max(width, 2))
    return lines or [""]


def flowed(items: Iterable[Strip], width: int, gap: int) -> list[list[StyledText]]:
    """Strips side by side, on as many lines as they need."""
    lines: list[list[StyledText]] = []
    for item in items:
        if lines and width_of(lines[-1]) + gap + width_of(item) <= width:
            lines[-1] += [StyledText(" " * gap), *item]
        else:
            lines.append(list(item))
    return lines


@lru_cache(maxsize=64)
def large(text: str, width: int, scale: int = 1) -> Sequence[str]:
    """Rows of large capitals, at this scale or less. Empty if too wide, or not all known."""
    if not text or not set(text) <= set(_GLYPHS) or scale < 1:
        return []
    rows = [".".join(row) for row in zip(*(_GLYPHS[letter] for letter in text), strict=True)]
    if len(rows[0]) * scale > width:
        return large(text, width, scale - 1)
    return in_half_blocks(
        ["".join(pixel * scale for pixel in row) for row in rows for _ in range(scale)]
    )


def in_half_blocks(rows: Sequence[str]) -> list[str]:
    """A picture of `#` and `.`, two of its rows to a line."""
    rows = ["." * len(rows[0])] * (len(rows) % 2) + list(rows)
    return [
        "".join(_HALF_BLOCKS[upper + lower] for upper, lower in zip(top, bottom, strict=True))
        for top, bottom in zip(rows[::2], rows[1::2], strict=True)
    ]
