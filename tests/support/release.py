"""Earlier releases, installed from the git history, to be run against today's code."""

import json
import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from tests.support.hosting import Member
from tests.support.needs import need, need_programs
from tests.support.relaying import free_port

RELEASES = [
    "69eeeea",
]

CHECKOUT = Path(__file__).resolve().parents[2]
PROGRAMS = CHECKOUT / "tests" / "release" / "programs"
HERE = "--bind", "127.0.0.1"
UV = sys.executable, "-m", "uv", "--quiet"

against_a_release = [pytest.mark.e2e, pytest.mark.timeout(600)]
"""The marks of such a test. The first to run also waits for the installation."""


class Release:
    """One commit in a virtual environment of its own, which is kept for later runs."""

    def __init__(self, commit):
        self.commit = commit
        self.folder = CHECKOUT / f".venv-release-{commit}"
        self.source = self.folder / "source"
        self.plug_in = self.folder / "plug-in"
        self.environment = self.folder / "venv"
        self.python = self.environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    def install(self):
        self.folder.mkdir(exist_ok=True)
        # A virtual environment survives neither a move nor a change of Python.
        stamp, made_for = self.folder / "installed.txt", f"{self.folder}\n{sys.version}\n"
        with FileLock(self.folder / "install.lock"):
            if stamp.exists() and stamp.read_text(encoding="utf-8") == made_for:
                return
            for leftover in (self.source, self.plug_in, self.environment):
                shutil.rmtree(leftover, ignore_errors=True)
            self._extract()
            subprocess.run([*UV, "venv", "--python", sys.executable, self.environment], check=True)
            install = *UV, "pip", "install", "--python", self.python
            subprocess.run([*install, ".[postgres]"], cwd=self.source, check=True)
            example = self.source / "docs" / "tictactoe"
            subprocess.run([*install, "--target", self.plug_in, example], check=True)
            stamp.write_text(made_for, encoding="utf-8")

    def _extract(self):
        need_programs("git")
        archive = self.folder / "source.zip"
        command = "git", "archive", "--output", archive, self.commit
        git = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True)
        need(
            git.returncode == 0,
            f"a clone whose history has the release {self.commit}; in a shallow one, run "
            f"`git fetch --unshallow` (git says: {git.stderr.strip()})",
        )
        shutil.unpack_archive(archive, self.source)
        archive.unlink()


class Version:
    """Starts the programs of a release, or with none of today's code. Call it as `swars`."""

    def __init__(self, programs, release=None):
        self._programs = programs
        self._python = release.python if release else sys.executable
        # An inherited path could lead to the checkout, and a release need be compiled only once.
        self._env = {"PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": ""} if release else {}

    def __call__(self, *args, **options):
        return self.python("-m", "swars", *args, **options)

    def python(self, *args, env=None, **options):
        env = self._env | (env or {})
        return self._programs(*args, command=[self._python], env=env, **options)

    def ask(self, script, *args, **options):
        """The JSON that a script in tests/release/programs prints."""
        return json.loads(output_of(self.python(PROGRAMS / script, *args, **options)))


def output_of(program):
    assert program.status() == 0, program.output
    return program.output


def at_home(folder):
    return {"SWARS_HOME": str(folder)}


def two_places():
    """Options for player 1 and for player 2, with which they dial each other and nobody else."""
    room, ports = secrets.token_hex(4), [free_port(and_the_next=True) for _ in range(2)]
    return [
        (*HERE, "--room", room, "--port", mine, "--peer", f"127.0.0.1:{theirs}")
        for mine, theirs in (ports, ports[::-1])
    ]


def signed_up(lobby, folder, **versions):
    """A member for each name, who runs the version given for it."""
    members = [Member(version, lobby, name, folder) for name, version in versions.items()]
    for member in members:
        output_of(member.signing_up)
    return members


def stop(lobby):
    lobby.program.process.terminate()
    output_of(lobby.program)


def lost(old, new, where=""):
    """What JSON `old` holds and `new` does not. `new` may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        missing = [f"{where}/{key} is gone" for key in old if key not in new]
        shared = [key for key in old if key in new]
        return missing + [x for key in shared for x in lost(old[key], new[key], f"{where}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return lost(dict(enumerate(old)), dict(enumerate(new)), where)
    return [] if old == new else [f"{where} was {old!r} and is {new!r}"]


@pytest.fixture(scope="session", params=RELEASES)
def release(request):
    release = Release(request.param)
    release.install()
    return release


@pytest.fixture
def old(swars, release):
    return Version(swars, release)


@pytest.fixture
def new(swars):
    return Version(swars)


@pytest.fixture(params=["old-new", "new-old"])
def versions(request, old, new):
    """The two versions, in each order."""
    return (old, new) if request.param == "old-new" else (new, old)
