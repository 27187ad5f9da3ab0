"""Sends the reports that earlier runs could not. No threads and no clock here."""

import logging
from concurrent.futures import Future, wait

from lobby.client.access import LobbyAccess, Unreachable
from lobby.messages import Refusal, Verdict
from swars.client.online.saved_reports import SavedReports, is_last_word

log = logging.getLogger(__name__)


class ReportBacklog:
    """One at a time, each once. It stops only at a refusal that the rest would meet too."""

    def __init__(self, access: LobbyAccess, saved: SavedReports) -> None:
        self.taken = 0
        self._access = access
        self._saved = saved
        self._names = iter(saved.names())
        self._sending = self._send_next()

    def update(self) -> None:
        while self._sending and self._sending[1].done():
            (name, reply), self._sending = self._sending, None
            go_on = True
            try:
                reply.result()
                self.taken += 1
                log.info("a saved report was taken")
            except Refusal as refusal:
                log.info("a saved report was not taken: status %d", refusal.status)
                go_on = not _holds_for_all(refusal)
            if is_last_word(reply):
                self._saved.discard(name)
            if go_on:
                self._sending = self._send_next()

    def finish(self) -> None:
        """Block until it has stopped."""
        while self._sending:
            wait([self._sending[1]])
            self.update()

    def _send_next(self) -> tuple[str, Future[Verdict | None]] | None:
        for name in self._names:
            # Another copy of the game may have sent it meanwhile.
            if (replay := self._saved.read(name)) is not None:
                return name, self._access.report(replay)
        return None


def _holds_for_all(refusal: Refusal) -> bool:
    """A proxy that refuses a large report looks like an outage, so the largest are sent last."""
    of_the_login = refusal.field == "token" or refusal.status in (401, 429)
    return of_the_login or isinstance(refusal, Unreachable)
