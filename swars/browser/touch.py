"""Playing with two thumbs. They press the same inputs as a mouse, so any mode's rules hold."""

from dataclasses import dataclass
from math import hypot, inf

import numpy as np

from swars.client.match.controls import BACK_KEYS, GREET_KEY, PAUSE_KEY
from swars.client.ui.page import Hint, Page, PageLayout
from swars.client.ui.stack import Stack
from swars.picture.brush import Brush, light
from swars.picture.palette import WHITE
from swars.scene import FIELD_HEIGHT, FIELD_WIDTH, Body, Look, Point

FLY, FIRE = "move", "fire"
"""The actions that a mode must have, to be played with two sticks."""
TAP = "left_click"
REPEAT_SECONDS = {FLY: 0.1, FIRE: 0.3}
REACH = 160
"""How far ahead of the ship a stick points, in field pixels."""
STOPPING_TICKS = 3


@dataclass(frozen=True)
class TouchButton:
    label: str
    input: str


@dataclass(frozen=True)
class TouchScheme:
    has_sticks: bool = False
    lessons: tuple[tuple[str, str], ...] = ()
    """Each gesture, and what it does."""
    actions: tuple[TouchButton, ...] = ()
    """The mode's controls that no gesture works."""
    extras: tuple[TouchButton, ...] = ()
    """What only a key would otherwise do, such as leaving."""


def touch_scheme(page: Page) -> TouchScheme:
    if page.rows():
        return TouchScheme()
    controls = _controls(page)
    has_sticks = FLY in controls and FIRE in controls
    lessons = [("Left thumb", "Drag to fly"), ("Right thumb", "Drag to fire")] * has_sticks
    lessons += [("Tap", hint.label) for hint in controls.values() if TAP in hint.inputs]
    actions = [
        TouchButton(hint.label, hint.inputs[0])
        for action, hint in controls.items()
        if TAP not in hint.inputs and not (has_sticks and action in (FLY, FIRE))
    ]
    extras = [
        TouchButton(hint.label, hint.inputs[-1])
        for hint in page.hints
        if not hint.action and {PAUSE_KEY, GREET_KEY, *BACK_KEYS} & set(hint.inputs)
    ]
    return TouchScheme(has_sticks, tuple(lessons), tuple(actions), tuple(extras))


class Sticks:
    """While a stick is held, its action is repeated at a point that lies that way from the ship."""

    def __init__(self, stack: Stack) -> None:
        self._stack = stack
        self._tilts: dict[str, Point] = {}
        self._due: dict[str, float] = {}
        self._must_stop = False

    def tilt(self, action: str, x: float, y: float) -> None:
        """In the field's directions, and at most 1 long. (0, 0) lets go."""
        if x or y:
            self._tilts[action] = x, y
        elif self._tilts.pop(action, None) and action == FLY:
            self._must_stop = True

    def update(self, page: Page, now: float) -> None:
        must_stop, self._must_stop = self._must_stop, False
        if not (self._tilts or must_stop) or not (ship := _own_ship(page)):
            return
        controls = _controls(page)
        if must_stop and FLY in controls:
            self._press(controls[FLY], _flown(ship.place, ship.velocity, STOPPING_TICKS))
        for action, tilt in self._tilts.items():
            if action in controls and now >= self._due.get(action, -inf):
                self._due[action] = now + REPEAT_SECONDS[action]
                place = _flown(ship.place, tilt, REACH) if action == FLY else _aim(ship.place, tilt)
                self._press(controls[action], place)
        if FIRE in self._tilts:  # A guideline follows the pointer.
            self._stack.point_at(_aim(ship.place, self._tilts[FIRE]))

    def draw(self, brush: Brush, page: Page) -> None:
        """With no pointer to see, this shows the aim."""
        if (tilt := self._tilts.get(FIRE)) and (ship := _own_ship(page)):
            dots = ship.place + np.outer(np.arange(60, 260, 28), tilt) / hypot(*tilt)
            brush.sprites("disc", dots, 6, 0, light(WHITE, 0.45))

    def _press(self, control: Hint, place: Point) -> None:
        self._stack.point_at(place)
        self._stack.press(control.inputs[0])
        self._stack.release(control.inputs[0])


def _controls(page: Page) -> dict[str, Hint]:
    return {hint.action: hint for hint in page.hints if hint.action and hint.inputs}


def _own_ship(page: Page) -> Body | None:
    if not (page.layout is PageLayout.PLAY and (arena := page.arena)):
        return None
    ships = (body for body in arena.scene.bodies if body.look is Look.SHIP)
    return next((ship for ship in ships if ship.side == arena.slot), None)


def _flown(start: Point, way: Point, times: float) -> Point:
    """At an edge, the ship slides along it."""
    x, y = start[0] + way[0] * times, start[1] + way[1] * times
    return min(max(x, 0), FIELD_WIDTH), min(max(y, 0), FIELD_HEIGHT)


def _aim(start: Point, way: Point) -> Point:
    """At an edge, the point comes nearer and the direction holds."""
    sides = zip(start, way, (FIELD_WIDTH, FIELD_HEIGHT), strict=True)
    rooms = [((size if step > 0 else 0) - at) / step for at, step, size in sides if step]
    return _flown(start, way, min(REACH / hypot(*way), *rooms))
