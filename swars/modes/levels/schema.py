"""Dataclasses whose fields state their limits, and the one check that files and opponents pass."""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, field, fields
from typing import Any, TypeVar

from netcode.game import RulesError
from netcode.wire.packing import printable

FORMAT = 1
"""Of every kind of level."""

Table = TypeVar("Table")


def number(least: int, most: int, default: object = MISSING) -> Any:
    def check(value: object, where: str) -> int:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is not int or not least <= value <= most:
            raise RulesError(f"{where} must be a whole number from {least} to {most}.")
        return value

    return _checked_by(check, default)


def text(longest: int) -> Any:
    def check(value: object, where: str) -> str:
        if not isinstance(value, str) or len(value) > longest:
            raise RulesError(f"{where} must be text of at most {longest} letters.")
        return printable(value, longest)

    return _checked_by(check, "")


def table(kind: type) -> Any:
    return _checked_by(lambda value, where: _parsed(kind, value, where), MISSING)


def tables(kind: type, most: int, least: int = 0) -> Any:
    def check(value: object, where: str) -> tuple[object, ...]:
        if not isinstance(value, list | tuple) or not least <= len(value) <= most:
            raise RulesError(f"{where} must be a list of {least} to {most} tables.")
        return tuple(_parsed(kind, item, f"{where} {n}") for n, item in enumerate(value, 1))

    return _checked_by(check, MISSING if least else ())


def parse_level(kind: type[Table], value: object) -> Table:
    """May raise RulesError, which names the place at fault."""
    if isinstance(value, Mapping):
        check_format(value.get("format"))
    return _parsed(kind, value, "Level")


def check_format(version: object) -> None:
    if type(version) is not int or not 1 <= version <= 9999:
        raise RulesError(f"A level must begin with `format = {FORMAT}`, a number without quotes.")
    if version > FORMAT:
        raise RulesError(
            f"This level is in format {version}, and this SWARS reads format {FORMAT}. "
            "Upgrade to play it."
        )


def _checked_by(check: Callable[[object, str], object], default: object) -> Any:
    return field(default=default, metadata={"check": check}, kw_only=True)


def _parsed(kind: type[Table], value: object, where: str) -> Table:
    if not isinstance(value, Mapping):
        raise RulesError(f"{where} must be a table of keys and values.")
    known = {item.name: item for item in fields(kind)}  # type: ignore[arg-type]
    for key in value:
        if key not in known:
            name = printable(str(key), 24)
            raise RulesError(f"{where} has no key {name!r}. Its keys are: {', '.join(known)}.")
    checked = {}
    for name, item in known.items():
        if name in value:
            checked[name] = item.metadata["check"](value[name], f"{where}, {name}")
        elif item.default is MISSING:
            raise RulesError(f"{where} needs the key {name}.")
    return kind(**checked)
