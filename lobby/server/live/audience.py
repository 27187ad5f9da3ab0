"""This node's viewers. All their work is done in rounds, a few viewers at a time."""

import asyncio
import secrets
from collections import Counter
from dataclasses import dataclass
from typing import Protocol

from sqlalchemy import Connection

from lobby import messages
from lobby.messages import Refusal, Refused
from lobby.messages.live import Admitted
from lobby.server.db.database import Database
from lobby.server.live import wishes
from lobby.server.live.failures import logged_failure
from lobby.server.live.shows import Show, note_viewers, update_shows
from lobby.server.live.wishes import ViewerWish
from lobby.server.settings import LobbySettings

ROUND_SECONDS = 1 / 3
COUNT_SECONDS = 2
VIEWERS_AT_ONCE = 25
"""Between these, the node's other sockets have their turn."""
MAX_SHOWS = 200
NEW_SHOWS_A_ROUND = 10
GONE_SECONDS = 5
"""For which a player must have left, before those who have seen a match of theirs are told."""
GONE = "The player whom you were following has left the lobby."
_ADMITTED = messages.encode(Admitted())
TOO_MANY_SHOWS = "The lobby is showing as many matches as it can. Try again in a moment."


class ViewerLine(Protocol):
    """A viewer's socket. Nothing here waits."""

    def offer(self, message: bytes) -> bool:
        """Send it, unless the viewer has yet to read what came before."""

    def part(self, last_message: bytes) -> None: ...


@dataclass(eq=False, slots=True)
class Viewer:
    line: ViewerLine
    wish: ViewerWish
    has_seen_one: bool = False
    show: Show | None = None
    edition: int = 0
    offset: int = 0


class Audience:
    def __init__(self, database: Database, settings: LobbySettings) -> None:
        self._database = database
        self._settings = settings
        self._node = secrets.token_hex(8)
        self._viewers: set[Viewer] = set()
        self._shows: dict[bytes, Show] = {}
        self._absent_since: dict[ViewerWish, float] = {}
        self._arrival = asyncio.Event()

    def __len__(self) -> int:
        return len(self._viewers)

    def join(self, viewer: Viewer) -> None:
        viewer.line.offer(_ADMITTED)
        self._viewers.add(viewer)
        self._arrival.set()

    def leave(self, viewer: Viewer) -> None:
        self._viewers.discard(viewer)

    async def run(self) -> None:
        await asyncio.gather(self._keep_showing(), self._keep_counting())

    async def _keep_showing(self) -> None:
        loop = asyncio.get_running_loop()
        while await self._arrival.wait():
            began = loop.time()
            with logged_failure("serve the viewers"):
                await self._round()
            if not (self._viewers or self._shows):
                self._arrival.clear()
            await asyncio.sleep(max(began + ROUND_SECONDS - loop.time(), ROUND_SECONDS / 4))

    async def _keep_counting(self) -> None:
        """Apart from the rounds, which so never wait for a write."""
        counted: Counter[bytes] = Counter()
        counted_at = 0.0
        while await self._arrival.wait():
            await asyncio.sleep(ROUND_SECONDS)
            now, counts = self._settings.clock(), self._counts()
            if counts.keys() != counted.keys() or (counts and now - counted_at > COUNT_SECONDS):
                with logged_failure("count the viewers"):
                    await self._database.change(note_viewers, self._node, counts, now)
                    counted, counted_at = counts, now

    def _counts(self) -> Counter[bytes]:
        return Counter(viewer.show.match_id for viewer in self._viewers if viewer.show)

    async def _round(self) -> None:
        watched = self._counts()
        self._shows = {key: show for key, show in self._shows.items() if key in watched}
        waiting = {viewer.wish for viewer in self._viewers if viewer.show is None}
        granted = await self._database.query(self._read, waiting)
        for number, viewer in enumerate(list(self._viewers), 1):
            if viewer.show is None:
                self._seat(viewer, granted.get(viewer.wish))
            if viewer.show:
                self._serve(viewer, viewer.show)
            if number % VIEWERS_AT_ONCE == 0:
                await asyncio.sleep(0)

    def _read(
        self, connection: Connection, waiting: set[ViewerWish]
    ) -> dict[ViewerWish, Show | Refusal]:
        """On another thread, while the round waits."""
        now, room = self._settings.clock(), len(self._shows) + NEW_SHOWS_A_ROUND
        granted: dict[ViewerWish, Show | Refusal] = {}
        for wish, answer in wishes.grant(connection, waiting, now).items():
            if isinstance(answer, Refusal):
                granted[wish] = answer
            elif show := self._shows.get(answer):
                if wish.match_id or not show.closing:  # A follower has seen that one end.
                    granted[wish] = show
            elif len(self._shows) >= MAX_SHOWS:
                granted[wish] = Refusal(TOO_MANY_SHOWS, 503)
            elif len(self._shows) < room:
                show = Show(connection, answer, self._settings.release, now)
                granted[wish] = self._shows[answer] = show
        absent = wishes.absent_players(connection, waiting - granted.keys(), now)
        self._absent_since = {wish: self._absent_since.get(wish, now) for wish in absent}
        if unfinished := [show for show in self._shows.values() if not show.closing]:
            update_shows(connection, unfinished, now)
        return granted

    def _seat(self, viewer: Viewer, answer: Show | Refusal | None) -> None:
        now = self._settings.clock()
        if viewer.has_seen_one and now - self._absent_since.get(viewer.wish, now) > GONE_SECONDS:
            answer = Refusal(GONE, 410)
        if isinstance(answer, Refusal):
            self.leave(viewer)
            refuse(viewer.line, answer)
        elif answer and viewer.line.offer(answer.opening):
            viewer.show, viewer.edition, viewer.offset = answer, answer.replay.edition, 0

    def _serve(self, viewer: Viewer, show: Show) -> None:
        if viewer.edition != show.replay.edition:
            viewer.edition, viewer.offset = show.replay.edition, 0
        if viewer.offset < len(show.replay.data):
            message, end = show.piece(viewer.offset)
            if viewer.line.offer(message):
                viewer.offset = end
        if show.closing and viewer.offset == len(show.replay.data):
            if viewer.wish.match_id:
                self.leave(viewer)
                viewer.line.part(show.closing)
            elif viewer.line.offer(show.closing):
                viewer.show, viewer.has_seen_one = None, True


def refuse(line: ViewerLine, refusal: Refusal) -> None:
    line.part(messages.encode(Refused(str(refusal), refusal.status)))
