"""A refusal as a page, for somebody who came with a browser."""

from fastapi import Request, Response

from lobby.messages import Refusal
from lobby.server.pages.rendering import Renderer, root_of


def is_browsing(request: Request) -> bool:
    """Programs take `*/*` or JSON. Only a browser that is opening a page names HTML."""
    return request.method == "GET" and "text/html" in request.headers.get("accept", "")


def refusal_page(show: Renderer, request: Request, refusal: Refusal) -> Response:
    if refusal.status == 404:
        return show.missing(str(refusal), root_of(request))
    return show.page("refused", refusal.status, refusal=refusal, root=root_of(request))
