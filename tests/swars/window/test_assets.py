"""The sprites and sounds."""

import wave

import numpy as np
import pytest
from PIL import Image

from swars.resources import ASSETS
from swars.scene import Effect


def sprite(name):
    """Its brightness, from 0 to 1, and where it is solid."""
    with Image.open(ASSETS / "sprites" / f"{name}.png") as image:
        return np.asarray(image.convert("L")) / 255, np.asarray(image)[..., 3] > 200


@pytest.mark.parametrize("name", ["ship-{}", "torpedo-{}-crowded"])
def test_the_sides_differ_in_shape_and_brightness_as_well_as_colour(name):
    (red, in_red), (yellow, in_yellow) = (sprite(name.format(side)) for side in ("red", "yellow"))
    assert (in_red & in_yellow).sum() / (in_red | in_yellow).sum() < 0.65
    assert yellow[in_yellow].mean() > 1.2 * red[in_red].mean()


@pytest.mark.parametrize("effect", list(Effect))
def test_every_effect_has_a_sound_that_neither_clips_nor_clicks(effect):
    with wave.open(str(ASSETS / "sounds" / f"{effect}.wav")) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
    assert 5000 < abs(samples).max() < 32000
    assert (samples[0], samples[-1]) == (0, 0)
