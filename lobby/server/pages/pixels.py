"""Arcade lettering and players' emblems, drawn as SVG so that a page needs no font or image."""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache

from markupsafe import Markup

# Seven rows of five pixels; each character here is a row, as a digit in base 32.
_GLYPHS = {
    "A": "ehhvhhh", "B": "uhhuhhu", "C": "ehggghe", "D": "uhhhhhu", "E": "vgguggv", "F": "vgguggg",
    "G": "ehgnhhf", "H": "hhhvhhh", "I": "e44444e", "J": "72222ic", "K": "hikokih", "L": "ggggggv",
    "M": "hrllhhh", "N": "hhpljhh", "O": "ehhhhhe", "P": "uhhuggg", "Q": "ehhhlid", "R": "uhhukih",
    "S": "fgge11u", "T": "v444444", "U": "hhhhhhe", "V": "hhhhha4", "W": "hhhllla", "X": "hha4ahh",
    "Y": "hhha444", "Z": "v1248gv", "0": "ehjlphe", "1": "4c4444e", "2": "eh1248v", "3": "u11e11u",
    "4": "26aiv22", "5": "vgu11he", "6": "68guhhe", "7": "v124888", "8": "ehhehhe", "9": "ehhf12c",
    "-": "000v000", "+": "044v440", "?": "eh12404", ".": "00000cc", " ": "0000000",
}  # fmt: skip
_HEIGHT = 7


@lru_cache(maxsize=4096)
def lettering(text: str | int) -> Markup:
    """Text in pixel capitals, one em high, and as itself for a screen reader or a search."""
    glyphs = [_GLYPHS.get(letter, _GLYPHS["?"]) for letter in str(text).upper()]
    rows = ("0".join(f"{int(glyph[y], 32):05b}" for glyph in glyphs) for y in range(_HEIGHT))
    picture = _picture("lettering", rows, max(6 * len(glyphs) - 1, 1))
    return picture + Markup('<span class="spoken">{}</span>').format(text)


@lru_cache(maxsize=4096)
def emblem(name: str) -> Markup:
    """A small alien that is always the same for one name."""
    chance = hashlib.sha256(name.lower().encode()).digest()
    halves = [f"{byte % 16:04b}" for byte in chance[:_HEIGHT]]
    # A brow, eyes and a jaw make any noise look like a face.
    halves[2:5] = halves[2][0] + "111", halves[3][0] + "101", halves[4][0] + "111"
    return _picture(f"emblem hue-{chance[-1] % 5}", (half + half[-2::-1] for half in halves), 7)


def _picture(css_class: str, rows: Iterable[str], width: int) -> Markup:
    path = "".join(
        f"M{run.start()} {y}h{len(run[0])}v1H{run.start()}z"
        for y, row in enumerate(rows)
        for run in re.finditer("1+", row)
    )
    return Markup(
        f'<svg class="{css_class}" viewBox="0 0 {width} {_HEIGHT}" width="{width / _HEIGHT:.2f}em"'
        f' height="1em" aria-hidden="true"><path d="{path}"/></svg>'
    )
