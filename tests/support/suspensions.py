"""A real match with a spectator, in namespaces, whose programs stop as in a closed laptop."""

import signal
import time

import psutil

from tests.support.duels import HEADLESS, ending, finish, player
from tests.support.needs import until

ENDLESS = "--score-to", 999
RED, YELLOW, SPECTATOR = range(3)


class SuspendedMatch:
    """`versions` start player 1, player 2 and the spectator, each called as `swars`."""

    def __init__(self, network, versions, links="zmq,udp"):
        calls = (
            player(1, *ENDLESS, "--link", links),
            player(2, "--link", links, pilot="idle"),
            ("--watch", *HEADLESS),
        )
        self.programs = [
            version(*call, host=network.host())
            for version, call in zip(versions, calls, strict=True)
        ]

    def until_playing(self):
        for program in self.programs:
            program.says("match started", timeout=120)

    def suspend(self, sleeper, seconds):
        """Stop a program and wake it. Returns the seconds until play resumed, and the MB it grew.

        For a spectator that is until it shows a kill that it had not shown before.
        """
        program = self.programs[sleeper]
        process = psutil.Process(program.process.pid)
        before = process.memory_info().rss
        process.send_signal(signal.SIGSTOP)
        time.sleep(seconds)
        witness = program if sleeper == SPECTATOR else self.programs[1 - sleeper]
        sign = "score" if sleeper == SPECTATOR else "resumed"
        times = witness.output.count(sign) + 1
        process.send_signal(signal.SIGCONT)
        woken = time.monotonic()
        until(lambda: witness.output.count(sign) >= times or program.process.poll() is not None)
        took = time.monotonic() - woken
        # A kill shows that play goes on, and lets the pause's count return to zero.
        red = self.programs[RED]
        kills = red.output.count("score")
        until(lambda: red.output.count("score") > kills + 1 or program.process.poll() is not None)
        assert program.process.poll() is None, program.output
        return took, (process.memory_info().rss - before) / 1e6

    def finish(self):
        """All three agree on the end."""
        red, yellow, spectator = self.programs
        report = finish(red, yellow)
        assert (spectator.status(), ending(spectator.report)) == (0, ending(report))
