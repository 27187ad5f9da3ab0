"""A bot's debugging marks, added to a scene."""

from collections.abc import Sequence
from dataclasses import replace
from math import cos, sin, tau

from netcode.wire.packing import printable
from swars.bots.view import MAX_MARK_LETTERS, Mark
from swars.scene import Label, Line, Scene

TEXT_SIZE = 15
_CIRCLE = [(cos(tau * part / 24), sin(tau * part / 24)) for part in range(25)]


def with_marks(scene: Scene, marks: Sequence[Mark]) -> Scene:
    lines, labels = [*scene.lines], [*scene.labels]
    for (x, y), more in marks:
        if isinstance(more, str):
            labels.append(Label(printable(more, MAX_MARK_LETTERS), (x, y), TEXT_SIZE))
        elif isinstance(more, int):
            lines.append(Line(tuple((x + more * dx, y + more * dy) for dx, dy in _CIRCLE)))
        else:
            lines.append(Line(((x, y), more)))
    return replace(scene, lines=tuple(lines), labels=tuple(labels))
