"""The display typeface: capitals drawn as a vector monitor would, on a grid 4 wide and 6 high."""

from collections.abc import Iterator

from swars.scene import Point

HEIGHT = 6
_GAP = 1.7
_SPACE = 2.2

# Strokes are parted by commas. A point is two digits, x then y, with y = 1 on the baseline.
_ROUND = "11 02 06 17 37 46 42 31 11"
_BOWL = "01 07 37 46 45 34 04"
_GLYPHS = {
    "A": "01 05 27 45 41, 03 43",
    "B": f"{_BOWL}, 34 43 42 31 01",
    "C": "47 17 06 02 11 41",
    "D": "01 07 37 46 42 31 01",
    "E": "47 07 01 41, 04 34",
    "F": "47 07 01, 04 34",
    "G": "47 17 06 02 11 41 44 24",
    "H": "01 07, 41 47, 04 44",
    "I": "01 07",
    "J": "47 42 31 11 02",
    "K": "01 07, 47 14 41, 04 14",
    "L": "07 01 41",
    "M": "01 07 24 47 41",
    "N": "01 07 41 47",
    "O": _ROUND,
    "P": _BOWL,
    "Q": f"{_ROUND}, 23 41",
    "R": f"{_BOWL}, 24 41",
    "S": "47 17 06 05 14 34 43 42 31 01",
    "T": "07 47, 27 21",
    "U": "07 02 11 31 42 47",
    "V": "07 21 47",
    "W": "07 01 24 41 47",
    "X": "07 41, 01 47",
    "Y": "07 24 47, 24 21",
    "Z": "07 47 01 41",
    "0": _ROUND,
    "1": "06 17 11",
    "2": "06 17 37 46 45 34 14 03 01 41",
    "3": "07 37 46 45 34 14, 34 43 42 31 01",
    "4": "07 04 13 43, 47 41",
    "5": "47 07 04 34 43 42 31 01",
    "6": "37 17 06 02 11 31 42 43 34 04",
    "7": "07 47 46 11",
    "8": "14 05 06 17 37 46 45 34 14 03 02 11 31 42 43 34",
    "9": "11 31 42 46 37 17 06 05 14 44",
    ".": "01 01",
    ",": "12 00",
    ":": "02 02, 05 05",
    "!": "07 03, 01 01",
    "?": "06 17 37 46 45 24 23, 21 21",
    "'": "07 05",
    "-": "04 34",
    "\N{EN DASH}": "04 44",
    "_": "00 40",
    "\N{MIDDLE DOT}": "04 04",
    "+": "04 44, 22 26",
    "/": "01 37",
    "%": "01 47, 06 06, 42 42",
    "(": "17 06 02 11",
    ")": "07 16 12 01",
    "<": "26 04 22",
    ">": "06 24 02",
    " ": "",
}


def covers(text: str) -> bool:
    return all(letter in _GLYPHS for letter in text.upper())


def strokes(text: str) -> Iterator[list[Point]]:
    """The lines that write a text, from x = 0, with the baseline at y = 0."""
    left = 0.0
    for letter in text.upper():
        lines = [line.split() for line in _GLYPHS[letter].split(",") if line]
        stretch = 1.25 if letter in "MW" else 1.0
        for line in lines:
            yield [(left + int(x) * stretch, int(y) - 1.0) for x, y in map(tuple, line)]
        width = max((int(point[0]) for line in lines for point in line), default=_SPACE)
        left += width * stretch + _GAP
