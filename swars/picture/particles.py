"""Particles: engine trails, muzzle flashes, explosions and the other passing lights."""

from dataclasses import dataclass
from math import cos, pi, sin, tau
from random import Random
from typing import Literal

import numpy as np

from swars.picture.brush import Brush, light
from swars.picture.palette import CYAN, GREEN, ORANGE, WHITE, YELLOW, Colour, mix, of_side
from swars.scene import Effect, Event, Point

MOST_PARTICLES = 500
MOST_FLASHES = 24
_DRAG = 3.2
_X, _Y, _HEADING, _SPEED, _BORN, _LIFE, _SIZE, _TINT = range(8)

FlashShape = Literal["glow", "ring"]


@dataclass(frozen=True)
class _Flash:
    shape: FlashShape
    place: Point
    sizes: tuple[float, float]
    """At birth and at the end."""
    colour: Colour
    born: float
    life: float


class Particles:
    """Every light is small or thin, so nothing ever flashes the whole screen."""

    def __init__(self) -> None:
        self._reduced_motion = False
        self._random = Random(1)
        self._now = 0.0
        self._particles = np.empty((0, _TINT + 4))
        self._new: list[tuple[float, ...]] = []
        self._flashes: list[_Flash] = []

    def reduce_motion(self, reduced: bool) -> None:
        """What happened is then still marked, but nothing flies about."""
        self._reduced_motion = reduced

    def play(self, event: Event) -> None:
        colour, place, heading = of_side(event.side), event.place, event.heading
        hot = mix(colour, WHITE, 0.6)
        match event.effect:
            case Effect.SHOT:
                muzzle = place[0] + 20 * cos(heading), place[1] + 20 * sin(heading)
                self._flash("glow", muzzle, (58, 20), hot, 0.14)
                self._spray(muzzle, 5, hot, 330, 0.22, 5, heading, 0.45)
            case Effect.KILL:
                self._flash("glow", place, (170, 70), mix(hot, ORANGE, 0.3), 0.4)
                self._flash("ring", place, (40, 380), colour, 0.55)
                self._spray(place, 46, colour, 620, 1.1, 9)
                self._spray(place, 26, mix(ORANGE, WHITE, 0.4), 330, 0.8, 11)
            case Effect.POP:
                self._flash("glow", place, (34, 70), mix(ORANGE, WHITE, 0.4), 0.22)
                self._spray(place, 9, mix(ORANGE, hot, 0.4), 300, 0.45, 7)
            case Effect.WARP:
                self._flash("ring", place, (230, 50), hot, 0.4)
                self._flash("glow", place, (110, 30), colour, 0.45)
            case Effect.BURST:
                self._flash("ring", place, (40, 140), ORANGE, 0.3)
                self._spray(place, 22, mix(ORANGE, WHITE, 0.3), 480, 0.6, 9, heading + pi, 0.4)
            case Effect.BRAKE:
                self._flash("ring", place, (100, 70), CYAN, 0.15)
                self._spray(place, 12, CYAN, 300, 0.35, 7, heading, 0.8)
            case Effect.LASSO:
                self._flash("ring", place, (30, 100), YELLOW, 0.25)
            case Effect.PICKUP:
                self._flash("ring", place, (30, 150), GREEN, 0.4)
                self._spray(place, 16, mix(GREEN, WHITE, 0.4), 260, 0.7, 8)
            case Effect.FANFARE:
                self._flash("ring", place, (60, 340), WHITE, 0.7)
                for each in (CYAN, GREEN, YELLOW):
                    self._spray(place, 26, each, 760, 1.5, 9)

    def exhaust(self, nozzle: Point, heading: float, colour: Colour, seconds: float) -> None:
        """A trail that is as dense at any frame rate."""
        count = int(seconds * 80 + self._random.random())
        self._spray(nozzle, count, mix(colour, WHITE, 0.15), 110, 0.55, 11, heading + pi, 0.22)

    def draw(self, brush: Brush, seconds: float) -> None:
        self._now += seconds
        self._flashes = [f for f in self._flashes[-MOST_FLASHES:] if self._now < f.born + f.life]
        for flash in self._flashes:
            left = 1 - (self._now - flash.born) / flash.life
            size = flash.sizes[1] + (flash.sizes[0] - flash.sizes[1]) * left**2
            size = sum(flash.sizes) / 3 if self._reduced_motion else size
            if flash.shape == "ring":
                brush.ring(flash.place, size / 3, 1.5 + 2 * left, light(flash.colour, left))
            else:
                brush.sprite("glow", flash.place, (size, size), 0, light(flash.colour, left))
        particles = (
            np.vstack((self._particles, self._new))[-MOST_PARTICLES:]
            if self._new
            else self._particles
        )
        self._particles = particles = particles[
            self._now < particles[:, _BORN] + particles[:, _LIFE]
        ]
        self._new = []
        if len(particles):
            age, headings = self._now - particles[:, _BORN], particles[:, _HEADING]
            slowed, fading = np.exp(-_DRAG * age), 1 - age / particles[:, _LIFE]
            flown = particles[:, _SPEED] * (1 - slowed) / _DRAG
            places = particles[:, [_X, _Y]] + (flown * [np.cos(headings), np.sin(headings)]).T
            widths = particles[:, _SIZE] * (0.45 + 0.55 * fading)
            sizes = np.column_stack((widths + particles[:, _SPEED] * slowed * 0.09, widths))
            brush.sprites("glow", places, sizes, headings, particles[:, _TINT:] * fading[:, None])

    def _flash(
        self,
        shape: FlashShape,
        place: Point,
        sizes: tuple[float, float],
        colour: Colour,
        life: float,
    ) -> None:
        self._flashes.append(_Flash(shape, place, sizes, colour, self._now, life))

    def _spray(
        self,
        place: Point,
        count: int,
        colour: Colour,
        speed: float,
        life: float,
        size: float,
        heading: float = 0.0,
        spread: float = tau / 2,
    ) -> None:
        if self._reduced_motion:
            return
        tint = light(colour, 1.6)
        for _ in range(count):
            turn, push, age = (self._random.random() for _ in range(3))
            flight = heading + spread * (2 * turn - 1), speed * (0.2 + 0.8 * push)
            self._new.append((*place, *flight, self._now, life * (1 + age) / 2, size, *tint))
