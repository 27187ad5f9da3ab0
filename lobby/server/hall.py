"""The players whose sockets this node holds.

One task takes all their comings and goings to the database and brings back their news, in batches,
so a thousand arrivals cost a few statements, and no player's news overtakes its request.
"""

import asyncio
import itertools
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from lobby.messages import FromLobby, Queue, Queued, Refusal, Ticket, Verdict
from lobby.server import keys, news, queueing
from lobby.server.accounts import Account
from lobby.server.database import Database, Lock, Unavailable
from lobby.server.queueing import Entry
from lobby.server.settings import Settings

MAX_SOCKETS_AN_ACCOUNT = 8
ROUND_SECONDS = 0.5
BEAT_SECONDS = 2
ROLL_CALL_SECONDS = 15
"""The host's commands run in another process, which on SQLite cannot ring the bell."""
NEWS_BATCH = 500

log = logging.getLogger("lobby")


@dataclass(eq=False, slots=True)
class Guest:
    account: Account
    socket: int
    send: Callable[[FromLobby], None]
    entry: Entry | None = None
    ticket: Ticket | None = None
    told_of_place: bool = False


@dataclass
class _Errands:
    joins: dict[Guest, Entry] = field(default_factory=dict)
    leaves: list[Entry] = field(default_factory=list)


class Hall:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.node = secrets.token_hex(8)
        self.guests: dict[int, list[Guest]] = {}
        self.waiting: set[Guest] = set()
        self._database = database
        self._settings = settings
        with database.write() as connection:
            self._signer = keys.relay_key(connection)
        self._sockets = itertools.count(secrets.randbits(62))
        self._errands = _Errands()
        self._woken: set[int] = set()
        self._stirred = asyncio.Event()

    def enter(self, account: Account, send: Callable[[FromLobby], None]) -> Guest:
        others = self.guests.setdefault(account.id, [])
        if len(others) >= MAX_SOCKETS_AN_ACCOUNT:
            raise Refusal("This account is connected too many times. Close another window.", 429)
        others.append(Guest(account, next(self._sockets), send))
        return others[-1]

    def queue(self, guest: Guest, asked: Queue) -> None:
        queueing.check(asked, self._settings)
        self.cancel(guest)
        guest.entry = self._errands.joins[guest] = Entry(guest.account, guest.socket, asked)
        self.waiting.add(guest)
        self._stirred.set()

    def cancel(self, guest: Guest) -> None:
        if guest.entry and guest in self.waiting:
            self._errands.joins.pop(guest, None)
            self._errands.leaves.append(guest.entry)
            self._stirred.set()
        self.waiting.discard(guest)
        guest.entry = guest.ticket = None
        guest.told_of_place = False

    def exit(self, guest: Guest) -> None:
        self.cancel(guest)
        others = self.guests[guest.account.id]
        others.remove(guest)
        if not others:
            del self.guests[guest.account.id]

    def wake(self, account_ids: list[int] | None) -> None:
        if here := self.guests.keys() if account_ids is None else self.guests.keys() & account_ids:
            self._woken.update(here)
            self._stirred.set()

    async def run(self) -> None:
        clock = asyncio.get_running_loop().time
        next_beat = next_round = 0.0
        next_roll_call = clock() + ROLL_CALL_SECONDS
        while True:
            self._stirred.clear()
            now, errands = clock(), self._errands
            if now >= next_roll_call:
                next_roll_call = now + ROLL_CALL_SECONDS
                self.wake(None)
            try:
                pairing = bool(errands.joins or (self.waiting and now >= next_round))
                if pairing or errands.leaves or now >= next_beat:
                    await self._run_errands(pairing)
                    next_beat, next_round = now + BEAT_SECONDS, now + ROUND_SECONDS
                await self._bring_news()
            except Exception as error:
                log.error("the queue waits: %r", error, exc_info=not isinstance(error, Unavailable))
                await asyncio.sleep(1)
                self.wake(None)
            with suppress(TimeoutError):
                async with asyncio.timeout(ROUND_SECONDS):
                    await self._stirred.wait()

    def close(self) -> None:
        with suppress(*Unavailable), self._database.write(Lock.QUEUE) as connection:
            queueing.retire(connection, self.node)

    async def _run_errands(self, pairing: bool) -> None:
        errands, self._errands = self._errands, _Errands()
        try:
            await asyncio.to_thread(self._change_queue, errands, len(self.guests), pairing)
        except Exception:
            wanted = {guest: e for guest, e in errands.joins.items() if guest.entry is e}
            self._errands.joins = wanted | self._errands.joins
            self._errands.leaves += errands.leaves
            raise

    def _change_queue(self, errands: _Errands, online: int, pairing: bool) -> None:
        with self._database.write(Lock.QUEUE) as connection:
            now = self._settings.clock()
            queueing.beat(connection, self.node, online, now)
            queueing.leave(connection, errands.leaves)
            queueing.join(connection, self.node, list(errands.joins.values()), now)
            if pairing and (made := queueing.pair_waiting(connection, self._settings, now)):
                log.info("arranged %d match%s", made, "es" * (made != 1))

    async def _bring_news(self) -> None:
        """One batch, so that the queue is not kept waiting behind thousands of tickets."""
        woken = [self._woken.pop() for _ in range(min(len(self._woken), NEWS_BATCH))]
        if self._woken:
            self._stirred.set()
        asking = [
            (guest, guest.entry)
            for account_id in woken
            for guest in self.guests.get(account_id, ())
            if guest.entry and guest not in self._errands.joins
        ]
        if not asking:
            return
        visits = [news.Visit(e.account.id, e.asked.key, bool(g.ticket)) for g, e in asking]
        told = await self._database.query(lambda c: list(news.gather(c, self._signer, visits)))
        for (guest, entry), messages in zip(asking, told, strict=True):
            if guest.entry is entry:
                for message in messages:
                    self._tell(guest, message)

    def _tell(self, guest: Guest, message: FromLobby) -> None:
        match message:
            case Queued() if guest.told_of_place:
                return
            case Queued():
                guest.told_of_place = True
            case Ticket():
                guest.ticket = message
                self.waiting.discard(guest)
            case Verdict():
                guest.entry = None
                self.waiting.discard(guest)
        guest.send(message)
