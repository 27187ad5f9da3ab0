"""Twenty suspensions of 6 to 25 s, of real programs in network namespaces. Needs root.

Four matches run at once, each with a spectator, while a busy loop competes for every core. In two
of them the opponent is release 1.0, which sends ZeroMQ's heartbeats, and in two ZeroMQ
is the only link. Today's programs are stopped with SIGSTOP in turn, and woken with SIGCONT.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

from tests.bench.figure import Figure
from tests.support.network import Network
from tests.support.programs import Programs
from tests.support.release import RELEASES, Release, Version
from tests.support.suspensions import RED, SPECTATOR, YELLOW, SuspendedMatch


def suspend_in_turn(match, sleepers, lengths):
    match.until_playing()
    figures = [(who, *match.suspend(who, s)) for who, s in zip(sleepers, lengths, strict=True)]
    match.finish()
    return figures


def measure():
    release = Release(RELEASES[0])
    release.install()
    lengths = list(range(6, 26))
    Random(0).shuffle(lengths)
    with ExitStack() as stack:
        networks = [stack.enter_context(closing(Network())) for _ in range(4)]
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        pool = stack.enter_context(ThreadPoolExecutor(4))
        programs = stack.enter_context(closing(Programs(folder)))
        new, old = Version(programs), Version(programs, release)
        plans = [
            ((new, new, new), "zmq,udp", (RED, YELLOW, SPECTATOR, RED, YELLOW)),
            ((new, new, new), "zmq", (YELLOW, RED, SPECTATOR, YELLOW, RED)),
            ((old, new, new), "zmq,udp", (YELLOW, YELLOW, SPECTATOR, YELLOW, YELLOW)),
            ((new, old, old), "zmq", (RED,) * 5),
        ]
        for _ in range(os.cpu_count()):
            load = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(load.kill)
        runs = [
            pool.submit(suspend_in_turn, SuspendedMatch(networks[n], *cast), who, lengths[n::4])
            for n, (*cast, who) in enumerate(plans)
        ]
        figures = [figure for run in runs for figure in run.result()]
    yield Figure("Suspensions that the match outlived", len(figures), "of 20", at_least=20)
    slowest = max(took for who, took, _ in figures if who != SPECTATOR)
    yield Figure("Playing again after a player wakes, at worst", slowest, "s", at_most=1)
    yield Figure("Memory grown over a suspension, at worst", max(f[2] for f in figures), "MB", 10)
