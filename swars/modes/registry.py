"""Finds modes by name, through the entry-point group `swars.modes`."""

import logging
import re
import sys
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from netcode.game import Game, Rules, RulesError
from swars.modes.mode import AnyMode, Mode

GROUP = "swars.modes"
NAME_PATTERN = "[a-z0-9_-]{1,24}"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Catalogue:
    modes: tuple[AnyMode, ...]
    problems: tuple[str, ...]
    """A sentence for each plug-in that was skipped."""


def installed_modes() -> Catalogue:
    modes, problems = [], []
    for name in _entry_points():
        try:
            modes.append(find_mode(name))
        except RulesError as error:
            problems.append(str(error))
    return Catalogue(tuple(modes), tuple(problems))


def find_mode(name: str) -> AnyMode:
    available = _entry_points()
    if name not in available:
        raise RulesError(
            f"The mode {name} is not installed. There are: {', '.join(available)}. "
            "For another, install the plug-in that provides it."
        )
    try:
        mode = available[name].load()
        if isinstance(mode, Mode):
            mode.levels()  # Here, so that it cannot fail later, in a menu.
    except (Exception, SystemExit) as error:  # A plug-in can fail in any way.
        log.info("the mode %s failed to load", name, exc_info=error)
        raise RulesError(f"The plug-in mode {name} failed to load: {error!r}.") from error
    if not isinstance(mode, Mode) or mode.name != name:
        raise RulesError(f"The plug-in mode {name} is not a Mode of that name.")
    if not re.fullmatch(NAME_PATTERN, name):
        raise RulesError(f"The plug-in mode {name} needs a name of 1 to 24 of a-z, 0-9, _ and -.")
    return mode


def open_game(rules: Rules) -> Game[Any]:
    game: Game[Any] = find_mode(rules.mode).open(rules)
    return game


def plugin_providing(module: str) -> str | None:
    """The installed name of the plug-in that this module is part of, if it is part of one."""
    package = module.partition(".")[0]
    for entry in _entry_points().values():
        if not _is_ours(entry) and entry.module.partition(".")[0] == package:
            return entry.dist.name if entry.dist else entry.name
    return None


def _entry_points() -> dict[str, EntryPoint]:
    return _scan(tuple(sys.path))


@lru_cache(maxsize=1)
def _scan(search_path: tuple[str, ...]) -> dict[str, EntryPoint]:
    """By name. Ours come first, and no plug-in can take one of their names."""
    found: dict[str, EntryPoint] = {}
    for entry in sorted(entry_points(group=GROUP), key=lambda e: not _is_ours(e)):
        found.setdefault(entry.name, entry)
    return found


def _is_ours(entry: EntryPoint) -> bool:
    return entry.value.startswith(f"{GROUP}.")
