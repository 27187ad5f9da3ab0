"""The lobby as an ASGI application."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from lobby.messages import Refusal
from lobby.server import account_routes, board_routes, pages, play_routes
from lobby.server.database import Database, Unavailable
from lobby.server.gate import Gate, refusal_response
from lobby.server.node import Node
from lobby.server.settings import Settings
from lobby.server.sockets import Reception


class Error(BaseModel):
    error: str
    field: str | None


def create_app(database: Database, settings: Settings) -> FastAPI:
    """The database must have been migrated."""
    node = Node(database, settings)
    app = FastAPI(
        title="Lobby",
        version=settings.release,
        lifespan=node.running,
        docs_url=None,  # FastAPI's own pages load scripts from other hosts; pages/ has ours.
        redoc_url=None,
        responses={"4XX": {"model": Error, "description": "Refused"}},
    )
    app.state.node = node
    app.router.add_websocket_route("/socket", Reception(node).serve)
    for routes in (board_routes, account_routes, play_routes):
        app.include_router(routes.router(node))
    app.include_router(pages.router(database, settings))
    for kind in (Refusal, RequestValidationError, HTTPException, *Unavailable):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Gate, node=node)
    return app


async def _explain(request: Request, error: Exception) -> Response:
    """Every error has one shape, and none repeats what was sent: that may be a password."""
    match error:
        case Refusal():
            refusal = error
        case HTTPException():
            refusal = Refusal(f"{error.detail}.", error.status_code)
        case RequestValidationError():
            first = error.errors()[0]
            if len(first["loc"]) > 1 and isinstance(field := first["loc"][1], str):
                refusal = Refusal(f"{field}: {first['msg']}.", field=field)
            else:
                refusal = Refusal("Send a JSON object, with Content-Type: application/json.")
        case _:
            refusal = Refusal("The lobby cannot reach its database. Try again in a moment.", 503)
    return refusal_response(refusal)
