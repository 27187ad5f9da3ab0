"""Lasso the flying cows and bring them to the ranch, alone or in a race."""

from netcode.game import Options
from swars.modes.levels.files import LEVELS, ShippedLevels
from swars.modes.mode import Mode, Setup
from swars.modes.rodeo.bot import RodeoBot
from swars.modes.rodeo.controls import CONTROLS
from swars.modes.rodeo.level import parse_rodeo_level
from swars.modes.rodeo.rules import Rodeo, RodeoState
from swars.modes.rodeo.scene import rodeo_scene

RACE_SECONDS = 300

RANGES = ShippedLevels(LEVELS / "rodeo", parse_rodeo_level)


def _options(setup: Setup) -> Options:
    usual = RACE_SECONDS if setup.players == 2 else 0
    time_limit = usual if setup.time_limit is None else setup.time_limit
    return {"time_limit": time_limit, "level": RANGES.load(setup.level)}


RODEO: Mode[Rodeo, RodeoState] = Mode(
    name="rodeo",
    version=1,
    summary="Ride the orbits, lasso the flying cows and reach the ranch.",
    options=_options,
    game=Rodeo,
    controls=CONTROLS,
    scene=rodeo_scene,
    bot=RodeoBot,
    players=(1, 2),
    levels=RANGES.names,
    campaign=True,
)
