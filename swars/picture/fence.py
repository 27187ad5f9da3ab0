"""Stripes over the part of the field that is out of bounds."""

from collections.abc import Iterator, Sequence

from swars.scene import FIELD_HEIGHT, FIELD_WIDTH, Point

SPACING = 36


def stripes_outside(box: Sequence[Point]) -> Iterator[tuple[Point, Point]]:
    """Each rises at 45 degrees. They cost far fewer pixels than a shade over it all would."""
    xs, ys = zip(*box, strict=True)
    for foot in range(-FIELD_HEIGHT, FIELD_WIDTH, SPACING):
        low, high = max(-foot, 0), min(FIELD_WIDTH - foot, FIELD_HEIGHT)
        enters, leaves = max(min(xs) - foot, min(ys)), min(max(xs) - foot, max(ys))
        for start, end in ((low, enters), (leaves, high)) if enters < leaves else ((low, high),):
            if start < end:
                yield (foot + start, start), (foot + end, end)
