"""The website's addresses."""

import re

from fastapi import APIRouter, Request
from fastapi.responses import Response

from lobby.server import boards, queueing
from lobby.server.database import Database
from lobby.server.pages import queries
from lobby.server.pages.rendering import Renderer
from lobby.server.ranks import board_size
from lobby.server.settings import Settings

MAX_SEARCH = 40
_NO_BOARD = "This lobby has no board for that mode."


def router(database: Database, settings: Settings) -> APIRouter:
    """Its routes are not async, so they query and render off the event loop."""
    site = APIRouter(include_in_schema=False)
    show = Renderer(settings)
    main_board = next(iter(settings.offers), "")

    @site.get("/")
    def high_scores(mode: str = main_board) -> Response:
        if mode not in settings.offers:
            return show.missing(_NO_BOARD)
        with database.read() as connection:
            lines, size = boards.top(connection, mode), board_size(connection, mode)
            online, waiting = queueing.presence(connection, settings.clock())
        return show.page("top", mode=mode, lines=lines, size=size, online=online, waiting=waiting)

    @site.get("/ranking")
    def ranking(mode: str = main_board, name: str = "", after: str = "") -> Response:
        if mode not in settings.offers:
            return show.missing(_NO_BOARD)
        name = name.strip()[:MAX_SEARCH]
        place = re.fullmatch(r"([0-9]{1,10})_([0-9]{1,10})", after)
        if after and not (place and int(place[2]) <= boards.MAX_ID):
            return show.missing("The ranking has no such page.")
        with database.read() as connection:
            if name:
                found = queries.search(connection, mode, name)
                return show.page("search", mode=mode, name=name, found=found)
            page = queries.ranking(connection, mode, place and (int(place[1]), int(place[2])))
            size = board_size(connection, mode)
        return show.page("ranking", mode=mode, name="", page=page, size=size, first=not after)

    @site.get("/players/{name}")
    def player(name: str) -> Response:
        with database.read() as connection:
            account_id = boards.player_id(connection, name)
            found = None if account_id is None else boards.player(connection, account_id)
            if found is None:
                return show.missing("No player here has that name.")
            progress = queries.progress(connection, found.id)
        return show.page("player", player=found, progress=progress)

    @site.get("/matches/{match_id}")
    def match(match_id: str) -> Response:
        if re.fullmatch(r"[0-9a-fA-F]{32}", match_id):
            with database.read() as connection:
                for found in boards.find_matches(connection, [bytes.fromhex(match_id)]):
                    return show.page("match", match=found)
        return show.missing("No such match was played here.")

    @site.get("/docs")
    def api(request: Request) -> Response:
        return show.page("api", api=request.app.openapi())

    site.get("/site.css")(show.style)
    site.get("/icon.svg")(show.icon)
    return site
