"""A duel with no lobby: on the local network, through a shared folder, or both."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from netcode.agreement import Player
from netcode.discovery import Discovery
from netcode.gallery import Gallery
from netcode.keys import room_key
from netcode.links.folder import MAX_ROUND_TRIP, FolderLink
from netcode.links.link import Kind, Link, LinkError
from netcode.peer import PREDICTION_LIMIT, SLOW_PREDICTION_LIMIT, Peer
from netcode.session import Session
from swars.client import advice
from swars.client.bookmark import Bookmark
from swars.client.duel import DuelDriver
from swars.client.ports import (
    NETWORK,
    WATCH_OFFSET,
    bind_host,
    network_links,
    on_port,
    standing_endpoints,
)
from swars.client.request import Request
from swars.client.seat import Seat
from swars.client.snapshot import Snapshot
from swars.modes.registry import open_game


class LanDriver(DuelDriver):
    """May raise LinkError or RulesError."""

    def __init__(self, request: Request) -> None:
        self._key = key = room_key(request.room)
        name = request.name or f"Player {request.slot + 1}"
        me = Player(request.slot, name, request.rules(), int(time.time() - time.perf_counter()))
        networked = bool(request.links & NETWORK)
        standing = standing_endpoints(request) if networked else []
        links = network_links(request, key)
        self._folder, folder_problem = _open_folder(request, key, is_only_link=not networked)
        self._folder_told: set[str] = set()
        self._bookmark: Bookmark | None
        self._bookmark, rejoin = Bookmark.find(request, key) or (None, None)
        super().__init__(
            request,
            Session(me, key, open_game, rejoin),
            [*links, self._folder] if self._folder else links,
            Discovery(bind_host(request)) if networked else None,
            standing,
        )
        self._gallery: Gallery | None = None
        self._publish_ports(links)
        if folder_problem:
            self.notify(f"{folder_problem} Using the network alone.")

    def update(self, now: float) -> Snapshot:
        if self._folder:
            self._heed(self._folder)
        snapshot = super().update(now)
        if snapshot.outcome and self._bookmark:
            self._bookmark.discard()
            self._bookmark = None
        return snapshot

    def close(self) -> None:
        super().close()
        if self._gallery:
            self._gallery.close()
        if self._bookmark:
            self._bookmark.release()

    def waiting_lines(self, waited: float, now: float) -> tuple[str, ...]:
        session = self.session
        neighbours = session.rendezvous.neighbours.around(now)
        obstacles = advice.obstacles(session.rendezvous.me, neighbours)
        lines = [advice.headline(self.request), *obstacles]
        if session.connection:
            return (lines[0],)
        if waited >= min(advice.ADVISE_AFTER_SECONDS, self.request.wait or float("inf")):
            lines += advice.what_was_tried(
                self.request, session.endpoints, neighbours, self._folder
            )
        return tuple(lines)

    def new_seat(self, peer: Peer[Any], replay: Path) -> Seat:
        if earlier := self._bookmark:
            if peer.resumed:
                replay = earlier.replay
                self.notify("Rejoined the match.")
            elif earlier.replay == replay:
                with suppress(OSError):  # The interrupted match keeps its replay.
                    replay.replace(replay.with_stem(f"{replay.stem}-unfinished"))
            earlier.discard()
        copy_to = None
        if self._gallery:
            self._gallery.begin_match()
            copy_to = self._gallery.write
        seat = Seat(self.request, peer.header, peer.slot, peer.timeline.confirmed, replay, copy_to)
        self._bookmark = Bookmark(replay)
        if self.session.latchkey and seat.replay:
            self._bookmark.save(self.request, self._key, self.session.latchkey)
        return seat

    def _publish_ports(self, links: list[Link]) -> None:
        ports = {link.kind: link.port for link in links}
        if Kind.ZMQ in ports:
            open_gallery = partial(Gallery, self._key, bind_host(self.request))
            self._gallery = on_port(ports[Kind.ZMQ] + WATCH_OFFSET, open_gallery)
        self.session.rendezvous.me = replace(
            self.session.rendezvous.me,
            zmq_port=ports.get(Kind.ZMQ, 0),
            udp_port=ports.get(Kind.UDP, 0),
            watch_port=self._gallery.port if self._gallery else 0,
        )
        asked = self.request.port
        if other := next((port for port in ports.values() if asked not in (None, port)), None):
            self.notify(f"Port {asked} is taken or forbidden, so this game uses port {other}.")

    def _heed(self, folder: FolderLink) -> None:
        if peer := self.session.peer:
            peer.prediction_limit = SLOW_PREDICTION_LIMIT if folder.slow else PREDICTION_LIMIT
        if problem := folder.problem:
            self._tell_once(problem, problem)
        if (round_trip := folder.round_trip) and folder.slow:
            verdict = advice.folder_verdict(round_trip, slow=True)
            if round_trip > MAX_ROUND_TRIP and self.session.links == Kind.FOLDER and not peer:
                self.session.failure = verdict
            else:
                self._tell_once("slow", verdict)

    def _tell_once(self, subject: str, notice: str) -> None:
        if subject not in self._folder_told:
            self._folder_told.add(subject)
            self.notify(notice)


def _open_folder(
    request: Request, key: bytes, is_only_link: bool
) -> tuple[FolderLink | None, str | None]:
    """The link, or why there is none. That stops the game only if it has no other link."""
    if request.folder is None or Kind.FOLDER not in request.links:
        if is_only_link:
            raise LinkError("There is no link to play on. Give --folder, or another --link.")
        return None, None
    try:
        return FolderLink(key, request.folder), None
    except LinkError as error:
        if is_only_link:
            raise
        return None, str(error)
