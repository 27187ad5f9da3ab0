"""Flying and firing for as long as something is held: a stick, the keys, or a button.

All of them give the commands that a click gives, so any mode's rules hold.
"""

from collections.abc import Iterator
from math import hypot, inf

from netcode.game import Command
from swars.client.match.controls import Bindings
from swars.client.match.snapshot import MatchView
from swars.client.ui.arena import own_ship
from swars.client.ui.stack import Stack
from swars.modes.mode import FIRE, FLY
from swars.scene import FIELD_HEIGHT, FIELD_WIDTH, Body, Point

REPEAT_SECONDS = {FLY: 0.1, FIRE: 0.3}
HOLD_SECONDS = {FLY: 0.2, FIRE: 0.3}
"""A press that is shorter than this is one click."""
REACH = 160
"""How far ahead of the ship a stick points, in field pixels."""
STOPPING_TICKS = 3
FLYING_KEYS = {
    **dict.fromkeys(("w", "up"), (0, 1)),
    **dict.fromkeys(("a", "left"), (-1, 0)),
    **dict.fromkeys(("s", "down"), (0, -1)),
    **dict.fromkeys(("d", "right"), (1, 0)),
}
"""Each of them flies unless a control is bound to it."""


class Steering:
    def __init__(self, stack: Stack) -> None:
        self._stack = stack
        self._due: dict[str, float] = {}
        self._way: Point | None = None
        self._flown_to: Point | None = None

    def note_press(self, action: str) -> None:
        """The press itself has given a command."""
        if action in HOLD_SECONDS:
            self._due[action] = self._stack.clock() + HOLD_SECONDS[action]
            self._flown_to = self._stack.pointer if action == FLY else self._flown_to

    def commands(self, match: MatchView) -> Iterator[Command]:
        """Call once a frame of play."""
        stack, now = self._stack, self._stack.clock()
        bindings = stack.profile.bindings(match.mode)
        for action, place in self._places(match, bindings).items() if may_steer(match) else ():
            if now >= self._due.get(action, -inf):
                self._due[action] = now + REPEAT_SECONDS[action]
                self._flown_to = place if action == FLY else self._flown_to
                if command := bindings.command_of(action, place):
                    yield command

    def aim(self, match: MatchView) -> Point | None:
        """Where the stick that fires points, or else the pointer. Thumbs at rest aim nowhere."""
        if (tilt := self._stack.tilts.get(FIRE)) and (ship := self._ship(match)):
            return _aimed(ship.place, tilt)
        return None if self._stack.profile.by_touch else self._stack.pointer

    def _places(self, match: MatchView, bindings: Bindings) -> dict[str, Point]:
        """By action, where whatever is held points."""
        stack, tilts = self._stack, self._stack.tilts
        repeats = match.mode.repeats_held or stack.profile.settings.hold_to_repeat
        held = bindings.held(stack.surely_down if repeats else ())
        way, before = tilts.get(FLY) or _way_of_keys(stack.down, bindings), self._way
        if not (way or before or tilts or held):
            return {}
        if not (ship := self._ship(match)):
            self._flown_to = None  # The next ship has yet to be sent there.
            return {}
        self._way, places = way, {}
        if way:
            places[FLY] = _flown(ship.place, way, REACH)
        elif before:
            places[FLY] = _flown(ship.place, ship.velocity, STOPPING_TICKS)
        elif FLY in held and stack.pointer != self._flown_to:
            places[FLY] = stack.pointer
        if _is_a_sharp_turn(way, before):  # That must not wait, and a stick's every tremor must.
            self._due[FLY] = -inf
        if FIRE in tilts or FIRE in held:
            places[FIRE] = _aimed(ship.place, tilts[FIRE]) if FIRE in tilts else stack.pointer
        return places

    def _ship(self, match: MatchView) -> Body | None:
        return own_ship(match.scene(self._stack.pointer), match.slot)


def may_steer(match: MatchView) -> bool:
    return match.slot is not None and match.mode.flies_and_fires


def _way_of_keys(down: frozenset[str], bindings: Bindings) -> Point | None:
    ways = {way for key, way in FLYING_KEYS.items() if key in down and key not in bindings}
    x, y = sum(way[0] for way in ways), sum(way[1] for way in ways)
    return (x, y) if x or y else None


def _aimed(start: Point, way: Point) -> Point:
    """At an edge, the point comes nearer and the direction holds."""
    sides = zip(start, way, (FIELD_WIDTH, FIELD_HEIGHT), strict=True)
    rooms = [((size if step > 0 else 0) - at) / step for at, step, size in sides if step]
    return _flown(start, way, min(REACH / hypot(*way), *rooms))


def _flown(start: Point, way: Point, times: float) -> Point:
    """At an edge, the ship slides along it."""
    x, y = start[0] + way[0] * times, start[1] + way[1] * times
    return min(max(x, 0), FIELD_WIDTH), min(max(y, 0), FIELD_HEIGHT)


def _is_a_sharp_turn(way: Point | None, before: Point | None) -> bool:
    """A start, a halt, or a turn of over about 35 degrees, as between two keys."""
    if not (way and before):
        return way != before
    return way[0] * before[0] + way[1] * before[1] < 0.8 * hypot(*way) * hypot(*before)
