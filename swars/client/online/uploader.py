"""Hands a finished match to the lobby. No threads and no clock here."""

import logging
from concurrent.futures import Future
from enum import Enum, auto

from lobby.client.access import LobbyAccess, Unreachable
from lobby.messages import Refusal, Verdict
from swars.client.online.saved_reports import SavedReports, is_last_word
from swars.client.online.verdicts import explain

RETRY_SECONDS = 2.0
VERDICT_SECONDS = 10.0
PARTING_SECONDS = 3.0
"""How long the result waits for the lobby: normally, and once the player wants to leave."""

log = logging.getLogger(__name__)


class UploadState(Enum):
    SENDING = auto()
    TAKEN = auto()
    """The replay is safe with the lobby. Sending it again asks for the verdict."""
    SETTLED = auto()
    REFUSED = auto()


class ReportUploader:
    """Saves one replay, sends it until the lobby has it, and then asks until there is a verdict."""

    def __init__(self, access: LobbyAccess, saved: SavedReports, replay: bytes, now: float) -> None:
        self.state = UploadState.SENDING
        self.verdict: Verdict | None = None
        self._access = access
        self._saved = saved
        self._replay = replay
        self._name = saved.add(replay)
        self._refusal: Refusal | None = None
        self._began_at = self._send_at = now
        self._pause = RETRY_SECONDS
        log.info("%s, %s", self.state.name, "saved" if self._name else "not saved")
        self._reply: Future[Verdict | None] | None = access.report(replay)

    def hear(self, verdict: Verdict) -> None:
        """Take a verdict, however it came. The first stands."""
        self.verdict = self.verdict or verdict
        self._enter(UploadState.SETTLED)

    def update(self, now: float) -> None:
        if self._reply and self._reply.done():
            reply, self._reply = self._reply, None
            self._discard_if_done_with(reply)
            self._read(reply)
            self._send_at = now + self._pause
        unsettled = self.state in (UploadState.SENDING, UploadState.TAKEN)
        if unsettled and not self._reply and now >= self._send_at:
            self._reply = self._access.report(self._replay)

    def lines(self, now: float, leaving: bool, names: tuple[str, ...]) -> tuple[str, ...] | None:
        """What to tell the player, or None while that is still worth waiting for."""
        if self.verdict:
            return explain(self.verdict, names)
        if self.state is UploadState.REFUSED:
            return (f"The lobby did not take the result. {self._refusal}",)
        if now - self._began_at < (PARTING_SECONDS if leaving else VERDICT_SECONDS):
            return None
        if self.state is UploadState.TAKEN:
            return ("The lobby has the result, and will settle it within a minute.",)
        later = "is saved, and will be sent again" if self._name else "could not be saved"
        if self._refusal and not isinstance(self._refusal, Unreachable):
            return (f"{self._refusal} The result {later}.",)
        return (f"The lobby cannot be reached. The result {later}.",)

    def close(self) -> None:
        """A reply that is still on its way will yet decide whether the saved copy is needed."""
        if self._reply:
            self._reply.add_done_callback(self._discard_if_done_with)

    def _read(self, reply: Future[Verdict | None]) -> None:
        try:
            verdict = reply.result()
        except Refusal as refusal:
            log.info("not taken: status %d", refusal.status)
            self._refusal = refusal
            if not refusal.passing:
                self._enter(UploadState.REFUSED)
            return
        if verdict:
            self.hear(verdict)
        else:
            self._pause *= 2
            self._enter(UploadState.TAKEN)

    def _discard_if_done_with(self, reply: Future[Verdict | None]) -> None:
        if self._name and is_last_word(reply):
            self._saved.discard(self._name)

    def _enter(self, state: UploadState) -> None:
        if self.state not in (state, UploadState.SETTLED):
            log.info("%s -> %s", self.state.name, state.name)
            self.state = state
