"""Collects shapes in field pixels, and draws a whole layer of them in two calls."""

from collections.abc import Sequence
from itertools import pairwise
from math import atan2, hypot, tan, tau
from typing import Any

import numpy as np
from arcade.gl import BufferDescription, Context, Program
from numpy.typing import ArrayLike, NDArray

from swars.resources import ASSETS
from swars.scene import Point
from swars.window import lettering
from swars.window.atlas import Atlas, Region
from swars.window.lettering import TextStyle
from swars.window.palette import WHITE, Colour

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
_QUAD = ("2f 2f 1f 4f 4f", ["place", "size", "angle", "region", "tint"])
_QUAD_FLOATS = 13
_FILL_FLOATS = 6
# Past this, a line of text would not fit across the atlas. It is stretched instead.
_SHARPEST = 3.0

Tint = tuple[float, float, float, float]


def solid(colour: Colour = WHITE, opacity: float = 1.0) -> Tint:
    return colour[0] * opacity, colour[1] * opacity, colour[2] * opacity, opacity


def light(colour: Colour, strength: float = 1.0) -> Tint:
    """Adds to what is behind it."""
    return colour[0] * strength, colour[1] * strength, colour[2] * strength, 0.0


OPAQUE = solid()


class Painter:
    """In a layer, fills lie under everything else, and the rest is in order. `flush` ends it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._atlas = Atlas(context)
        self._regions = dict(self._atlas.sprites)
        left, bottom, right, top = self._regions["beam"]
        self._regions["beam"] = (left + right) / 2, bottom, (left + right) / 2, top
        self._scale = 1.0
        self._texts: dict[tuple[str, TextStyle], tuple[Region, int, int]] = {}
        self._fills: list[float] = []
        self._quads: list[float] = []
        self._batches: list[NDArray[np.float32]] = []
        self._quad_program, self._fill_program = self._program("quad"), self._program("fill")
        self._quad_buffer = context.buffer(reserve=4 * _QUAD_FLOATS, usage="stream")
        self._fill_buffer = context.buffer(reserve=4 * _FILL_FLOATS, usage="stream")
        corners = context.buffer(data=np.array([0, 0, 1, 0, 0, 1, 1, 1], np.float32).tobytes())
        self._quad_geometry = context.geometry(
            [
                BufferDescription(corners, "2f", ["corner"]),
                BufferDescription(self._quad_buffer, *_QUAD, instanced=True),
            ],
            mode=context.TRIANGLE_STRIP,
        )
        self._fill_geometry = context.geometry(
            [BufferDescription(self._fill_buffer, "2f 4f", ["place", "tint"])]
        )

    def begin(self, scale: float) -> None:
        """`scale` is window pixels to a field pixel."""
        if (scale := min(scale, _SHARPEST)) != self._scale:
            self._scale = scale
            self._forget_texts()
        self._context.blend_func = self._context.ONE, self._context.ONE_MINUS_SRC_ALPHA
        self._context.enable(self._context.BLEND)
        self._atlas.texture.use(0)

    def sprite(
        self, name: str, place: Point, size: Point, angle: float = 0.0, tint: Tint = OPAQUE
    ) -> None:
        self._quads += (*place, *size, angle, *self._regions[name], *tint)

    def sprites(
        self, name: str, places: NDArray[Any], sizes: ArrayLike, angles: ArrayLike, tints: ArrayLike
    ) -> None:
        """Many of one sprite. Each argument is one value for all, or a row for each."""
        batch = np.empty((len(places), _QUAD_FLOATS), np.float32)
        batch[:, 0:2], batch[:, 2:4], batch[:, 4] = places, sizes, angles
        batch[:, 5:9], batch[:, 9:13] = self._regions[name], tints
        self._close_batch()
        self._batches.append(batch)

    def line(self, points: Sequence[Point], width: float, tint: Tint) -> None:
        for (x0, y0), (x1, y1) in pairwise(points):
            middle, size = ((x0 + x1) / 2, (y0 + y1) / 2), (hypot(x1 - x0, y1 - y0), width * 2)
            self.sprite("beam", middle, size, atan2(y1 - y0, x1 - x0), tint)

    def ring(
        self, place: Point, radius: float, width: float, tint: Tint, turn: float = 0, gaps: int = 0
    ) -> None:
        """Made of short lines: one picture would be mostly empty, and paid for all the same."""
        count = 2 * gaps or int(10 + 2.2 * radius**0.5)
        middles = np.arange(0, count, 2 if gaps else 1) * (tau / count) + turn
        places = np.column_stack((np.cos(middles), np.sin(middles))) * radius + place
        size = 2 * radius * tan(tau / count / 2), width * 2
        self.sprites("beam", places, size, middles + tau / 4, tint)

    def fill(self, corners: Sequence[Point], tint: Tint | Sequence[Tint]) -> None:
        """A convex shape, in one tint or with a list of one for each corner."""
        tints: Any = tint if isinstance(tint, list) else [tint] * len(corners)
        for second in range(1, len(corners) - 1):
            for corner in (0, second, second + 1):
                self._fills += (*corners[corner], *tints[corner])

    def text(
        self, text: str, place: Point, style: TextStyle, tint: Tint, align: float = CENTRE
    ) -> None:
        """`place` is at half the height of a capital, and `align` of the way along."""
        if not text or not (found := self._texts.get((text, style)) or self._letter(text, style)):
            return
        region, width, height = found
        scale = self._scale
        middle = place[0] + (CENTRE - align) * lettering.width_of(text, style)
        # Whole pixels, or the filter would blur it.
        x = round(middle * scale - width / 2) + width / 2
        y = round(place[1] * scale - height / 2) + height / 2
        self._quads += (x / scale, y / scale, width / scale, height / scale, 0, *region, *tint)

    def cover(self, triangles: NDArray[np.float32]) -> None:
        """Draw opaque triangles at once. A row is a corner: its place and its tint."""
        self._context.enable_only()
        self._draw_fills(triangles)
        self._context.enable(self._context.BLEND)
        # Software GL fills these on its own threads while the rest of the frame is worked out.
        self._context.flush()

    def flush(self) -> None:
        if self._fills:
            self._draw_fills(np.array(self._fills, np.float32).reshape(-1, _FILL_FLOATS))
            self._fills = []
        self._close_batch()
        if self._batches:
            quads = np.concatenate(self._batches)
            self._batches = []
            if len(quads):
                self._quad_buffer.orphan(quads.nbytes)
                self._quad_buffer.write(quads.tobytes())
                self._quad_geometry.render(self._quad_program, vertices=4, instances=len(quads))

    def _draw_fills(self, corners: NDArray[np.float32]) -> None:
        self._fill_buffer.orphan(corners.nbytes)
        self._fill_buffer.write(corners.tobytes())
        self._fill_geometry.render(self._fill_program, vertices=len(corners))

    def _close_batch(self) -> None:
        if self._quads:
            self._batches.append(np.array(self._quads, np.float32).reshape(-1, _QUAD_FLOATS))
            self._quads = []

    def _letter(self, text: str, style: TextStyle) -> tuple[Region, int, int] | None:
        image = lettering.picture(text, style, self._scale)
        if not (region := self._atlas.add(image)):
            # What is waiting to be drawn still needs the old texts.
            self.flush()
            self._forget_texts()
            if not (region := self._atlas.add(image)):
                return None
        self._texts[text, style] = region, image.width, image.height
        return self._texts[text, style]

    def _forget_texts(self) -> None:
        self._texts.clear()
        self._atlas.forget()

    def _program(self, name: str) -> Program:
        vertex, fragment = (
            (ASSETS / "shaders" / f"{name}.{suffix}").read_text(encoding="utf-8")
            for suffix in ("vert", "frag")
        )
        return self._context.program(vertex_shader=vertex, fragment_shader=fragment)
