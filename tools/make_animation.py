"""Films the end of a replay through the real window: python tools/make_animation.py REPLAY GIF

It needs a display. Frames are stepped, not timed, so a slow computer makes the same film.
"""

import sys
from dataclasses import replace
from pathlib import Path

import arcade
from PIL import Image

from netcode.game import TICK_RATE
from netcode.replay import load_replay
from swars.client.screens.arena import arena_of, banner_of
from swars.client.screens.happened import NewEvents
from swars.client.screens.page import Banner, Layout, Page
from swars.client.screens.reel import Reel
from swars.client.screens.result import headline
from swars.window.pages import PageView
from swars.window.painter import Painter

SIZE = 864, 486
FRAME_RATE = 25
PLAY_SECONDS = 11
VERDICT_SECONDS = 1.4


def pages(replay):
    """Each with the time at which it is shown."""
    reel = Reel(replay)
    reel.scout_ahead(reel.length + 1)
    start = max(reel.length / TICK_RATE - PLAY_SECONDS, 0)
    for frame in range(round((PLAY_SECONDS + VERDICT_SECONDS) * FRAME_RATE)):
        now = start + frame / FRAME_RATE
        reel.wind_to(int(now * TICK_RATE))
        stage, ended = reel.stage(reel.tick / TICK_RATE), reel.tick == reel.length
        arena = arena_of(replace(stage, slot=replay.slot), (0, 0), running=not ended)
        verdict = Banner(headline(stage, replay.outcome(reel.scout))[0])
        yield (
            now,
            Page(Layout.PLAY, arena=arena, banner=verdict if ended else banner_of(stage, arena)),
        )


def film(replay):
    window = arcade.Window(1280, 720, "SWARS", antialiasing=False)
    painter, events = Painter(window.ctx), NewEvents()
    view = PageView(painter)
    for now, page in pages(replay):
        painter.begin(1)
        view.draw(page, events.of(page.arena), now, 1 / FRAME_RATE, calm=False)
        yield arcade.get_image().convert("RGB").resize(SIZE, Image.Resampling.LANCZOS)


def save(frames, path):
    """One palette and no dither, so that a frame stores only what has moved."""
    samples = frames[:: len(frames) // 12]
    sheet = Image.new("RGB", (SIZE[0], SIZE[1] * len(samples)))
    for number, frame in enumerate(samples):
        sheet.paste(frame, (0, SIZE[1] * number))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        path, save_all=True, append_images=rest, duration=1000 // FRAME_RATE, loop=0, optimize=True
    )


if __name__ == "__main__":
    save(list(film(load_replay(Path(sys.argv[1])))), sys.argv[2])
