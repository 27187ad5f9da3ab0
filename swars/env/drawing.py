"""A scene as an array of pixels, drawn with the game's sprites and with no display."""

from collections.abc import Sequence
from functools import lru_cache
from math import atan2, degrees

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from swars.picture.field import REACH, sprite_of
from swars.picture.palette import INK, STEEL, Colour, of_side
from swars.resources import ASSETS
from swars.scene import FIELD_HEIGHT, FIELD_WIDTH, NEUTRAL, Look, Point, Scene

SCALE = 0.5
SIZE = round(FIELD_WIDTH * SCALE), round(FIELD_HEIGHT * SCALE)
TRAIL_TICKS = 3


def draw_scene(scene: Scene, score: Sequence[int]) -> NDArray[np.uint8]:
    """Its shape is (360, 640, 3)."""
    image = Image.new("RGB", SIZE, _ink(INK))
    pen = ImageDraw.Draw(image)

    def paste(
        look: Look, side: int, variant: int, place: Point, radius: float, turn: float
    ) -> None:
        width = max(round(2 * REACH * radius * SCALE), 1)
        sprite = _sprite(sprite_of(look, side, variant), width)
        sprite = sprite.rotate(degrees(turn), Image.Resampling.BILINEAR)
        x, y = _pixel(place)
        image.paste(sprite, (round(x - width / 2), round(y - width / 2)), sprite)

    for body in scene.bodies:
        if body.look is Look.HALO:
            pen.circle(_pixel(body.place), body.radius * SCALE, outline=_ink(STEEL))
        else:
            paste(body.look, body.side, body.variant, body.place, body.radius, body.heading)
    for line in scene.lines:
        pen.line([*map(_pixel, line.points)], _ink(of_side(line.side)))
    for crowd in scene.crowds:
        rows = crowd.places.tolist(), crowd.velocities.tolist(), crowd.sides.tolist()
        for (x, y), (dx, dy), side in zip(*rows, strict=True):
            if crowd.look is Look.TORPEDO:
                tail = x - dx * TRAIL_TICKS, y - dy * TRAIL_TICKS
                pen.line([_pixel(tail), _pixel((x, y))], _ink(of_side(side)), 2)
            else:
                paste(crowd.look, NEUTRAL, 0, (x, y), crowd.radius, atan2(dy, dx))
    for slot, points in enumerate(score):
        place, anchor = ((12, 8), "la") if slot == 0 else ((SIZE[0] - 12, 8), "ra")
        pen.text(place, str(points), _ink(of_side(slot)), ImageFont.load_default(20), anchor)
    return np.array(image)


@lru_cache(maxsize=64)
def _sprite(name: str, width: int) -> Image.Image:
    with Image.open(ASSETS / "sprites" / f"{name}.png") as whole:
        coloured: Image.Image = whole.convert("RGBA")
    return coloured.resize((width, width), Image.Resampling.LANCZOS)


def _pixel(place: Point) -> Point:
    return place[0] * SCALE, (FIELD_HEIGHT - place[1]) * SCALE


def _ink(colour: Colour) -> tuple[int, ...]:
    return tuple(round(part * 255) for part in colour)
