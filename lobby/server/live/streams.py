"""Takes what this node's players stream, in rounds, so that no socket waits for the database."""

import asyncio
from dataclasses import dataclass, field
from itertools import islice

from lobby.messages import Ticket
from lobby.messages.live import FASTEST_STREAM, LiveRecords, StreamFrom, StreamPace
from lobby.server.db.database import Database
from lobby.server.live import storage
from lobby.server.live.failures import logged_failure
from lobby.server.matchmaking.players import ConnectedPlayer
from lobby.server.settings import LobbySettings

ROUND_SECONDS = 0.1
CLEAR_UP_SECONDS = 3
STREAMS_A_ROUND = 500
MAX_UNSTORED = 8
"""Of one player's messages. After a gap it is told where to start again."""
UNWATCHED_A_SECOND = 200
"""About so many messages, however many matches a node has that nobody is watching."""


@dataclass
class _Streamer:
    ticket: Ticket
    pace: float = FASTEST_STREAM
    """0 once the stream is stopped."""
    unstored: list[LiveRecords] = field(default_factory=list)
    unstored_bytes: int = 0


class StreamIntake:
    def __init__(self, database: Database, settings: LobbySettings) -> None:
        self._database = database
        self._clock = settings.clock
        self._streamers: dict[ConnectedPlayer, _Streamer] = {}
        self._due: dict[ConnectedPlayer, _Streamer] = {}
        self._watched: set[bytes] = set()
        self._arrival = asyncio.Event()

    def take(self, player: ConnectedPlayer, said: LiveRecords, size: int) -> None:
        """A bad stream is stopped, and never costs the socket, which the referee needs."""
        ticket = player.ticket
        if ticket is None or said.match != ticket.header.match_id:
            player.tell(StreamPace(said.match[:16], 0.0))
            return
        streamer = self._streamers.get(player)
        if streamer is None or streamer.ticket is not ticket:
            streamer = self._streamers[player] = _Streamer(ticket)
        if streamer.unstored_bytes + size > storage.allowance(ticket, self._clock()):
            self._set_pace(player, streamer, 0.0)
        if streamer.pace and len(streamer.unstored) < MAX_UNSTORED:
            streamer.unstored.append(said)
            streamer.unstored_bytes += size
            self._due[player] = streamer
            self._arrival.set()

    async def run(self) -> None:
        await asyncio.gather(self._keep_storing(), self._keep_pacing(), self._keep_clearing_up())

    async def _keep_storing(self) -> None:
        while await self._arrival.wait():
            with logged_failure("store the live streams"):
                await self._store()
            if not self._due:
                self._arrival.clear()
            await asyncio.sleep(ROUND_SECONDS)

    async def _keep_pacing(self) -> None:
        while True:
            await asyncio.sleep(FASTEST_STREAM)
            self._streamers = {p: s for p, s in self._streamers.items() if p.ticket is s.ticket}
            if self._unwatched_pace() > FASTEST_STREAM:
                with logged_failure("read who is watching"):
                    now = self._clock()
                    self._watched = await self._database.query(storage.watched_matches, now)
            self._pace(self._streamers)

    async def _keep_clearing_up(self) -> None:
        while True:
            await asyncio.sleep(CLEAR_UP_SECONDS)
            with logged_failure("clear up after live matches"):
                await asyncio.to_thread(storage.clear_up, self._database, self._clock())

    async def _store(self) -> None:
        due = {p: self._due.pop(p) for p in list(islice(self._due, STREAMS_A_ROUND))}
        self._pace(due)
        deliveries = [storage.Delivery(s.ticket, s.unstored, s.pace) for s in due.values()]
        for streamer in due.values():
            streamer.unstored, streamer.unstored_bytes = [], 0
        answers = await asyncio.to_thread(storage.store, self._database, deliveries, self._clock())
        for (player, streamer), frontiers in zip(due.items(), answers, strict=True):
            if frontiers is None:
                self._set_pace(player, streamer, 0.0)
            elif frontiers:
                player.tell(StreamFrom(streamer.ticket.header.match_id, frontiers))

    def _unwatched_pace(self) -> float:
        """In steps that double, so that it seldom changes."""
        pace = FASTEST_STREAM
        while len(self._streamers) > pace * UNWATCHED_A_SECOND:
            pace *= 2
        return pace

    def _pace(self, streamers: dict[ConnectedPlayer, _Streamer]) -> None:
        slow = self._unwatched_pace()
        for player, streamer in streamers.items():
            if streamer.pace:
                watched = streamer.ticket.header.match_id in self._watched
                self._set_pace(player, streamer, FASTEST_STREAM if watched else slow)

    def _set_pace(self, player: ConnectedPlayer, streamer: _Streamer, pace: float) -> None:
        if pace != streamer.pace and player.activity:
            streamer.pace = pace
            player.tell(StreamPace(streamer.ticket.header.match_id, pace))
