"""Right click flies, left click fires; with other ways for a trackpad."""

from functools import partial

from netcode.game import Command
from swars.modes.classic.ship import MAX_CLICK, POSITION, TORPEDO
from swars.modes.mode import Control


def click(kind: str, x: int, y: int) -> Command:
    return Command(kind, (min(max(x, -MAX_CLICK), MAX_CLICK), min(max(y, -MAX_CLICK), MAX_CLICK)))


CONTROLS = (
    Control("move", "Fly", ("right_click", "ctrl+left_click", "f"), partial(click, POSITION)),
    Control("fire", "Fire", ("left_click", "space"), partial(click, TORPEDO)),
)
