"""The parts of the window that need no display."""

import re
import wave
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import swars
from swars.client.screens.page import Layout, Page
from swars.modes.registry import installed_modes
from swars.resources import ASSETS
from swars.scene import Effect, Event
from swars.window.cues import cues
from swars.window.letterbox import Letterbox
from swars.window.pacing import FramePacer
from tests.support.screens import Player, moment


def sprite(name):
    """Its brightness, from 0 to 1, and where it is solid."""
    with Image.open(ASSETS / "sprites" / f"{name}.png") as image:
        return np.asarray(image.convert("L")) / 255, np.asarray(image)[..., 3] > 200


@pytest.mark.parametrize(
    ("window", "pixel", "point"),
    [
        ((1280, 720), (100, 50), (100, 50)),
        ((2560, 1440), (200, 100), (100, 50)),
        ((1280, 1000), (100, 190), (100, 50)),
        ((1640, 360), (550, 25), (100, 50)),
        ((1640, 360), (0, 180), (-1000, 360)),
        ((0, 0), (-1, -1), (0, 0)),
    ],
)
def test_a_pixel_maps_to_one_point_of_the_field(window, pixel, point):
    assert Letterbox.within(*window).to_field(*pixel) == pytest.approx(point)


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


def test_a_match_sounds_its_countdown_its_match_point_and_its_result():
    player, ended = Player(), moment("classic-1.swars")
    runner, pages = player.joins(moment("classic-1.swars", -180)), []
    last_but_one = next(tick for tick, score in ended.stage.score_log if max(score) == 4)
    for tick in (-180, -170, -120, -60, 0, 1, last_but_one, last_but_one + 1):
        runner.snapshot = moment("classic-1.swars", tick)
        pages.append(player.page)
    runner.snapshot = ended
    pages += [player.page, player.wait(2), player.wait(0.1)]
    heard = [name for before, page in pairwise(pages) for name, _ in cues(before, page, ())]
    assert heard == ["count", "count", "go", "alert", "fanfare"]


def test_a_dozen_explosions_make_one_sound_from_where_they_are():
    page, pops = Page(Layout.PLAY), [Event(Effect.POP, 0, n, (1280, 0)) for n in range(12)]
    assert cues(page, page, pops) == [("pop", 0.5)]


def test_a_menu_left_alone_slows_down_only_where_frames_are_costly():
    def interval(layout, cost, touched_at=0):
        pacer = FramePacer(60)
        pacer.touch(touched_at)
        return [pacer.interval(Page(layout), 10, cost) for _ in range(60)][-1]

    assert interval(Layout.TITLE, 0.010) == pytest.approx(0.125, rel=0.01)
    assert interval(Layout.TITLE, 0.001) < 1 / 60
    assert interval(Layout.TITLE, 0.010, touched_at=9) < 1 / 60
    assert interval(Layout.PLAY, 0.010) < 1 / 60


def test_no_screen_and_no_line_of_the_window_names_a_mode():
    package = Path(swars.__file__).parent
    names = "|".join(mode.name for mode in installed_modes().modes)
    sources = [*package.glob("window/*.py"), *package.glob("client/screens/*.py")]
    assert len(sources) > 30
    assert [p.name for p in sources if re.search(rf"\b({names})\b", p.read_text("utf-8"))] == []
