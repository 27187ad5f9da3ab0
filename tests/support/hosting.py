"""A real `swars lobby serve`, and people who use it from the command line."""

import json
import re
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from lobby.server.db.database import FILE_NAME, Database
from tests.support.programs import Programs
from tests.support.relaying import free_port

PASSWORD = "a seeded passphrase"


class Hosted:
    """On loopback, or on a host of the test network."""

    def __init__(self, swars, data, *options, host=None, port=None, bind=None):
        self.port = port or (8470 if host else free_port(and_the_next=True))
        self._swars, self._host = swars, host
        bind = bind or (host.address if host else "127.0.0.1")
        self._options = ("--bind", bind, "--port", self.port)
        self._options += ("--data", data, *options)
        self.start()

    def start(self):
        self.program = self._swars("lobby", "serve", *self._options, host=self._host)
        self.program.says("invitation: ")
        self.invitation = re.search(r"invitation: (\S+)", self.program.output)[1]
        self.relay_key = re.search(r"relay key: (\S+)", self.program.output)[1]


class Member:
    """Begins to sign up as it is made; `signing_up` is that program."""

    def __init__(
        self, swars, lobby, name, folder, host=None, env=None, invitation=None, guest=False
    ):
        self.name, self.host, self.home = name, host, folder / name
        self._swars, self._env = swars, {"SWARS_HOME": str(self.home), **(env or {})}
        invitation = invitation or lobby.invitation
        how = ("guest", name) if guest else ("register", name, "--password-stdin")
        self.signing_up = self.run("account", *how, "--lobby", invitation, stdin=PASSWORD)

    def run(self, *args, stdin=""):
        return self._swars(*args, host=self.host, env=self._env, stdin=stdin)

    def play(self, skill, *options):
        quiet = "--ui", "none", "--report", "report.json"
        return self.run("--online", "--autopilot", skill, *quiet, *options)

    def leaderboard(self):
        program = self.run("leaderboard", "--json")
        assert program.status() == 0, program.output
        return json.loads(program.output)


@contextmanager
def fresh_lobby(url=None):
    """For a benchmark: an empty database, and a function that starts a lobby on it."""
    where = ("--database", url) if url else ()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Programs(Path(folder))) as swars,
        closing(Database(url or Path(folder, "data", FILE_NAME))) as database,
    ):
        database.migrate()
        yield database, lambda *options: Hosted(swars, Path(folder, "data"), *where, *options)


def footprint(program):
    """Megabytes in memory, threads and descriptors, of a program with its children."""
    totals, parent = [0, 0, 0], psutil.Process(program.process.pid)
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            used = process.memory_info().rss / 1e6, process.num_threads(), process.num_fds()
            totals = [total + each for total, each in zip(totals, used, strict=True)]
    return totals


def cpu_seconds(pid):
    return sum(psutil.Process(pid).cpu_times()[:2])
