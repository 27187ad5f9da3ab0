"""Replays on their way to a lobby. Each waits on disk until the lobby has it, or has refused it."""

import hashlib
import threading
from contextlib import suppress
from pathlib import Path

from lobby.messages import Refusal, Verdict
from netcode.packing import printable
from swars.client.home import data_folder
from swars.client.online_account import Login, client_of
from swars.client.storage import write_privately

RETRY_SECONDS = 2.0
VERDICT_SECONDS = 10.0
PARTING_SECONDS = 3.0
"""How long the result waits for the lobby: normally, and once the player wants to leave."""

_REASONS = {
    "timeout": "The lobby ruled that {} stalled the match.",
    "forgery": "The lobby found that {} signed two different records of the match.",
    "desync": "The lobby found that {} claimed a score which the commands do not give.",
}


class Courier:
    """Delivers one replay from a thread of its own, and then asks until there is a verdict."""

    def __init__(self, login: Login, replay: bytes, now: float) -> None:
        self.verdict: Verdict | None = None
        self._login = login
        self._replay = replay
        self._began = now
        self._line: str | None = None
        self._finished = False
        self._closing = threading.Event()
        self._path: Path | None = (
            _folder(login) / f"{hashlib.sha256(replay).hexdigest()[:16]}.swars"
        )
        try:
            write_privately(self._path, replay)
        except OSError:
            self._path = None
        threading.Thread(target=self._deliver, name="courier", daemon=True).start()

    def lines(self, now: float, leaving: bool, names: tuple[str, ...]) -> tuple[str, ...] | None:
        """What to tell the player, or None while that is still worth waiting for."""
        if self.verdict:
            return _explain(self.verdict, names)
        patience = PARTING_SECONDS if leaving else VERDICT_SECONDS
        if not self._finished and now - self._began < patience:
            return None
        later = "is saved, and will be sent again" if self._path else "could not be saved"
        return (self._line or f"The lobby cannot be reached. The result {later}.",)

    def close(self) -> None:
        self._closing.set()

    def _deliver(self) -> None:
        client, pause = client_of(self._login), RETRY_SECONDS
        while not self.verdict:
            try:
                verdict = client.report(self._replay)
            except Refusal as refusal:
                if _is_final(refusal):
                    self._discard()
                if not refusal.passing:
                    self._line = f"The lobby did not take the result. {refusal}"
                    self._finished = True
                    return
            else:
                self._discard()
                self._line = "The lobby has the result, and will settle it within a minute."
                self.verdict = self.verdict or verdict
                pause *= 2
            if self._closing.wait(pause):
                return

    def _discard(self) -> None:
        if self._path:
            with suppress(OSError):
                self._path.unlink()


def send_saved_reports(login: Login) -> int:
    """Those left by earlier runs. Blocks, never raises, and returns how many were taken."""
    client, sent = client_of(login), 0
    with suppress(OSError):
        for path in sorted(_folder(login).glob("*.swars")):
            try:
                client.report(path.read_bytes())
                sent += 1
            except Refusal as refusal:
                if not _is_final(refusal):
                    break
            path.unlink(missing_ok=True)
    return sent


def _is_final(refusal: Refusal) -> bool:
    """Whether the replay itself was refused, and not the login or the connection."""
    return refusal.field == "replay"


def _folder(login: Login) -> Path:
    whose = hashlib.sha256(f"{login.lobby} {login.username}".encode()).hexdigest()[:16]
    return data_folder() / "reports" / whose


def _explain(verdict: Verdict, names: tuple[str, ...]) -> tuple[str, ...]:
    before, after = verdict.before, verdict.after
    if before is None or after is None:
        return (printable(verdict.note, 200),)
    if len(names) == 1:
        best = "a new best" if after > before else f"your best is {after}"
        return (f"The lobby counted {verdict.score} points: {best}.",)
    losers = [
        name for name, result in zip(names, verdict.results, strict=False) if result == "loss"
    ]
    why = [_REASONS[verdict.reason].format(n) for n in losers if verdict.reason in _REASONS]
    return (f"Your rating went from {before} to {after} ({after - before:+}).", *why)
