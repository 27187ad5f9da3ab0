"""A canvas for glowing line art, in units of a thing's radius, with the origin at its centre."""

from math import cos, sin, tau

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from swars.picture.field import REACH
from swars.picture.palette import WHITE, mix

FINE = 4


class Canvas:
    """Holds premultiplied colour, so that layers of glow add up as light does."""

    def __init__(self, width, height=None, reach=REACH):
        self.size = width, height or width
        self.unit = width / 2 / reach
        self.pixels = np.zeros((self.size[1], width, 4))
        across, down = np.meshgrid(np.arange(width) + 0.5, np.arange(self.size[1]) + 0.5)
        self.x, self.y = (across - width / 2) / self.unit, (self.size[1] / 2 - down) / self.unit
        self.r = np.hypot(self.x, self.y)

    def mask(self, lines, width=None, blur=0.0):
        """The lines stroked, or with no width, filled."""
        image = Image.new("L", (self.size[0] * FINE, self.size[1] * FINE))
        draw, unit = ImageDraw.Draw(image), self.unit * FINE
        for line in lines:
            points = [(image.width / 2 + x * unit, image.height / 2 - y * unit) for x, y in line]
            if width is None:
                draw.polygon(points, 255)
                continue
            draw.line(points, 255, round(width * unit))
            for point in points:
                draw.circle(point, width * unit / 2 - 0.5, 255)
        image = image.filter(ImageFilter.GaussianBlur(blur * unit)).reduce(FINE)
        return np.asarray(image) / 255

    def paint(self, cover, colour):
        cover = np.clip(cover, 0, 1)[..., None]
        layer = np.ones_like(self.pixels)
        layer[..., :3] = np.clip(colour, 0, 1)
        self.pixels = layer * cover + self.pixels * (1 - cover)

    def neon(self, lines, colour, width=0.1, fill=None):
        self.paint(self.mask(lines, width * 2.6, 0.17) * 0.85, colour)
        if fill:
            self.paint(self.mask(lines), fill)
        self.paint(self.mask(lines, width), colour)
        self.paint(self.mask(lines, width * 0.36) * 0.8, mix(colour, WHITE, 0.75))

    def image(self):
        edge = np.minimum(self.x.max() - abs(self.x), self.y.max() - abs(self.y)) * self.unit
        alpha = self.pixels[..., 3:]
        colour = self.pixels[..., :3] / np.maximum(alpha, 1e-6)
        alpha = alpha * np.clip(edge / (min(self.size) * 0.04), 0, 1)[..., None]
        return Image.fromarray(np.rint(np.dstack((colour, alpha)) * 255).astype(np.uint8))


def mirrored(*half):
    return [*half, *((x, -y) for x, y in reversed(half)), half[0]]


def both(*line):
    return [line, [(x, -y) for x, y in line]]


def arc(radius, start=0.0, end=tau, centre=(0, 0), steps=64, squash=1.0):
    angles = np.linspace(start, end, steps + 1)
    return [(centre[0] + radius * cos(a), centre[1] + squash * radius * sin(a)) for a in angles]
