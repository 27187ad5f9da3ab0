"""Draws an arena's scene."""

from dataclasses import replace

import numpy as np

from netcode.game import TICK_RATE
from swars.client.ui.events import NewEvents
from swars.client.ui.hud import OWN_SHIP_LABEL
from swars.client.ui.motion import Motion, lag
from swars.client.ui.page import Arena
from swars.scene import Label, Look
from swars.terminal import palette
from swars.terminal.dots import Dots, Viewport, stroke
from swars.terminal.effects import Effects
from swars.terminal.grid import BOLD, Grid, StyledText, width_of
from swars.terminal.looks import draw_body, draw_crowd
from swars.terminal.stars import draw_stars
from swars.terminal.text import wrapped

NAMED_TICKS = 2 * TICK_RATE
BACKDROP = Look.HALO, Look.MARKER, Look.RING


class TerminalFieldView:
    """Remembers enough from frame to frame to ease corrections and to play effects."""

    def __init__(self) -> None:
        self._events = NewEvents()
        self._effects = Effects()
        self._motion = Motion()
        self._drawn_at = 0.0
        self._mine = "", 0
        """My ship's key, and the tick at which it appeared."""
        self._stretch: tuple[bytes, int] | None = None

    def draw(
        self, grid: Grid, viewport: Viewport, arena: Arena, now: float, reduced_motion: bool
    ) -> None:
        if (arena.match_id, arena.jumps) != self._stretch:
            self._stretch, self._effects, self._mine = (
                (arena.match_id, arena.jumps),
                Effects(),
                ("", 0),
            )
        scene, dots = arena.scene, Dots(viewport)
        self._effects.start(self._events.of(arena), now)
        behind = lag(arena, now)
        poses = self._motion.poses(arena, behind, now - self._drawn_at)
        self._drawn_at = now
        bodies = [
            replace(body, place=pose.place, heading=pose.heading)
            for body, pose in zip(scene.bodies, poses, strict=True)
        ]
        seconds = 0 if reduced_motion else arena.tick / TICK_RATE

        # Faint and still, because a star is only a dot, as a torpedo nearly is.
        draw_stars(dots, 0, layers=1)
        for line in scene.lines:
            corners = [complex(*point) for point in line.points]
            points = np.array(corners, complex) if line.dotted else stroke(corners, viewport.dot)
            dots.plot(points, palette.of_side(line.side, palette.ACCENT))
        ships = [body for body in bodies if body.look is Look.SHIP]
        for body in sorted(bodies, key=lambda body: body.look not in BACKDROP):
            if body.look is not Look.SHIP:
                draw_body(dots, body, seconds)
        self._effects.draw(dots, now, reduced_motion)
        for crowd in scene.crowds:
            draw_crowd(dots, crowd, behind)
        for ship in ships:
            draw_body(dots, ship, seconds)
        dots.print_on(grid)

        for ship in ships:
            if ship.side == arena.slot:
                if ship.key != self._mine[0]:
                    self._mine = ship.key, max(arena.tick, 0)
                fresh = arena.tick - self._mine[1] < NAMED_TICKS
                _mark(
                    grid,
                    viewport,
                    complex(*ship.place),
                    ship.radius,
                    OWN_SHIP_LABEL if fresh else "▾",
                )
        _write_labels(grid, viewport, scene.labels)


def _mark(grid: Grid, viewport: Viewport, place: complex, radius: float, text: str) -> None:
    x, y = viewport.to_cell(place + 1j * (radius + 4 * viewport.dot))
    if viewport.box.holds(x, y):
        grid.write(x - len(text) // 2, y, [StyledText(text, palette.ACCENT | BOLD)])


def _write_labels(grid: Grid, viewport: Viewport, labels: tuple[Label, ...]) -> None:
    """Rows are coarse, so a label that would cover another moves down."""
    box = viewport.box
    taken: list[tuple[int, int, int]] = []
    for label in sorted(labels, key=lambda label: -label.place[1]):
        large = label.size >= 20
        ink = palette.of_side(label.side, palette.WHITE if large else palette.TEXT) | BOLD * large
        middle, y = viewport.to_cell(complex(*label.place))
        lines = wrapped(label.text, box.width - 2)
        y = max(min(y, box.y + box.height - len(lines)), box.y)
        for line in lines:
            width = width_of(line)
            x = max(min(middle - width // 2, box.x + box.width - width), box.x)
            while any(row == y and left < x + width and x < right for row, left, right in taken):
                y += 1
            taken.append((y, x, x + width))
            if box.holds(x, y):
                grid.write(x, y, [StyledText(line, ink)])
