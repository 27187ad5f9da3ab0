"""A running lobby's game for browsers: there, on its way, or missing for a reason."""

import shutil
from collections.abc import Callable
from pathlib import Path
from threading import Lock, Thread

from lobby.server.browser_client import BrowserClient, BrowserWait
from swars.browser.hosting.programs import NotFetched, Programs
from swars.browser.hosting.runtime import fetch_runtime, runtime_folder
from swars.browser.hosting.site import browser_client

FOLDER = "browser"
READY = "Browsers can play now."


def prepare(data: Path, programs: Programs, say: Callable[[str], None]) -> BrowserClient:
    """Fetches whatever is missing or damaged. May raise NotFetched, with what to do about it."""
    home = data / FOLDER
    try:
        if runtime_folder(home).is_dir():
            try:
                return browser_client(home, programs, say)
            except (NotFetched, FileNotFoundError):
                say(f"{runtime_folder(home)} is damaged, so it is fetched again.")
                shutil.rmtree(runtime_folder(home))
        say("Fetching the game for browsers, once. It is about 20 MB.")
        fetch_runtime(home, programs, say)
        return browser_client(home, programs, say)
    except (NotFetched, OSError) as why:
        raise NotFetched(f"Browsers cannot play here yet. {why} {how_to_fetch(data)}") from why


def how_to_fetch(data: Path) -> str:
    return (
        f'With Node.js and the internet, run `swars lobby fetch-browser --data "{data}"`. '
        f"Or run that on another computer, and copy its {FOLDER} folder to {data / FOLDER}."
    )


class BrowserOffer:
    """Call it for the client. A runtime that is fetched or copied in later needs no restart."""

    def __init__(self, data: Path, say: Callable[[str], None]) -> None:
        self._data, self._say = data, say
        self._runtime = runtime_folder(data / FOLDER)
        self._programs = Programs()
        self._state: BrowserClient | BrowserWait = BrowserWait.MISSING
        self._lock = Lock()
        self._thread: Thread | None = None
        self._tried: float | None = None
        """When the runtime's folder had last changed, at the latest attempt."""

    def __call__(self) -> BrowserClient | BrowserWait:
        if self._state is BrowserWait.MISSING and self._changed_at() not in (None, self._tried):
            self.fetch_in_background()
        return self._state

    def load(self) -> None:
        """Blocks for as long as it takes to read, and perhaps compile, what is already here."""
        if self._changed_at() is not None:
            self._attempt(lambda: browser_client(self._data / FOLDER, self._programs, self._say))

    def advise(self) -> None:
        if self._state is BrowserWait.MISSING:
            self._say(f"Browsers cannot play here yet. {how_to_fetch(self._data)}")

    def fetch_in_background(self) -> None:
        def fetch() -> None:
            if self._attempt(lambda: prepare(self._data, self._programs, self._say)):
                self._say(READY)

        with self._lock:
            if self._state is BrowserWait.MISSING:
                self._state = BrowserWait.FETCHING
                self._thread = Thread(target=fetch, name="browser client", daemon=True)
                self._thread.start()

    def close(self) -> None:
        self._say = lambda _: None
        self._programs.stop()
        if self._thread:
            self._thread.join(5)

    def _attempt(self, make: Callable[[], BrowserClient]) -> bool:
        try:
            self._state = make()
        except (NotFetched, OSError) as why:
            self._tried, self._state = self._changed_at(), BrowserWait.MISSING
            self._say(str(why))
        return isinstance(self._state, BrowserClient)

    def _changed_at(self) -> float | None:
        try:
            return self._runtime.stat().st_mtime
        except OSError:
            return None
