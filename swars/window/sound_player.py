"""Plays sounds."""

import arcade
import pyglet

from swars.picture.sound_cues import Cue
from swars.resources import ASSETS


class SoundPlayer:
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
