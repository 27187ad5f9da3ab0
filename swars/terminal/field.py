"""Draws an arena's scene."""

from dataclasses import dataclass

import numpy as np

from netcode.game import TICK_RATE
from swars.client.screens.happened import NewEvents
from swars.client.screens.page import Arena
from swars.scene import Body, Label, Look
from swars.terminal import palette
from swars.terminal.dots import Dots, Lens, stroke
from swars.terminal.effects import Effects
from swars.terminal.grid import BOLD, Grid, Span, width_of
from swars.terminal.looks import draw_body, draw_crowd
from swars.terminal.stars import draw_stars
from swars.terminal.text import wrapped

EASING_HALF_LIFE_TICKS = 3
LONGEST_EASED = 150
"""In pixels. A body that jumps further has warped."""
NAMED_TICKS = 2 * TICK_RATE
BACKDROP = Look.HALO, Look.MARKER, Look.RING


@dataclass
class _Track:
    born: int
    tick: int
    place: complex
    velocity: complex
    error: complex = 0


class FieldView:
    """Remembers enough from frame to frame to ease corrections and to play effects."""

    def __init__(self) -> None:
        self._events = NewEvents()
        self._effects = Effects()
        self._tracks: dict[str, _Track] = {}
        self._take: tuple[bytes, int] | None = None

    def draw(self, grid: Grid, lens: Lens, arena: Arena, now: float, reduced_motion: bool) -> None:
        if (arena.match_id, arena.cut) != self._take:
            self._take, self._tracks, self._effects = (arena.match_id, arena.cut), {}, Effects()
        scene, dots = arena.scene, Dots(lens)
        self._tracks = {body.key: self._follow(body, arena.tick) for body in scene.bodies}
        self._effects.start(self._events.of(arena), now)
        late = 0 if arena.ticked_at is None else now - arena.ticked_at
        ticks_on = min(max(late * TICK_RATE * arena.speed, 0), 1)
        seconds = 0 if reduced_motion else arena.tick / TICK_RATE

        # Faint and still, because a star is only a dot, as a torpedo nearly is.
        draw_stars(dots, 0, layers=1)
        for line in scene.lines:
            corners = [complex(*point) for point in line.points]
            points = np.array(corners, complex) if line.dotted else stroke(corners, lens.dot)
            dots.plot(points, palette.of_side(line.side, palette.ACCENT))
        places = {
            key: track.place + track.error + track.velocity * ticks_on
            for key, track in self._tracks.items()
        }
        ships = [body for body in scene.bodies if body.look is Look.SHIP]
        for body in sorted(scene.bodies, key=lambda body: body.look not in BACKDROP):
            if body.look is not Look.SHIP:
                draw_body(dots, body, places[body.key], seconds)
        self._effects.draw(dots, now, reduced_motion)
        for crowd in scene.crowds:
            draw_crowd(dots, crowd, ticks_on)
        for ship in ships:
            draw_body(dots, ship, places[ship.key], seconds)
        dots.print_on(grid)

        for ship in ships:
            if ship.side == arena.slot:
                fresh = arena.tick - max(self._tracks[ship.key].born, 0) < NAMED_TICKS
                _mark(grid, lens, places[ship.key], ship.radius, "YOU" if fresh else "▾")
        _write_labels(grid, lens, scene.labels)

    def _follow(self, body: Body, tick: int) -> _Track:
        """A body that is not where its last velocity led slides there, instead of jumping."""
        place, velocity = complex(*body.place), complex(*body.velocity)
        if not (last := self._tracks.get(body.key)):
            return _Track(tick, tick, place, velocity)
        ticks = max(tick - last.tick, 0)
        surprise = last.place + last.velocity * ticks - place
        # An ordinary turn or halt between two frames is no correction.
        explained = abs(surprise) <= abs(last.velocity - velocity) * ticks + 1
        error = (last.error + (0 if explained else surprise)) * 0.5 ** (
            max(ticks, 1) / EASING_HALF_LIFE_TICKS
        )
        return _Track(last.born, tick, place, velocity, error if abs(error) < LONGEST_EASED else 0)


def _mark(grid: Grid, lens: Lens, place: complex, radius: float, text: str) -> None:
    x, y = lens.to_cell(place + 1j * (radius + 4 * lens.dot))
    if lens.box.holds(x, y):
        grid.write(x - len(text) // 2, y, [Span(text, palette.ACCENT | BOLD)])


def _write_labels(grid: Grid, lens: Lens, labels: tuple[Label, ...]) -> None:
    """Rows are coarse, so a label that would cover another moves down."""
    box = lens.box
    taken: list[tuple[int, int, int]] = []
    for label in sorted(labels, key=lambda label: -label.place[1]):
        large = label.size >= 20
        ink = palette.of_side(label.side, palette.WHITE if large else palette.TEXT) | BOLD * large
        middle, y = lens.to_cell(complex(*label.place))
        lines = wrapped(label.text, box.width - 2)
        y = max(min(y, box.y + box.height - len(lines)), box.y)
        for line in lines:
            width = width_of(line)
            x = max(min(middle - width // 2, box.x + box.width - width), box.x)
            while any(row == y and left < x + width and x < right for row, left, right in taken):
                y += 1
            taken.append((y, x, x + width))
            if box.holds(x, y):
                grid.write(x, y, [Span(line, ink)])
