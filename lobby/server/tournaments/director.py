"""The task that keeps every tournament moving. Each node has one, and none holds any state."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace

import sqlalchemy as sa

from lobby.messages.tournaments import TournamentState
from lobby.server.db.database import Database, Lock, Unavailable
from lobby.server.db.tables import queue
from lobby.server.db.tournament_tables import tournaments
from lobby.server.settings import DAY, LobbySettings
from lobby.server.tournaments import driving, organising, store

STEP_SECONDS = 0.3
LAPSES_AFTER = 30 * DAY
"""A tournament that is left open or paused for so long is finished."""

# Built once: they run several times a second, and relayed packets wait meanwhile.
_NOW, _T = sa.bindparam("now", type_=sa.Double), tournaments.c
_UNNOTED = driving.is_idle(_NOW) & (_T.driven < _NOW - driving.NOTED_EVERY)
_AT_REST = _T.state.in_((TournamentState.OPEN, TournamentState.PAUSED))
_TO_DRIVE = sa.select(_T.code).where(_T.state == TournamentState.RUNNING, ~driving.is_idle(_NOW))
_TO_TIDY = sa.select(
    sa.select(_T.code).where(_UNNOTED).exists(),
    sa.select(_T.code).where(_AT_REST, _T.driven < _NOW - LAPSES_AFTER).limit(1).scalar_subquery(),
    sa.select(queue.c.account_id).where(driving.WAITS_IN_VAIN).exists(),
)

log = logging.getLogger(__name__)


class TournamentDirector:
    def __init__(
        self,
        database: Database,
        settings: LobbySettings,
        usable_relays: Callable[[], tuple[str, ...]],
        relay_problem: Callable[[], Awaitable[str | None]],
    ) -> None:
        self._database = database
        self._settings = settings
        self._usable_relays = usable_relays
        self._relay_problem = relay_problem
        self._failing: set[str] = set()

    async def run(self) -> None:
        while True:
            settings = replace(self._settings, relays=self._usable_relays())
            try:
                await asyncio.to_thread(self.step, settings, bool(await self._relay_problem()))
            except Unavailable:
                pass  # The matchmaker logs that, and everybody gets their time again.
            except Exception:
                log.exception("the tournaments could not be looked at")
            await asyncio.sleep(STEP_SECONDS)

    def step(self, settings: LobbySettings, relay_down: bool) -> None:
        now = settings.clock()
        with self._database.read() as connection:
            running = connection.scalars(_TO_DRIVE, {"now": now}).all()
            idle, lapsed, in_vain = connection.execute(_TO_TIDY, {"now": now}).one()
        for code in running:
            self._drive(settings, code, relay_down)
        if idle or lapsed or in_vain:
            with self._database.write(Lock.QUEUE) as connection:
                connection.execute(
                    tournaments.update().where(_UNNOTED).values(driven=now), {"now": now}
                )
                if lapsed:
                    organising.finish(connection, store.find(connection, lapsed), now)
                driving.dismiss_those_waiting_in_vain(connection)

    def _drive(self, settings: LobbySettings, code: str, relay_down: bool) -> None:
        """A fault in one tournament holds up no other."""
        try:
            with self._database.write(Lock.QUEUE) as connection:
                driving.drive(connection, settings, code, relay_down)
        except Unavailable:
            raise
        except Exception:
            if code not in self._failing:
                log.exception("tournament %s cannot go on", code)
            self._failing.add(code)
        else:
            self._failing.discard(code)
