"""Templates into responses. A page runs no script and loads nothing but the site's style sheet."""

import hashlib
import json
from datetime import UTC, datetime
from pathlib import Path

import jinja2
from fastapi import Request
from fastapi.responses import HTMLResponse, Response

from lobby.server.boards.names import is_stand_in
from lobby.server.pages.chart import chart
from lobby.server.pages.joining import argument
from lobby.server.pages.pixels import emblem, lettering
from lobby.server.settings import LobbySettings
from netcode.game import TICK_RATE

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
_HERE = Path(__file__).parent


class Renderer:
    def __init__(self, settings: LobbySettings) -> None:
        self._style = (_HERE / "site.css").read_bytes()
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(_HERE / "templates"),
            autoescape=True,
            auto_reload=False,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.globals.update(
            offers=settings.offers,
            release=settings.release,
            guests=settings.guests,
            signup=settings.signup,
            announced_as=settings.announced_as,
            style_version=hashlib.sha256(self._style).hexdigest()[:8],
            chart=chart,
            # Links are relative, so that they hold under a proxy's path prefix.
            root="./",
        )
        self._templates.filters.update(
            lettering=lettering,
            emblem=emblem,
            date=_date,
            duration=_duration,
            minutes=_minutes,
            number="{:,}".format,
            argument=argument,
            json=json.dumps,
        )
        self._templates.tests.update(stand_in=is_stand_in)

    def page(self, template: str, status: int = 200, **values: object) -> HTMLResponse:
        text = self._templates.get_template(f"{template}.html").render(values)
        return HTMLResponse(text, status, HEADERS)

    def missing(self, sentence: str, root: str = "./") -> HTMLResponse:
        return self.page("missing", 404, sentence=sentence, root=root)

    def style(self) -> Response:
        # Pages ask for it by its hash.
        headers = HEADERS | {"Cache-Control": "max-age=31536000, immutable"}
        return Response(self._style, media_type="text/css", headers=headers)

    def icon(self) -> Response:
        headers = HEADERS | {"Cache-Control": "max-age=86400"}
        return Response((_HERE / "icon.svg").read_bytes(), 200, headers, "image/svg+xml")


def root_of(request: Request) -> str:
    """The way from any address up to the front page. To a browser, %2F divides nothing."""
    escaped = request.scope["raw_path"].lower().count(b"%2f")
    return "../" * (request.scope["path"].count("/") - escaped - 1) or "./"


def _date(seconds: float, with_time: bool = False) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d" + " %H:%M UTC" * with_time)


def _duration(ticks: int) -> str:
    return _minutes(ticks // TICK_RATE)


def _minutes(seconds: int) -> str:
    return "{}:{:02}".format(*divmod(seconds, 60))
