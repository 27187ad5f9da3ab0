"""Brings each match to judgement when its time comes, on whichever node gets there first.

Two nodes may judge one match, and a node may die while judging. Neither matters: a match stays due
until the one transaction that settles it.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from lobby.messages import Refusal
from lobby.server import settlement
from lobby.server.database import Database, Lock, Unavailable
from lobby.server.judge import Ruling, judge, warm_up
from lobby.server.settings import Settings
from lobby.server.tables import State
from lobby.server.workers import MAX_BACKLOG, Workers

SWEEP_SECONDS = 0.5
HEAD_START = 1.0
"""For the node that took the last report, before the others look."""
RETRY_SECONDS = 60
TIDY_SECONDS = 60

log = logging.getLogger("lobby")


class Referee:
    def __init__(
        self, database: Database, settings: Settings, on_settled: Callable[[State], None]
    ) -> None:
        self.cases: dict[bytes, asyncio.Task[None]] = {}
        self._database = database
        self._settings = settings
        self._on_settled = on_settled
        self._workers = Workers(settings.workers)
        self._turns = asyncio.Semaphore(settings.workers + 1)

    def take_up(self, match_id: bytes) -> asyncio.Task[None] | None:
        """Judge a match if it is due. None while overloaded: a later sweep will find it."""
        if match_id not in self.cases and len(self.cases) < MAX_BACKLOG:
            self.cases[match_id] = asyncio.create_task(self._try(match_id))
        return self.cases.get(match_id)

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
            only_ripe = now - up_since < self._settings.report_wait
            try:
                for match_id in await self._database.query(
                    settlement.due_matches, now - HEAD_START, only_ripe, MAX_BACKLOG
                ):
                    self.take_up(match_id)
                if now - tidied > TIDY_SECONDS and not only_ripe:
                    tidied = now
                    await self._database.change(settlement.forget_unplayed, now)
            except Unavailable:
                up_since = clock()
            except Exception:
                log.exception("the referee could not look for matches")
            await asyncio.sleep(SWEEP_SECONDS)

    def close(self) -> None:
        for task in self.cases.values():
            task.cancel()
        self._workers.close()

    async def _try(self, match_id: bytes) -> None:
        try:
            async with self._turns:
                await self._judge(match_id)
        except (Refusal, *Unavailable) as error:
            log.warning("match %s waits: %s", match_id.hex(), error)
        except Exception:  # A mode's fault, or one that this node lacks. The evidence keeps.
            log.exception("match %s cannot be judged here", match_id.hex())
            with suppress(*Unavailable):
                later = self._settings.clock() + RETRY_SECONDS
                await self._database.change(settlement.postpone, match_id, later)
        finally:
            del self.cases[match_id]

    async def _judge(self, match_id: bytes) -> None:
        docket = await self._database.query(settlement.read_case, self._settings, match_id)
        if docket is None:
            return
        ruling = await self._workers.run(judge, docket.case, self._settings.open_game)
        if state := await asyncio.to_thread(self._settle, docket, ruling):
            sides = zip(docket.case.header.names, ruling.outcome.results, strict=True)
            who = ", ".join(f"{name} {result}" for name, result in sides)
            log.info("match %s %s: %s (%s)", match_id.hex(), state, who, ruling.outcome.reason)
            self._on_settled(state)

    def _settle(self, docket: settlement.Docket, ruling: Ruling) -> State | None:
        with self._database.write(Lock.BOARDS) as connection:
            return settlement.settle(connection, self._settings, docket, ruling)
