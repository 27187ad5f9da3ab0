"""One running copy of the lobby: the parts that its routes share, and their lifetime."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector

from lobby.server import accounts
from lobby.server.accounts import Account
from lobby.server.bell import listening
from lobby.server.database import Database
from lobby.server.hall import Hall
from lobby.server.referee import Referee
from lobby.server.settings import Settings
from lobby.server.tables import State
from lobby.server.workers import Workers

CACHE_SECONDS = 1.0


class Node:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.database = database
        self.settings = settings
        self.hall = Hall(database, settings)
        self.referee = Referee(database, settings, self._note_settled)
        self.hashers = Workers(settings.workers)
        self._cache: dict[str, tuple[float, asyncio.Future[bytes]]] = {}

        self.metrics = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.responses = Counter("lobby_responses", "By HTTP status", ["status"], registry=registry)
        self._settled = Counter("lobby_matches", "Settled here", ["state"], registry=registry)
        for name, what, counted in (
            ("lobby_players_online", "Accounts connected to this node", self.hall.guests),
            ("lobby_players_waiting", "Of those, in the queue", self.hall.waiting),
            ("lobby_referee_backlog", "Matches being judged, or next", self.referee.cases),
        ):
            Gauge(name, what, registry=registry).set_function(counted.__len__)

    @asynccontextmanager
    async def running(self, app: object = None) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()

        def wake(account_ids: list[int] | None) -> None:
            loop.call_soon_threadsafe(self.hall.wake, account_ids)

        with listening(self.database, wake):
            tasks = [loop.create_task(self.hall.run()), loop.create_task(self.referee.run())]
            try:
                yield
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)
                self.referee.close()
                self.hashers.close()
                self.hall.close()

    async def authenticate(self, token: str) -> Account:
        """May raise Refusal."""
        now = self.settings.clock()
        account, ageing = await self.database.query(accounts.holder, token, now)
        if ageing:
            await self.database.change(accounts.renew, token, now)
        return account

    async def cached(self, key: str, make: Callable[[], Awaitable[bytes]]) -> bytes:
        """At most a second old, and made once however many ask. Keys must be few."""
        now = self.settings.clock()
        made_at, answer = self._cache.get(key, (now, None))
        if answer is None or (answer.done() and not 0 <= now - made_at < CACHE_SECONDS):
            answer = asyncio.ensure_future(make())
            self._cache[key] = now, answer
        return answer.result() if answer.done() else await asyncio.shield(answer)

    def _note_settled(self, state: State) -> None:
        self._settled.labels(state.value).inc()
        self._cache.clear()
