"""Chromium with no GPU, at `swars host` over plain HTTP, all on this one machine.

A first visit is timed from opening /play?guest=NAME with an empty profile until the lobby has
welcomed the player: the median of five. Bytes are those that its network card received, headers
and all. The match is a real one, signed and refereed, against CPython, and a tick is all that the
match's driver does for it on either side. Frames are those that the worker drew in ten seconds.
Memory is that of the tab's process, after the first minute of a match and after the eleventh, and
each time once the browser has been asked to collect its garbage.
"""

import inspect
import json
import os
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random

import psutil

from tests.bench import browser_probes
from tests.bench.figure import Figure
from tests.support.browsers import Browsers, Room, fetched_runtime, give_runtime
from tests.support.hosting import Member
from tests.support.needs import until
from tests.support.network import Network
from tests.support.programs import Programs

MINUTES = float(os.environ.get("SWARS_BENCH_MINUTES", 10))
VISITORS = 30
DOWNLOAD = """
import sys, urllib.request
from concurrent.futures import ThreadPoolExecutor
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
def fetch(url):
    return len(opener.open(urllib.request.Request(url, None, {"Accept-Encoding": "gzip"})).read())
visitors = int(sys.argv[1])
print(sum(ThreadPoolExecutor(6 * visitors).map(fetch, sorted(sys.argv[2:] * visitors))))
"""


def measure():
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name,
        closing(Network()) as network,
        closing(Programs(folder := Path(name))) as swars,
        closing(Browsers(folder, "--js-flags=--expose-gc")) as browsers,
    ):
        give_runtime(folder / "data", fetched_runtime())
        room = Room(swars, network.host(), folder / "data")
        yield from visits(browsers, network.host(), room, folder)
        tab = browsers(network.host(), (1280, 720)).open(f"{room.url}/play").enter("Ada")
        tab.shows("You are Ada")
        bob = Member(swars, room, "Bob", folder, network.host(), guest=True)
        assert bob.signing_up.status() == 0
        terms = "--mode", "classic", "--score-to", 9999, "--time-limit", 1800
        opponent = swars(
            *("--challenge", "Ada", "--autopilot", "idle", "--ui", "none", *terms),
            host=bob.host,
            prefix=(sys.executable, browser_probes.__file__),
            env={"SWARS_HOME": str(bob.home)},
        )
        probes = map(inspect.getsource, (browser_probes.time_ticks, browser_probes.count_frames))
        tab.python(
            "\n".join(probes) + "costs, frames, waits = [], [], []\n"
            "time_ticks(costs.append), count_frames(app, frames, waits)"
        )
        tab.press("Accept")
        yield from clicks_and_ticks(tab.playing(), opponent)
        yield from crowd_of_visitors(tab, network.host())
        yield from memory(tab)
        yield from frame_rates(tab)


def received(host):
    return int(host.run("cat", "/sys/class/net/eth0/statistics/rx_bytes"))


def visits(browsers, host, room, folder):
    def visit(number):
        tab, before = (
            browsers.with_profile(host, folder / f"profile-{number}", (1280, 720)),
            received(host),
        )
        time.sleep(2)  # The browser's own start is not the link's.
        began = time.perf_counter()
        tab.open(f"{room.url}/play?guest=Visitor{number}")
        tab.page.wait_for_function("() => document.querySelector('[data-key=players]:enabled')")
        took = time.perf_counter() - began, received(host) - before
        tab.context.close()
        return took

    seconds, sizes = zip(*map(visit, range(5)), strict=True)
    slowest = f"the slowest took {max(seconds):.1f} s"
    yield Figure("A first visit", statistics.median(seconds), "s", at_most=5, baseline=slowest)
    yield Figure("What it downloads", max(sizes) / 1e6, "MB", at_most=13)
    took, size = visit(0)
    yield Figure(
        "What a second downloads", size / 1e3, "KB", at_most=100, baseline=f"in {took:.1f} s"
    )


def clicks_and_ticks(tab, opponent):
    chance = Random(1)
    for _ in range(100):
        tab.click((640, 700))
        time.sleep(chance.uniform(0.2, 0.3))
    waits = tab.python("waits")
    counts = ", ".join(f"{waits.count(n)} in frame {n}" for n in sorted(set(waits)))
    yield Figure(
        "The latest that one of 100 clicks shows", max(waits), "frames", 2, baseline=counts
    )
    ours = statistics.median(tab.python("costs"))
    theirs = statistics.median(
        until(lambda: json.loads((opponent.folder / "ticks.json").read_text() or "[]"))
    )
    both = f"{ours:.2f} ms against {theirs:.2f} ms"
    yield Figure("A tick", ours / theirs, "of CPython's", at_most=2.5, baseline=both)


def crowd_of_visitors(tab, host):
    frozen = "app._stack.top.runner._driver._duel._duel.session.peer.pause.total_seconds"
    files = {url for url in tab.requests if "/browser/" in url or url.endswith("/play")}
    before, began = tab.python(frozen), time.perf_counter()
    size = int(host.run("nice", "-n", "19", sys.executable, "-c", DOWNLOAD, str(VISITORS), *files))
    load = f"{size / 1e6:.0f} MB in {time.perf_counter() - began:.1f} s"
    stalled = 1000 * (tab.python(frozen) - before)
    yield Figure(f"A match's stall during {VISITORS} first visits", stalled, "ms", 0, baseline=load)


def memory(tab):
    def resident():
        children = psutil.Process().children(recursive=True)
        tabs = (each for each in children if "--type=renderer" in " ".join(each.cmdline()))
        return max(each.memory_info().rss for each in tabs) / 1e6

    def megabytes(tick):
        while tab.tick < tick:
            tab.click((640, 700))
            tab.click((100 + tab.tick % 200, 100), "right")
            time.sleep(0.5)
        with_garbage = resident()
        for heap in (tab.page.workers[-1], tab.page) * 2:
            heap.evaluate("gc()")
            time.sleep(0.5)
        return resident(), with_garbage

    (first, _), (last, with_garbage) = megabytes(3600), megabytes(3600 * (1 + MINUTES))
    sizes = f"{first:.0f} MB, then {last:.0f} MB, or {with_garbage:.0f} MB with the garbage"
    yield Figure(
        f"Memory's growth in {MINUTES:g} minutes", 100 * (last / first - 1), "%", 10, baseline=sizes
    )


def frame_rates(tab):
    tab.python(f"{inspect.getsource(browser_probes.add_torpedoes)}add_torpedoes(app, 200)")
    for width, height in ((1280, 720), (1920, 1080)):
        tab.page.set_viewport_size({"width": width, "height": height})
        time.sleep(15)
        frames = tab.python("frames")
        recent = [torpedoes for at, torpedoes in frames if at > frames[-1][0] - 10]
        crowd = f"{statistics.median(recent):.0f} torpedoes"
        yield Figure(
            f"At {width} x {height}",
            len(recent) / 10,
            "frames a second",
            at_least=59,
            baseline=crowd,
        )
