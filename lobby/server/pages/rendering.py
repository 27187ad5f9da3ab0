"""Templates into responses. A page runs no script and loads nothing but the site's style sheet."""

import hashlib
from datetime import UTC, datetime
from pathlib import Path

import jinja2
from fastapi.responses import HTMLResponse, Response

from lobby.server.pages.chart import chart
from lobby.server.pages.pixels import emblem, lettering
from lobby.server.settings import Settings
from netcode.game import TICK_RATE

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
_HERE = Path(__file__).parent


class Renderer:
    def __init__(self, settings: Settings) -> None:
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
            style_version=hashlib.sha256(self._style).hexdigest()[:8],
            chart=chart,
        )
        self._templates.filters.update(
            lettering=lettering, emblem=emblem, date=_date, duration=_duration, number="{:,}".format
        )

    def page(self, template: str, status: int = 200, **values: object) -> HTMLResponse:
        text = self._templates.get_template(f"{template}.html").render(values)
        return HTMLResponse(text, status, HEADERS)

    def missing(self, sentence: str) -> HTMLResponse:
        return self.page("missing", 404, sentence=sentence)

    def style(self) -> Response:
        # Pages ask for it by its hash.
        headers = HEADERS | {"Cache-Control": "max-age=31536000, immutable"}
        return Response(self._style, media_type="text/css", headers=headers)

    def icon(self) -> Response:
        headers = HEADERS | {"Cache-Control": "max-age=86400"}
        return Response((_HERE / "icon.svg").read_bytes(), 200, headers, "image/svg+xml")


def _date(seconds: float, with_time: bool = False) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d" + " %H:%M UTC" * with_time)


def _duration(ticks: int) -> str:
    return "{}:{:02}".format(*divmod(ticks // TICK_RATE, 60))
