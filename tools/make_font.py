"""Builds the display typeface as a font for browsers: python tools/make_font.py"""

from cmath import phase, rect
from itertools import pairwise
from math import pi
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from swars.picture import display_font

FILE = Path(__file__).parent.parent / "assets" / "fonts" / "display.woff"
EM, UNIT = 1024, 120
RADIUS = 0.39
BEARING = 0.85


def glyph(letter):
    """Each stroke is a bar with round ends. Where bars overlap, they fill as one."""
    pen = TTGlyphPen(None)
    for line in display_font.strokes(letter):
        for start, end in pairwise(complex(x + BEARING, y) for x, y in line):
            left = phase(end - start) + pi / 2
            outline = [
                (centre + rect(RADIUS, left - turn - step * pi / 6)) * UNIT
                for centre, turn in ((end, 0), (start, pi))
                for step in range(7)
            ]
            first, *others = ((round(point.real), round(point.imag)) for point in outline)
            pen.moveTo(first)
            for point in others:
                pen.lineTo(point)
            pen.closePath()
    return pen.glyph()


def advance(letter):
    *_, [(next_letter_at, _), _] = display_font.strokes(f"{letter}I")
    return round(next_letter_at * UNIT)


def build():
    letters = [c for c in map(chr, range(0x2100)) if len(c.upper()) == 1 and display_font.covers(c)]
    names = {letter: f"uni{ord(letter.upper()):04X}" for letter in letters}
    shown = {".notdef": " "} | {name: letter.upper() for letter, name in names.items()}
    glyphs = {name: glyph(letter) for name, letter in shown.items()}
    font = FontBuilder(EM)
    font.updateHead(created=0x80000000, modified=0x80000000)
    font.font.recalcTimestamp = False
    font.setupGlyphOrder(list(shown))
    font.setupCharacterMap({ord(letter): name for letter, name in names.items()})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(
        {name: (advance(letter), glyphs[name].xMin) for name, letter in shown.items()}
    )
    above, below = 960, 240  # So that capitals stand in the middle of a line.
    font.setupHorizontalHeader(ascent=above, descent=-below)
    font.setupOS2(sTypoAscender=above, sTypoDescender=-below, usWinAscent=above, usWinDescent=below)
    font.setupNameTable({"familyName": "SWARS Display", "styleName": "Regular"})
    font.setupPost()
    font.font.flavor = "woff"
    return font


if __name__ == "__main__":
    FILE.parent.mkdir(exist_ok=True)
    build().save(FILE)
