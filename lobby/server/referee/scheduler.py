"""Has each match ruled on when it is due, on whichever node gets there first.

Two nodes may rule on one match, and a node may die while ruling. Neither matters: a match stays due
until the one transaction that settles it.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from lobby.messages import Refusal
from lobby.server.db.database import Database, Lock, Unavailable
from lobby.server.match_state import MatchState
from lobby.server.referee import settlement
from lobby.server.referee.pending import (
    PendingCase,
    due_matches,
    expire,
    keep_open_if_attended,
    postpone,
    read_case,
)
from lobby.server.referee.ruling import Ruling, rule_on, warm_up
from lobby.server.settings import LobbySettings
from lobby.server.workers import MAX_BACKLOG, Workers

SWEEP_SECONDS = 0.5
HEAD_START = 1.0
"""For the node that took the last report, before the others look."""
RETRY_SECONDS = 60
TIDY_SECONDS = 60

log = logging.getLogger(__name__)


class RulingScheduler:
    def __init__(
        self,
        database: Database,
        settings: LobbySettings,
        on_settled: Callable[[MatchState], None],
        take_roll: Callable[[], Awaitable[None]],
    ) -> None:
        self._in_progress: dict[bytes, asyncio.Task[None]] = {}
        self._database = database
        self._settings = settings
        self._on_settled = on_settled
        self._take_roll = take_roll
        self._workers = Workers(settings.workers)
        self._turns = asyncio.Semaphore(settings.workers + 1)

    @property
    def backlog(self) -> int:
        return len(self._in_progress)

    def schedule(self, match_id: bytes) -> asyncio.Task[None] | None:
        """Rule on a match if it is due. None while overloaded: a later sweep will find it."""
        if match_id not in self._in_progress and len(self._in_progress) < MAX_BACKLOG:
            self._in_progress[match_id] = asyncio.create_task(self._try(match_id))
        return self._in_progress.get(match_id)

    async def run(self) -> None:
        clock = self._settings.clock
        up_since = tidied = clock()
        # The first match should not wait for a worker to start and to import the games.
        with suppress(Refusal):
            for offer in list(self._settings.offers.values())[:1]:
                await self._workers.run(warm_up, self._settings.open_game, offer.rules[0])
        while True:
            now = clock()
            # After downtime, an awaited report gets its full time again.
            only_complete = now - up_since < self._settings.report_wait
            try:
                await self._sweep(now, only_complete)
                if now - tidied > TIDY_SECONDS and not only_complete:
                    tidied = now
                    await self._database.change(expire, now)
            except Unavailable:
                up_since = clock()
            except Exception:
                log.exception("the referee could not look for matches")
            await asyncio.sleep(SWEEP_SECONDS)

    def close(self) -> None:
        for task in self._in_progress.values():
            task.cancel()
        self._workers.close()

    async def _sweep(self, now: float, only_complete: bool) -> None:
        due = await self._database.query(due_matches, now - HEAD_START, only_complete, MAX_BACKLOG)
        if due and not only_complete:
            await self._take_roll()  # After a freeze, those who are here would seem to be gone.
            due = await self._database.change(keep_open_if_attended, due, now)
        for match_id in due:
            self.schedule(match_id)

    async def _try(self, match_id: bytes) -> None:
        try:
            async with self._turns:
                await self._rule(match_id)
        except (Refusal, *Unavailable) as error:
            log.warning("match %s waits: %s", match_id.hex(), error)
        except Exception:  # A mode's fault, or one that this node lacks. The evidence keeps.
            log.exception("match %s cannot be ruled on here", match_id.hex())
            with suppress(*Unavailable):
                later = self._settings.clock() + RETRY_SECONDS
                await self._database.change(postpone, match_id, later)
        finally:
            del self._in_progress[match_id]

    async def _rule(self, match_id: bytes) -> None:
        pending = await self._database.query(read_case, self._settings, match_id)
        if pending is None:
            return
        ruling = await self._workers.run(rule_on, pending.case, self._settings.open_game)
        if state := await asyncio.to_thread(self._settle, pending, ruling):
            sides = zip(pending.case.header.names, ruling.outcome.results, strict=True)
            who = ", ".join(f"{name} {result}" for name, result in sides)
            log.info("ruling on %s: %s (%s)", match_id.hex(), who, ruling.outcome.reason)
            self._on_settled(state)

    def _settle(self, pending: PendingCase, ruling: Ruling) -> MatchState | None:
        with self._database.write(Lock.BOARDS) as connection:
            return settlement.settle(connection, self._settings, pending, ruling)
