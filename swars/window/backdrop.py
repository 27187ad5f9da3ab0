"""The backdrop: a nebula, and stars that drift at different depths."""

import numpy as np
from numpy.typing import NDArray

from swars.scene import FIELD_HEIGHT, FIELD_WIDTH, Point
from swars.window.painter import Painter
from swars.window.palette import INK

_STARS = 140
_BRIGHT_STARS = 10
_FIELD = np.array([FIELD_WIDTH, FIELD_HEIGHT])
_DRIFT = np.array([-7.0, -1.5])
_PARALLAX = 0.05
# Place, spread and colour.
_CLOUDS = (
    ((130, 610), (380, 260), (0.13, 0.03, 0.17)),
    ((520, 420), (330, 150), (0.025, 0.025, 0.09)),
    ((1130, 130), (430, 260), (0.0, 0.09, 0.15)),
    ((1180, 700), (260, 170), (0.04, 0.025, 0.11)),
    ((160, 20), (300, 130), (0.06, 0.015, 0.05)),
)


class Backdrop:
    def __init__(self) -> None:
        random = np.random.default_rng(7)
        self._nebula = _nebula()
        self._places = random.uniform(0, 1, (_STARS, 2)) * _FIELD
        self._depths = np.sort(random.uniform(0.05, 1, (_STARS, 1)) ** 2, axis=0) + 0.12
        self._phases = random.uniform(0, 7, (_STARS, 1))
        warmth = random.uniform(-1, 1, (_STARS, 1))
        self._tints = (np.array([0.75, 0.8, 0.92, 0]) + warmth * [0.15, 0.03, -0.1, 0]) * (
            0.3 + 0.5 * self._depths
        )

    def draw(self, painter: Painter, time: float, camera: Point) -> None:
        """Covers the whole field. Nearer stars slide further as `camera` moves."""
        painter.cover(self._nebula)
        shift = _DRIFT * time - np.multiply(camera, _PARALLAX)
        places = (self._places + shift * self._depths) % _FIELD
        tints = self._tints * (0.85 + 0.15 * np.sin(time * 1.7 + self._phases))
        painter.sprites("disc", places, 1.7 + 1.3 * self._depths, 0, tints)
        bright = slice(-_BRIGHT_STARS, None)
        painter.sprites("glow", places[bright], 15, 0, tints[bright] * 0.45)


def _nebula(columns: int = 10, rows: int = 6) -> NDArray[np.float32]:
    """A coarse mesh, because a full-screen texture costs software GL a whole frame's time."""
    xs, ys = np.linspace(0, FIELD_WIDTH, columns + 1), np.linspace(0, FIELD_HEIGHT, rows + 1)
    places = np.dstack(np.meshgrid(xs, ys))
    colours = np.zeros((rows + 1, columns + 1, 3)) + INK
    for centre, spread, colour in _CLOUDS:
        colours += np.exp(-(((places - centre) / spread) ** 2).sum(2))[..., None] * colour
    grid = np.dstack((places, colours, np.ones(places.shape[:2])))
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack((a, b, c, a, c, d), axis=2).reshape(-1, 6).astype(np.float32)
