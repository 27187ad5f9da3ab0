"""Probes that are run inside a player, in a browser or not. Each names nothing outside itself.

As a program, it is a `swars` that writes the cost of its ticks to ticks.json each second.
"""

import json
import runpy
import sys
from pathlib import Path


def time_ticks(each_second):
    """Calls that with the milliseconds that a tick of an online match took, on average."""
    import time

    from swars.client.online.driver import OnlineDriver

    update, spent, since = OnlineDriver.update, 0.0, 0

    def timed(driver, now):
        nonlocal spent, since
        began = time.perf_counter()
        snapshot = update(driver, now)
        spent += time.perf_counter() - began
        if snapshot.match and (tick := snapshot.match.tick) >= since + 60:
            each_second(1000 * spent / (tick - since))
            spent, since = 0.0, tick
        return snapshot

    OnlineDriver.update = timed


def count_frames(app, frames, waits):
    """Notes each frame's time and torpedoes, and in which frame after its click a shot is seen."""
    import time

    frame, take, clicked = app.frame, app.take, []

    def shots():
        arena = app._page.arena
        events = arena.scene.events if arena else ()
        return {e.name for e in events if e.effect == "shot" and e.side == arena.slot}

    def counted(is_visible):
        wait, arena = frame(is_visible), app._page.arena
        if is_visible and arena:
            frames.append((time.perf_counter(), sum(len(c.places) for c in arena.scene.crowds)))
            del frames[:-1200]
        if clicked:
            clicked[0] += 1
            if shots() - clicked[1]:
                waits.append(clicked[0])
                clicked.clear()
        return wait

    def taken(message):
        if message == '["press","left_click"]':
            clicked[:] = 0, shots()
        take(message)

    app.frame, app.take = counted, taken


def add_torpedoes(app, count):
    """To the picture alone: no player may fire fast enough to keep so many in flight."""
    from dataclasses import replace

    import numpy as np

    from swars.scene import Crowd, Look

    frame, each = app._stack.frame, np.arange(count)
    places = np.column_stack((each * 397 % 1280, each * 211 % 720))
    velocities = np.column_stack((np.cos(each), np.sin(each))) * 8

    def crowded():
        arena = (page := frame()).arena
        flown = (places + velocities * arena.tick) % (1280, 720)
        scene = replace(arena.scene, crowds=(Crowd(Look.TORPEDO, 4, flown, velocities, each % 2),))
        return replace(page, arena=replace(arena, scene=scene))

    app._stack.frame = crowded


if __name__ == "__main__":
    costs = []
    time_ticks(lambda ms: (costs.append(ms), Path("ticks.json").write_text(json.dumps(costs))))
    sys.argv = sys.argv[3:]
    runpy.run_module("swars", run_name="__main__")
