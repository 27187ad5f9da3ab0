"""The terminal front end.

A frame's cost is the median time to paint a page and cut every row into styled runs, over seven
seconds of a swarm that a bot plays. The whole program's figures come from a real process in a
120 x 36 tmux window: its CPU time and the bytes that it writes, over four seconds.
"""

import statistics
import tempfile
import time
from pathlib import Path

import psutil

from swars.client.ui.page import Arena, Page, PageLayout
from swars.modes.mode import Setup, Skill
from swars.modes.registry import find_mode
from swars.scene import View
from swars.terminal.pages import TerminalPageView
from tests.bench.figure import Figure
from tests.support.needs import need
from tests.support.terminal import Terminal

SECONDS = 4


def swarm_pages():
    mode = find_mode("swarm")
    game = mode.open(mode.rules(Setup(players=1)))
    bot, state = mode.new_bot(game, 0, Skill.HARD, 0), game.start(0)
    for tick in range(1500):
        state = game.step(state, [bot.act(state)])
        if tick > 1100 and tick % 2:
            scene = mode.scene(game, state, View(0))
            yield Page(PageLayout.PLAY, arena=Arena(b"", scene, tick, None, 0, ("Ada",), (0,)))


def frame_ms(pages, width, height):
    painter, times = TerminalPageView(), []
    for page in pages:
        began = time.perf_counter()
        grid = painter.paint(page, width, height, page.arena.tick / 60)
        for y in range(height):
            list(grid.runs(y))
        times.append((time.perf_counter() - began) * 1000)
    return statistics.median(times)


def running(args, ready):
    """The share of a core that the program uses, and the kilobytes a second that it writes."""
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(Path(folder), args, (120, 36))
        try:
            terminal.shows(ready)
            time.sleep(3)
            [process] = psutil.Process(terminal.shell_id).children()
            need(hasattr(process, "io_counters"), "counts of a process's writes")
            before = sum(process.cpu_times()[:2]), process.io_counters().write_chars
            time.sleep(SECONDS)
            after = sum(process.cpu_times()[:2]), process.io_counters().write_chars
        finally:
            terminal.close()
    return (after[0] - before[0]) / SECONDS * 100, (after[1] - before[1]) / SECONDS / 1000


def measure():
    pages = list(swarm_pages())
    for size in (80, 24), (200, 56):
        what = f"Painting a swarm frame at {size[0]} x {size[1]}"
        yield Figure(what, frame_ms(pages, *size), "ms", at_most=16)
    cpu, traffic = running(("--vs-bot", "hard", "--autopilot", "hard"), "Pause")
    yield Figure("CPU of a duel between two bots", cpu, "% of a core")
    yield Figure("Its output, which SSH must carry", traffic, "KB/s")
    yield Figure("CPU of the idle menu", running((), "Settings")[0], "% of a core", at_most=10)
