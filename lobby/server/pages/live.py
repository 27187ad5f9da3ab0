"""A match that is on now: in a frame where browsers can run the game, and always in words."""

from fastapi import APIRouter, Request
from fastapi.responses import Response
from sqlalchemy import Connection

from lobby.messages.live import LiveMatch
from lobby.server.boards import leaderboard
from lobby.server.db.database import Database
from lobby.server.live.listing import live_matches
from lobby.server.pages.joining import invitation_for
from lobby.server.pages.queries import guests_among
from lobby.server.pages.rendering import Renderer, root_of
from lobby.server.settings import LobbySettings

REFRESH = {"Refresh": "5", "Cache-Control": "no-store"}
MATCHES_ON_TV = 11


class LivePages:
    def __init__(self, database: Database, settings: LobbySettings, show: Renderer) -> None:
        self._database = database
        self._settings = settings
        self._show = show

    def add_to(self, site: APIRouter) -> None:
        @site.get("/tv")
        def tv(request: Request) -> Response:
            with self._database.read() as connection:
                on_now = live_matches(connection, self._settings.clock(), MATCHES_ON_TV)
                return self.page(connection, request, on_now, is_tv=True)

    def page(
        self, connection: Connection, request: Request, on_now: list[LiveMatch], is_tv: bool = False
    ) -> Response:
        """The first match in full, and the rest as a list."""
        names = [side.username for match in on_now for side in match.players]
        board, has_game = next(iter(self._settings.offers), ""), self._show.has_game
        page = (self._show.lively_page if has_game else self._show.page)(
            "live",
            top_ten=leaderboard.top(connection, board) if is_tv and has_game else [],
            on_now=on_now,
            is_tv=is_tv,
            live_guests=guests_among(connection, names),
            invitation=invitation_for(request, self._settings),
            root=root_of(request),
        )
        page.headers["Cache-Control"] = "no-store"
        return page if has_game else refreshing(page)  # A reload would start the frame again.


def refreshing(page: Response) -> Response:
    page.headers.update(REFRESH)
    return page
