"""The game for browsers, as a lobby is handed it. The lobby only serves it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

FILES_PATH = "/browser/"


@dataclass(frozen=True)
class BotEditor:
    script: str
    style: str
    starter: str
    modes: Sequence[str]
    levels: Sequence[str]
    steps: Sequence[tuple[str, str]]
    """What to try next, each with its code."""
    reference: Sequence[tuple[str, str]]
    """Names that a bot can use, and what they mean."""


@dataclass(frozen=True)
class BrowserClient:
    """Its paths are relative to the lobby's root, lie under `FILES_PATH`, and hold a hash."""

    files: Mapping[str, bytes]
    """Gzipped, by path."""
    script: str
    style: str
    manifest: Mapping[str, object]
    """For the script, which finds it in the page as JSON."""
    editor: BotEditor


class BrowserWait(StrEnum):
    MISSING = "missing"
    FETCHING = "fetching"
