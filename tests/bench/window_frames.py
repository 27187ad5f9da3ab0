"""Times frames in a real window, and prints milliseconds as JSON. bench_window.py runs it."""

import json
import statistics
import time
from math import cos, sin

import numpy as np

from swars.client.match.request import Request, Venue
from swars.client.match.snapshot import NetStatus, Quality
from swars.client.ui.page import Arena, Hint, Page, PageLayout
from swars.client.ui.profile import Profile
from swars.client.ui.stack import Stack
from swars.scene import Body, Crowd, Effect, Event, Look, Scene
from swars.window.app import GameWindow

ROUNDS = 4
FRAMES = 40
HINTS = Hint(("right_click", "ctrl+left_click", "f"), "Fly"), Hint(("left_click", "space"), "Fire")
NET = NetStatus(12, Quality.GOOD, "zmq")


def duel(torpedoes, effects):
    """A function from a tick to a page."""
    random = np.random.default_rng(0)
    places = random.uniform(0, 1, (torpedoes, 2)) * (1280, 720)
    velocities, sides = random.normal(0, 6, (torpedoes, 2)), np.arange(torpedoes) % 2

    def page(tick):
        turns = tick / 60, tick / 60 + 3
        spots = [(640 + 300 * cos(turn), 360 + 200 * sin(turn)) for turn in turns]
        ships = tuple(
            Body(str(side), Look.SHIP, spots[side], 22, side=side, thrusting=effects)
            for side in (0, 1)
        )
        events = (
            *(Event(Effect.SHOT, side, tick // 6, spots[side]) for side in (0, 1)),
            Event(Effect.KILL, 0, tick // 45, spots[0]),
            Event(Effect.WARP, 1, tick // 45, spots[1]),
        )
        crowd = Crowd(
            Look.TORPEDO, 4, (places + velocities * tick) % (1280, 720), velocities, sides
        )
        scene = Scene(ships, (crowd,), events=events if effects else (), goal=10)
        arena = Arena(b"", scene, tick, time.perf_counter(), 0, ("Ada", "Grace"), (7, 5), NET)
        return Page(PageLayout.PLAY, hints=HINTS, arena=arena)

    return page


def main():
    window = GameWindow(Stack(Profile(Request(Venue.BOT))))
    assert window.get_framebuffer_size() == (1280, 720)
    cases = {"empty": None, "200": duel(200, False), "2000": duel(2000, True)}
    cases["busy"] = duel(200, True)
    times = {name: [] for name in cases}
    for turn in range(ROUNDS):
        for name, page_at in cases.items():
            for tick in range(turn * FRAMES, (turn + 1) * FRAMES):
                page = page_at and page_at(tick + 100)
                window.dispatch_events()
                began = time.perf_counter()
                if page:
                    window.show_page(page)
                else:
                    window.clear()
                    window.flip()
                window.ctx.finish()
                times[name].append(time.perf_counter() - began)
                time.sleep(max(1 / 60 - times[name][-1], 0))
    medians = {name: statistics.median(each) * 1000 for name, each in times.items()}
    print(json.dumps(medians | {"renderer": window.ctx.info.RENDERER}))


if __name__ == "__main__":
    main()
