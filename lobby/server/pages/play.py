"""The two pages in which the game itself runs: to play, and in a frame to watch."""

from fastapi import APIRouter, Request
from fastapi.responses import Response

from lobby.server.browser_client import BrowserClient, BrowserWait
from lobby.server.pages.rendering import Renderer
from lobby.server.settings import LobbySettings

_POLICY = (
    "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self'; img-src 'self'; "
    "font-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors "
)


def add_game_pages(site: APIRouter, settings: LobbySettings, show: Renderer) -> None:
    def page(request: Request, is_viewer: bool) -> Response:
        client = settings.browser_client()
        if isinstance(client, BrowserClient):
            errand = {k: v for k, v in request.query_params.items() if k in ("mode", "c", "t")}
            shown = show.page("play", client=client, is_viewer=is_viewer, errand=errand)
        else:
            shown = show.page("no_browser", 503, is_fetching=client is BrowserWait.FETCHING)
            shown.headers["Refresh"] = "3" if client is BrowserWait.FETCHING else "15"
        # A frame round /play would let another site aim a visitor's clicks.
        shown.headers["Content-Security-Policy"] = _POLICY + ("'self'" if is_viewer else "'none'")
        shown.headers["Cache-Control"] = "no-store"
        return shown

    @site.get("/play")
    def play(request: Request) -> Response:
        return page(request, is_viewer=False)

    @site.get("/viewer")
    def viewer(request: Request) -> Response:
        return page(request, is_viewer=True)
