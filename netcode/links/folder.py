"""The link that needs no socket: each player appends to a file in a folder that both can see."""

import errno
import re
import secrets
import statistics
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Thread

from netcode.crypto.keys import derive
from netcode.links.link import Link, LinkError
from netcode.links.tail import Tail
from netcode.wire.endpoints import LinkKind
from netcode.wire.framing import frame
from netcode.wire.packing import Malformed, pack, unpack

SLOW_ROUND_TRIP = 0.3
MAX_ROUND_TRIP = 1.8
"""Beyond it even the longer prediction limit leaves the game frozen much of the time."""
POLL_SECONDS = 0.004
IDLE_POLL_SECONDS = 0.03
SWEEP_SECONDS = 0.25
QUIET_SECONDS = 3.0
FORGET_SECONDS = 60.0
MAX_FILES = 1024
QUIET_FILES_A_SWEEP = 32
ROUND_TRIPS_NEEDED = 3
APPEND_ATTEMPTS = 5
"""A virus scanner may hold a new file for a moment."""

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_NOT_ALLOWED = (errno.EACCES, errno.EPERM, errno.EROFS)


@dataclass
class _Writer:
    """Somebody else's file. It is yesterday's until it answers one of my pings."""

    name: str
    tail: Tail
    grew_at: float = float("-inf")
    read_at: float = 0.0
    round_trips: deque[float] = field(default_factory=lambda: deque(maxlen=7))
    playable: bool = False


class FolderLink(Link):
    """A worker thread does the file work, which can stall for seconds. May raise LinkError."""

    kind = LinkKind.FOLDER

    def __init__(self, key: bytes, folder: Path) -> None:
        self.folder = folder
        self.round_trip: float | None = None
        """In seconds, once another player has answered."""
        self.problem: str | None = None
        """Why the latest write failed."""
        self._key = key
        self._prefix = f"swars-{derive(key, 'folder')[:6].hex()}-"
        self._outgoing: deque[bytes] = deque(maxlen=256)
        self._incoming: deque[bytes] = deque(maxlen=2048)
        self._writers: dict[str, _Writer] = {}
        self._closing = Event()
        try:
            self._file = self._create()
        except OSError as error:
            raise LinkError(self._explain(error)) from None
        self._check_appending()
        self._thread = Thread(target=self._work, name="folder link", daemon=True)
        self._thread.start()

    @property
    def slow(self) -> bool:
        return self.round_trip is not None and self.round_trip > SLOW_ROUND_TRIP

    def send(self, datagram: bytes) -> None:
        self._outgoing.append(_record("data", datagram))

    def receive(self, now: float) -> list[bytes]:
        return _drain(self._incoming)

    def close(self) -> None:
        self._closing.set()
        self._thread.join(timeout=2)

    def _work(self) -> None:
        sweep_at = 0.0
        busy = True
        while not self._closing.wait(POLL_SECONDS if busy else IDLE_POLL_SECONDS):
            now = time.monotonic()
            due = [w for w in self._writers.values() if now - w.grew_at < QUIET_SECONDS]
            busy = bool(due)
            if now >= sweep_at:
                sweep_at = now + SWEEP_SECONDS
                self._outgoing.append(_record("ping", self._file.name, round(now * 1000)))
                due += self._sweep(now)
            for writer in due:
                self._read(writer)
            self._write()
        self._write()
        for _ in range(10):  # Windows refuses while the opponent has the file open.
            with suppress(OSError):
                self._file.unlink(missing_ok=True)
                return
            time.sleep(0.05)

    def _sweep(self, now: float) -> list[_Writer]:
        """Look for new files, and return the quiet ones whose turn it is to be read."""
        ours = re.compile(re.escape(self._prefix) + r"[0-9a-f]{16}\.link")
        with suppress(OSError):
            listed = {path.name for path in self.folder.iterdir() if ours.fullmatch(path.name)}
            for name in self._writers.keys() - listed:
                if now - self._writers[name].grew_at > FORGET_SECONDS:
                    del self._writers[name]
            for name in listed - self._writers.keys() - {self._file.name}:
                if len(self._writers) < MAX_FILES:
                    self._writers[name] = _Writer(name, Tail(self.folder / name))
        return sorted(self._writers.values(), key=lambda w: w.read_at)[:QUIET_FILES_A_SWEEP]

    def _read(self, writer: _Writer) -> None:
        now = writer.read_at = time.monotonic()
        try:
            records = writer.tail.read(now)
        except OSError:  # Locked by a virus scanner, or listed before it can be opened.
            return
        # Answers that lay unread until now say nothing of the folder's speed.
        watched = now - writer.grew_at < QUIET_SECONDS
        if records:
            writer.grew_at = now
        pong = None
        for record in records:
            with suppress(Malformed):
                match unpack(record):
                    case ["data", bytes(datagram)] if writer.playable:
                        self._incoming.append(datagram)
                    case ["ping", str(name), int(sent_ms)]:
                        tag = self._tag(self._file.name, name, sent_ms)
                        pong = _record("pong", name, sent_ms, tag)
                    case ["pong", self._file.name as name, int(sent_ms), bytes(tag)]:
                        if watched and tag == self._tag(writer.name, name, sent_ms):
                            self._measure(writer, sent_ms / 1000, now)
        if pong:
            self._outgoing.append(pong)

    def _tag(self, answerer: str, asker: str, sent_ms: int) -> bytes:
        return derive(self._key, "pong", pack((answerer, asker, sent_ms)))[:8]

    def _measure(self, writer: _Writer, sent_at: float, now: float) -> None:
        writer.round_trips.append(max(now - sent_at, 0.0))
        if len(writer.round_trips) >= ROUND_TRIPS_NEEDED:
            round_trip = statistics.median(writer.round_trips)
            writer.playable |= round_trip <= MAX_ROUND_TRIP
            if writer.playable or not any(each.playable for each in self._writers.values()):
                self.round_trip = round_trip

    def _write(self) -> None:
        if not (data := b"".join(_drain(self._outgoing))):
            return
        try:
            if not self._file.exists():
                self._file = self._create()  # Under a new name: readers hold an offset in the old.
            # Closed after each write, because NFS promises nothing until then.
            with self._file.open("ab") as file:
                file.write(data)
            self.problem = None
        except OSError as error:
            self.problem = self._explain(error)

    def _create(self) -> Path:
        path = self.folder / f"{self._prefix}{secrets.token_hex(8)}.link"
        try:
            with path.open("xb") as file:
                file.write(_record("hello"))
        except OSError:
            with suppress(OSError):
                path.unlink()
            raise
        with suppress(OSError):  # The opponent may be another user; some shares have no modes.
            path.chmod(0o644)
        return path

    def _check_appending(self) -> None:
        """Some mounts can only write a file whole, and each refuses more in words of its own."""
        for _ in range(APPEND_ATTEMPTS):
            try:
                with self._file.open("ab") as file:
                    file.write(_record("hello"))
                return
            except OSError as error:
                refusal = error
                time.sleep(0.05)
        with suppress(OSError):
            self._file.unlink()
        if refusal.errno in _NO_ROOM:
            raise LinkError(self._explain(refusal))
        raise LinkError(
            f"The shared folder {self.folder} takes a new file, but cannot add to one "
            f"({refusal.strerror}). Mounted cloud storage is often like that. "
            "Use a network drive, or play --online."
        )

    def _explain(self, error: OSError) -> str:
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            return f"The shared folder {self.folder} does not exist. Check its name and its drive."
        if error.errno in _NO_ROOM:
            remedy = "Free some space there."
        elif error.errno in _NOT_ALLOWED:
            remedy = "Both players need permission to write there."
        else:
            remedy = "Check that its drive is connected."
        return f"Cannot write in the shared folder {self.folder}: {error.strerror}. {remedy}"


def _record(*fields: object) -> bytes:
    return frame(pack(fields))


def _drain(queue: deque[bytes]) -> list[bytes]:
    """Safe while another thread appends."""
    return [queue.popleft() for _ in range(len(queue))]
