"""Which sounds a page calls for, and the playing of them."""

from collections.abc import Sequence

import arcade
import pyglet

from swars.client.screens.page import Layout, Page, Tone
from swars.resources import ASSETS
from swars.scene import FIELD_WIDTH, Event

_VERDICTS = {Tone.GOOD: "fanfare", Tone.BAD: "defeat"}

Cue = tuple[str, float]
"""A sound's name, and its place from left (-1) to right (1)."""


def cues(before: Page, page: Page, events: Sequence[Event]) -> list[Cue]:
    """One of each sound at most, so that a dozen explosions are no louder than one."""
    found = {str(e.effect): min(max(e.place[0] / FIELD_WIDTH - 0.5, -0.5), 0.5) for e in events}
    if before.arena and page.arena:
        if page.banner and page.banner != before.banner and page.arena.tick < 0:
            found["count"] = 0
        if before.arena.tick < 0 <= page.arena.tick:
            found["go"] = 0
        if page.arena.match_point and not before.arena.match_point:
            found["alert"] = 0
        if page.tone in _VERDICTS and page.tone is not before.tone:
            found[_VERDICTS[page.tone]] = 0
    elif (page.title, page.layout) != (before.title, before.layout):
        found["count" if page.layout is Layout.PLAY else "select"] = 0
    if page.focus != before.focus and page.title == before.title and not found:
        found["move"] = 0
    return list(found.items())


class Speaker:
    """Silent, with no complaint, where there is no sound device or it fails."""

    def __init__(self) -> None:
        self._sounds: dict[str, arcade.Sound] = {}
        self._broken = False

    def play(self, cue: Cue, volume: int) -> None:
        name, pan = cue
        if self._broken or not volume:
            return
        try:
            driver = pyglet.media.get_audio_driver()  # type: ignore[no-untyped-call]
            if "silent" in type(driver).__name__.lower():
                self._broken = True
                return
            if name not in self._sounds:
                self._sounds[name] = arcade.Sound(ASSETS / "sounds" / f"{name}.wav")
            # Loudness is heard roughly as the square root of amplitude.
            self._sounds[name].play((volume / 100) ** 2, pan)
        except Exception:  # Each audio driver has errors of its own.
            self._broken = True
