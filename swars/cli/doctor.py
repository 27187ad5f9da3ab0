"""`swars doctor`: tries each thing that a match needs, and says what is wrong."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import typer

from netcode.links.link import Kind, Link, LinkError
from swars.cli import options
from swars.client.home import data_folder
from swars.client.request import Request, Venue

PATIENCE_SECONDS = 3.0
FOLDER_PATIENCE_SECONDS = 8.0
_SOUND_PROBE = """
import pyglet
pyglet.options.shadow_window = False
print(type(pyglet.media.get_audio_driver()).__name__)
"""


class Finding(NamedTuple):
    subject: str
    text: str
    verdict: str = "ok"
    """`warn` where the game has a way round it, `FAIL` where it has none."""


def doctor(folder: options.FolderOption = None, bind: options.BindOption = None) -> None:
    """Check graphics, sound, the network and, with --folder, a shared folder."""
    request = Request(Venue.LAN, bind=options.checked_bind(bind))
    failed = False
    checks = [_graphics(), _sound(), _files(), _network(request)]
    for check in [*checks, _folder(folder)] if folder else checks:
        for finding in check:
            print(f"{finding.verdict:<5} {finding.subject:<10} {finding.text}")
            failed |= finding.verdict == "FAIL"
    raise typer.Exit(1 if failed else 0)


def _graphics() -> Iterator[Finding]:
    from swars.client import frontend

    for subject, ui in (("graphics", "window"), ("terminal", "terminal")):
        problem = frontend.check(ui)
        yield Finding(subject, problem, "warn") if problem else Finding(subject, f"The {ui} works.")


def _sound() -> Iterator[Finding]:
    # In a process of its own: a broken sound library can hang or crash.
    try:
        probe = [sys.executable, "-c", _SOUND_PROBE]
        driver = subprocess.run(probe, capture_output=True, text=True, timeout=15).stdout.strip()
    except subprocess.TimeoutExpired:
        driver = ""
    if driver in ("", "NoneType", "SilentDriver"):
        yield Finding("sound", "No sound device was found, so the game will be silent.", "warn")
    else:
        yield Finding("sound", f"Sound plays through {driver.removesuffix('Driver')}.")


def _files() -> Iterator[Finding]:
    from swars.client.settings import SettingsFile

    try:
        data_folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=data_folder()).close()
        yield Finding("files", f"Replays and records go in {data_folder()}.")
    except OSError as error:
        text = f"Cannot write in {data_folder()}: {error.strerror}. Set SWARS_HOME to keep replays."
        yield Finding("files", text, "warn")
    if problem := SettingsFile().problem:
        yield Finding("settings", problem, "warn")


def _network(request: Request) -> Iterator[Finding]:
    from netcode.discovery import Discovery
    from netcode.links.interfaces import own_hosts
    from swars.client.ports import DEFAULT_PORTS, bind_host, network_links

    key = os.urandom(32)
    with ExitStack() as stack:
        try:
            host = bind_host(request)
            near, far = (
                [stack.enter_context(closing(link)) for link in network_links(request, key)]
                for _ in range(2)
            )
        except LinkError as error:
            yield Finding("network", str(error), "FAIL")
            return
        yield Finding("network", f"This computer is {', '.join(own_hosts(host))}.")
        if near[0].port != DEFAULT_PORTS[0]:
            text = f"Port {DEFAULT_PORTS[0]} is taken, so --peer will need a port as well."
            yield Finding("ports", text, "warn")
        for caller, answerer in zip(near, far, strict=True):
            caller.dial((own_hosts(host)[0], answerer.port), time.perf_counter())
            if _carries(caller, answerer):
                yield Finding(caller.kind.label, "A message to this computer arrived.")
            else:
                verdict = "FAIL" if caller.kind is Kind.ZMQ else "warn"
                yield Finding(
                    caller.kind.label, "Blocked. Let SWARS through the firewall.", verdict
                )
        discovery = stack.enter_context(closing(Discovery(host)))
        discovery.broadcast(key)
        if _soon(lambda: any(data == key for data, _ in discovery.receive()), PATIENCE_SECONDS):
            yield Finding("broadcast", "This computer hears its own. A router may still stop it.")
        else:
            yield Finding("broadcast", "Not heard. Find each other with --peer.", "warn")


def _folder(folder: Path) -> Iterator[Finding]:
    from netcode.keys import room_key
    from netcode.links.folder import MAX_ROUND_TRIP, FolderLink
    from swars.client.advice import folder_verdict

    key = os.urandom(32)
    with ExitStack() as stack:
        try:
            shared = stack.enter_context(closing(FolderLink(room_key("swars doctor"), folder)))
            near, _ = (stack.enter_context(closing(FolderLink(key, folder))) for _ in range(2))
        except LinkError as error:
            yield Finding("folder", str(error), "FAIL")
            return
        if not _soon(lambda: near.round_trip is not None, FOLDER_PATIENCE_SECONDS):
            yield Finding("folder", "A file written there could not be read back.", "FAIL")
            return
        yield Finding("folder", "Files can be written and read there.")
        _soon(lambda: shared.round_trip is not None, FOLDER_PATIENCE_SECONDS)
        if (round_trip := shared.round_trip) is None:
            text = "To measure its speed, run this on both computers at the same time."
            yield Finding("folder", text)
            return
        time.sleep(min(round_trip, PATIENCE_SECONDS) + 1)  # The other doctor is measuring too.
        verdict = "FAIL" if round_trip > MAX_ROUND_TRIP else "warn" if shared.slow else "ok"
        yield Finding("folder", folder_verdict(round_trip, shared.slow), verdict)


def _carries(caller: Link, answerer: Link) -> bool:
    def arrived() -> Sequence[bytes]:
        caller.receive(time.perf_counter())
        caller.announce(b"doctor")
        return answerer.receive(time.perf_counter())

    return _soon(arrived, PATIENCE_SECONDS)


def _soon(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True
