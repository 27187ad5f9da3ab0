"""From a click on Accept until both players see the countdown, over loopback.

The lobby and both games are real programs. One player clicks in the menu of a terminal, and the
other has challenged with `--ui none`. The time runs until both have been seen to show it, so it
includes drawing the frame and reading it back. The figure is the worst of five challenges.
"""

import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from tests.bench.figure import Figure
from tests.e2e.test_terminal import open_play
from tests.support.hosting import Hosted, Member
from tests.support.postgres import Postgres
from tests.support.programs import Programs
from tests.support.terminal import Terminal

CHALLENGES = 5
HERE = "--bind", "127.0.0.1"


def measure():
    yield _figure("SQLite")
    with closing(Postgres()) as postgres:
        yield _figure("PostgreSQL", "--database", postgres.new_database())


def _figure(database, *options):
    with tempfile.TemporaryDirectory() as name, closing(Programs(folder := Path(name))) as swars:
        lobby = Hosted(swars, folder / "data", "--guests", *options)
        ada = Member(swars, lobby, "Ada", folder, guest=True)
        menu = *HERE, "--lobby", lobby.invitation, "--name", "Bob"
        with closing(Terminal(folder / "Bob", menu)) as bob:
            open_play(bob)
            for label in ("Skip", "Online"):
                bob.click_on(label)
            bob.shows("Your name")
            bob.keys("Enter")
            bob.shows("You are Bob")
            assert ada.signing_up.status() == 0
            times = [_accept_one(ada, bob) for _ in range(CHALLENGES)]
    what = f"Challenge accepted to both countdowns, on {database}"
    return Figure(
        what, max(times), "s", at_most=1, baseline=f"median {statistics.median(times):.2f} s"
    )


def _accept_one(ada, bob):
    challenger = ada.play("idle", "--challenge", "Bob", *HERE)
    button = bob.shows("Accept")
    began = time.perf_counter()
    bob.click(*button)
    bob.shows("Say good luck")
    challenger.says("countdown: ")
    took = time.perf_counter() - began
    challenger.says("match started")  # Leaving countdown after countdown would earn a wait.
    bob.keys("q")
    assert challenger.status() == 0, challenger.output
    bob.shows("You are Bob")
    return took
