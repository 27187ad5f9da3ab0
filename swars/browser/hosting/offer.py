"""A running lobby's game for browsers: there, on its way, or missing for a reason."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock, Thread

from lobby.server.browser_client import BrowserClient, BrowserWait
from swars.browser.hosting.programs import NotFetched, Programs
from swars.browser.hosting.runtime import fetch_runtime, runtime_folder
from swars.browser.hosting.site import browser_client

FOLDER = "browser"
NOT_YET = "Browsers cannot play here yet."
READY = "Browsers can play now."


def prepare(data: Path, programs: Programs, say: Callable[[str], None]) -> BrowserClient:
    """Fetches whatever is missing or damaged. May raise NotFetched, with what to do about it."""
    home = data / FOLDER
    try:
        if runtime_folder(home).is_dir():
            try:
                return browser_client(home, programs, say)
            except NotFetched as why:
                say(str(why))
        say("Fetching the game for browsers, once. It is about 20 MB.")
        fetch_runtime(home, programs, say)
        return browser_client(home, programs, say)
    except (NotFetched, OSError) as why:
        raise NotFetched(f"{NOT_YET} {why} {how_to_fetch(data)}") from why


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
        self._tried = 0
        """How many bytes the runtime's folder held at the latest attempt to read it."""

    def __call__(self) -> BrowserClient | BrowserWait:
        if self._state is BrowserWait.MISSING and self._bytes_here() not in (0, self._tried):
            self._in_background(self._read)
        return self._state

    def load(self) -> None:
        """Blocks for as long as it takes to read, and perhaps compile, what is already here."""
        if self._bytes_here():
            self._attempt(self._read)

    def advise(self) -> None:
        if self._state is BrowserWait.MISSING:
            self._say(f"{NOT_YET} {how_to_fetch(self._data)}")

    def fetch_in_background(self, last_words: str = "") -> None:
        """Unless it is here already. `last_words` follow all that it has to say."""
        self._in_background(lambda: prepare(self._data, self._programs, self._say), last_words)

    def close(self) -> None:
        self._say = lambda _: None
        self._programs.stop()
        if self._thread:
            self._thread.join(5)

    def _read(self) -> BrowserClient:
        self._tried = self._bytes_here()
        return browser_client(self._data / FOLDER, self._programs, self._say)

    def _in_background(self, make: Callable[[], BrowserClient], last_words: str = "") -> None:
        def run() -> None:
            self._attempt(make)
            if isinstance(self._state, BrowserClient):
                self._say(READY)
            if last_words:
                self._say(last_words)

        with self._lock:
            if self._state is BrowserWait.MISSING:
                self._state = BrowserWait.FETCHING
                self._thread = Thread(target=run, name="browser client", daemon=True)
                self._thread.start()

    def _attempt(self, make: Callable[[], BrowserClient]) -> None:
        try:
            self._state = make()
        except Exception as why:  # Whatever it is, the lobby goes on without browsers.
            self._state = BrowserWait.MISSING
            self._say(str(why) if isinstance(why, NotFetched) else f"{NOT_YET} {why!r}")

    def _bytes_here(self) -> int:
        try:
            return sum(file.stat().st_size for file in self._runtime.glob("*.gz"))
        except OSError:
            return 0
