"""A line of `swars doctor`."""

from enum import StrEnum
from typing import NamedTuple


class Health(StrEnum):
    OK = "ok"
    WARN = "warn"
    """The game has a way round it."""
    FAIL = "FAIL"


class Diagnosis(NamedTuple):
    subject: str
    text: str
    health: Health = Health.OK
