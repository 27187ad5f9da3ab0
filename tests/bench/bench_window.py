"""The window on software GL, under Xvfb at 1280 x 720.

A frame is timed from the page to the finished buffer swap, at 60 frames a second, and the median
of 160 is given. The empty frame is arcade's own clear and swap, with nothing drawn. The busy one
has 200 torpedoes, two engine trails, 20 shots a second, and an explosion and a warp every 0.75 s.

The first frame is timed from starting `swars --vs-bot idle` until the X server shows the field:
the median of three starts, after one that compiles the bytecode, as an install would.
The idle menu's CPU is the whole process's over five seconds, with the title left alone.
"""

import json
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

from swars.picture.pacing import IDLE_AFTER_SECONDS
from tests.bench.figure import Figure
from tests.support.display import Display
from tests.support.needs import until
from tests.support.programs import Programs


def measure():
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Display((1280, 800))) as display,
        closing(Programs(Path(folder))) as swars,
    ):
        display.env |= {
            "LIBGL_ALWAYS_SOFTWARE": "1",
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": f"{folder}/bytecode",
            "SWARS_HOME": f"{folder}/home",
        }
        starts = [first_frame(display, swars) for _ in range(4)]
        yield Figure("First frame", statistics.median(starts[1:]), "s", at_most=2)
        yield from frames(display)
        yield Figure("Idle menu", idle_cpu(display, swars), "% of a core", at_most=15)


def frames(display):
    ms = json.loads(display.run(sys.executable, Path(__file__).with_name("window_frames.py")))
    yield Figure(
        "A frame with 200 torpedoes",
        ms["200"] / ms["empty"],
        "empty frames",
        at_most=3,
        baseline=f"{ms['200']:.1f} ms against {ms['empty']:.1f} ms, on {ms['renderer']}",
    )
    yield Figure("A busy frame, with effects", ms["busy"], "ms", at_most=8)
    yield Figure("The same with 2,000 torpedoes", ms["2000"], "ms", at_most=16)


def lit(display):
    return display.grab((100, 100, 110, 110)).getbbox() is not None


def first_frame(display, swars):
    until(lambda: not lit(display), "an empty screen")
    began = time.perf_counter()
    program = swars("--vs-bot", "idle", env=display.env)
    # Each look costs the X server time, so look seldom.
    while not lit(display):
        assert program.process.poll() is None, program.output
        time.sleep(0.05)
    took = time.perf_counter() - began
    program.kill()
    return took


def idle_cpu(display, swars):
    process = psutil.Process(swars(env=display.env).process.pid)
    until(lambda: lit(display), "the menu")
    time.sleep(IDLE_AFTER_SECONDS + 4)
    return process.cpu_percent(interval=5)
