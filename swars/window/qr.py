"""Draws a QR code."""

from itertools import groupby

from swars.client.ui.qr import qr_modules
from swars.picture.brush import Tint, solid
from swars.picture.palette import INK, WHITE
from swars.window.painter import Painter

QR_HEIGHT = 348


def draw_qr_code(painter: Painter, link: str, middle: float, top: float) -> None:
    modules = qr_modules(link)
    step = QR_HEIGHT / len(modules)

    def fill(column: int, row: int, columns: int, rows: int, tint: Tint) -> None:
        x, y = middle - QR_HEIGHT / 2 + column * step, top - row * step
        right, bottom = x + columns * step, y - rows * step
        painter.fill([(x, y), (right, y), (right, bottom), (x, bottom)], tint)

    fill(0, 0, len(modules), len(modules), solid(WHITE))
    for row, darks in enumerate(modules):
        for dark, run in groupby(range(len(darks)), darks.__getitem__):
            if dark:
                columns = list(run)
                fill(columns[0], row, len(columns), 1, solid(INK))
