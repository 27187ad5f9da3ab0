"""The rodeo's commands. The mouse alone is enough to play, but for the brake."""

from functools import partial

from netcode.game import Command
from swars.modes.classic.controls import click
from swars.modes.classic.ship import names_a_point
from swars.modes.mode import Control
from swars.modes.rodeo.lasso import AHEAD, LEFT, RIGHT

POINT = "point"
"""On the pad, launches toward a point. In flight, throws the lasso to the side nearest to it."""
BURST = Command("burst")
BRAKE = Command("brake")
BAIL = Command("bail")
THROWS = {side: Command("lasso", (side,)) for side in (AHEAD, LEFT, RIGHT)}


def is_command(command: Command) -> bool:
    if command.kind == POINT:
        return names_a_point(command)
    return command in (BURST, BRAKE, BAIL, *THROWS.values())


def _key(action: str, label: str, inputs: tuple[str, ...], command: Command) -> Control:
    return Control(action, label, inputs, lambda x, y: command)


CONTROLS = (
    Control("launch", "Launch, then lasso", ("left_click",), partial(click, POINT)),
    _key("burst", "Burst", ("right_click", "space", "ctrl+left_click"), BURST),
    _key("brake", "Brake", ("s", "down"), BRAKE),
    _key("lasso_ahead", "Lasso ahead", ("w", "up"), THROWS[AHEAD]),
    _key("lasso_left", "Lasso left", ("a", "left"), THROWS[LEFT]),
    _key("lasso_right", "Lasso right", ("d", "right"), THROWS[RIGHT]),
    _key("bail", "Bail out", ("x",), BAIL),
)
