"""Real processes in network namespaces. Needs root, iproute2 and nftables.

Each player is the real LAN driver, clicking four times a second at random. The delay is added in
user space between two tap devices, and nftables drops packets at random in each direction. A
command's age runs from its entering the sender's history to its entering the receiver's. The
default links, ZeroMQ alone and bare UDP each have their own two hosts, and run at the same time.
Payload is what the busiest link is given to send, without IP, TCP or ZeroMQ headers.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from tests.bench.figure import Figure, percentile
from tests.support.duels import player
from tests.support.network import Network
from tests.support.programs import Programs
from tests.support.slow_folder import SlowFolder

DEFAULT = "zmq,udp,folder"
SECONDS = 60


class Pair:
    """Two hosts on a network of their own, and a timed player on each."""

    def __init__(self, stack, role, seconds, links=None, folder=None, delay=0, jitter=0, loss=0):
        network = stack.enter_context(closing(Network()))
        self.hosts = network.host(delay, jitter), network.host()
        self._loss = loss
        self._processes = []
        for slot, host in enumerate(self.hosts):
            other = self.hosts[1 - slot].address
            arguments = [links, other, "bench", *filter(None, [folder])] if links else [other]
            command = [sys.executable, "-m", "tests.bench.timed_player", role, slot, seconds]
            process = subprocess.Popen(
                [*host.prefix, *map(str, command + arguments)],
                stdout=subprocess.PIPE,
                env=os.environ | {"SWARS_HOME": stack.enter_context(tempfile.TemporaryDirectory())},
            )
            stack.callback(process.kill)
            self._processes.append(process)

    def until_playing(self):
        for process in self._processes:
            assert process.stdout.readline() == b"playing\n"

    def begin_losing(self):
        for host in self.hosts:
            host.lose_incoming(self._loss)

    def results(self):
        return [json.loads(process.communicate(timeout=600)[0]) for process in self._processes]


def p99_age_ms(results):
    ages = [
        arrived - sent
        for sender, receiver in (results, results[::-1])
        for sent, arrived in zip(sender["sent"], receiver["received"], strict=False)
    ]
    return percentile(ages, 99) * 1000


def frozen_percent(results):
    return max(
        100 * (frozen := r["report"]["net"]["frozen_ms"]) / (r["report"]["ticks"] / 0.06 + frozen)
        for r in results
    )


def poor_link(name, frozen_limit, **faults):
    with ExitStack() as stack:
        pairs = [Pair(stack, "game", SECONDS, links, **faults) for links in (DEFAULT, "zmq")]
        for pair in pairs:
            pair.until_playing()
            pair.begin_losing()
        bare = Pair(stack, "bare", SECONDS - 4, **faults)
        bare.begin_losing()
        ours, zeromq, plain = (pair.results() for pair in (*pairs, bare))
    alone = f"ZeroMQ alone {frozen_percent(zeromq):.1f}%"
    yield Figure(f"{name}: frozen", frozen_percent(ours), "%", frozen_limit, baseline=alone)
    age, bare_age = p99_age_ms(ours), p99_age_ms(plain)
    strict = frozen_limit == 0
    yield Figure(
        f"{name}: p99 age of a command, over bare UDP's",
        age / bare_age,
        "times",
        at_most=1.15 if strict else None,
        baseline=f"{age:.0f} ms; bare UDP {bare_age:.0f}; ZeroMQ alone {p99_age_ms(zeromq):.0f}",
    )
    payload = max(result["payload"] for result in ours) / 1000
    yield Figure(f"{name}: payload of a link, one way", payload, "KB/s", 4 if strict else None)


def slow_drawing():
    with ExitStack() as stack:
        pair = Pair(stack, "drawing", 20, DEFAULT, delay=50)
        pair.until_playing()
        slow, other = (result["report"]["net"]["mean_rollback"] for result in pair.results())
    what = "Difference in mean rollback when one side's drawing takes a whole core"
    yield Figure(what, abs(slow - other), "ticks", at_most=1, baseline=f"{slow} and {other}")


def cuts_with_a_folder():
    for name, deaf in (("one way", (0,)), ("both ways", (0, 1))):
        with ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            pair = Pair(stack, "game", 12, DEFAULT, folder)
            pair.until_playing()
            time.sleep(2)
            for slot in deaf:
                pair.hosts[slot].drop_incoming()
            time.sleep(5)
            for slot in deaf:
                pair.hosts[slot].heal()
            red, yellow = results = pair.results()
        lost = red["clicks"] + yellow["clicks"] - len(red["received"]) - len(yellow["received"])
        what = f"Network cut {name} for 5 s, with a folder"
        yield Figure(f"{what}: frozen", frozen_percent(results), "%", at_most=0)
        yield Figure(f"{what}: clicks lost", lost, "clicks", at_most=0)


def outages():
    for seconds in (10, 25):
        with ExitStack() as stack:
            pairs = [Pair(stack, "game", 6, links, delay=10) for links in (DEFAULT, "zmq")]
            for pair in pairs:
                pair.until_playing()
                for host in pair.hosts:
                    host.drop_incoming()
            time.sleep(seconds)
            healed = []
            for pair in pairs:
                for host in pair.hosts:
                    host.heal()
                healed.append(time.perf_counter())
            ours, zeromq = (
                max(result["thaws"][0] for result in pair.results()) - at
                for pair, at in zip(pairs, healed, strict=True)
            )
        what = f"Playing again after an outage of {seconds} s"
        yield Figure(what, max(ours, 0), "s", at_most=1, baseline=f"ZeroMQ alone {zeromq:.2f} s")


def slow_folders():
    cases = (0.05, 0, None), (0.5, 0, "is slow"), (30, 1, "a match needs")
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        swars = stack.enter_context(closing(Programs(root)))
        started = []
        for delay, _, _ in cases:
            ends = stack.enter_context(closing(SlowFolder(root / str(delay), delay))).ends
            options = "--link", "folder", "--time-limit", 20, "--score-to", 999, "--folder"
            started.append([swars(*player(n, *options, ends[n - 1])) for n in (1, 2)])
        for (delay, status, words), programs in zip(cases, started, strict=True):
            right = sum(
                program.status() == status
                and (words in program.output if words else "shared folder" not in program.output)
                for program in programs
            )
            should = "refuse" if status else "warn and play" if words else "play"
            frozen = [p.report["net"]["frozen_ms"] for p in programs if "net" in p.report]
            what = f"Folder delayed {delay:g} s each way: sides that {should}"
            baseline = f"frozen {max(frozen)} ms in 20 s" if frozen else ""
            yield Figure(what, right, "of 2", at_least=2, baseline=baseline)


def measure():
    yield from poor_link("100 ms, 5% loss", 0, delay=50, loss=5)
    yield from poor_link("300 ms, 20 ms jitter, 20% loss", 0.1, delay=150, jitter=20, loss=20)
    yield from poor_link("500 ms, 30% loss", 1, delay=250, loss=30)
    yield from slow_drawing()
    yield from cuts_with_a_folder()
    yield from outages()
    yield from slow_folders()
