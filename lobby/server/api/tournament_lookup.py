"""Looks tournaments up by their codes, for the routes, the pages and the socket."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from lobby.messages.tournaments import ReadyToPlay, tidy_code
from lobby.server.api.throttle import Guesses
from lobby.server.db.database import Database
from lobby.server.matchmaking.requests import Proposal
from lobby.server.settings import LobbySettings
from lobby.server.tournaments import entering, views
from lobby.server.tournaments.store import UnknownCode
from lobby.server.tournaments.views import TournamentView

LARGE = 200
"""Entrants and games together. The view of a larger tournament may be a second old."""
KEPT_SECONDS = 1.0


class TournamentLookup:
    """Every wrong code counts as a guess."""

    def __init__(self, database: Database, settings: LobbySettings, guesses: Guesses) -> None:
        self._database = database
        self._clock = settings.clock
        self._guesses = guesses
        self._views: dict[str, asyncio.Future[TournamentView]] = {}
        self._large: set[str] = set()

    @contextmanager
    def guessing(self, address: str | None, account_id: int | None = None) -> Iterator[None]:
        self._guesses.check(address, account_id)
        try:
            yield
        except UnknownCode:
            self._guesses.note_miss(address, account_id)
            raise

    async def admit(self, address: str | None, account_id: int, asked: ReadyToPlay) -> Proposal:
        """May raise Refusal."""
        with self.guessing(address, account_id):
            entry = self._database, account_id, asked, self._clock()
            return await asyncio.to_thread(entering.admit, *entry)

    async def look_up(self, address: str | None, typed_code: str) -> TournamentView:
        """May raise Refusal."""
        code = tidy_code(typed_code)
        with self.guessing(address):
            if not (view := self._views.get(code)):
                view = asyncio.ensure_future(asyncio.to_thread(self._read, code))
                if code in self._large:
                    self._views[code], later = view, asyncio.get_running_loop().call_later
                    view.add_done_callback(lambda _: later(KEPT_SECONDS, self.forget, code))
            found = await asyncio.shield(view)
        if len(found.table.standings) + len(found.table.games) > LARGE:
            self._large.add(code)
        return found

    def forget(self, typed_code: str) -> None:
        self._views.pop(tidy_code(typed_code), None)

    def _read(self, code: str) -> TournamentView:
        with self._database.snapshot() as connection:
            return views.view(connection, code, self._clock())
