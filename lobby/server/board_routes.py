"""The routes that need no login."""

import json
import re
from dataclasses import asdict

import sqlalchemy as sa
from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from lobby.messages import API_VERSION, Refusal, Standing
from lobby.server import boards, queueing
from lobby.server.node import Node
from lobby.server.tables import State

JSON = "application/json"
_MODE = {"name": "mode", "in": "query", "schema": {"type": "string"}}


def router(node: Node) -> APIRouter:
    routes = APIRouter(tags=["boards"])
    database, settings = node.database, node.settings

    # The parameter is read by hand, because declaring it costs more than the rest of the route.
    @routes.get(
        "/leaderboard", response_model=list[Standing], openapi_extra={"parameters": [_MODE]}
    )
    async def leaderboard(request: Request) -> Response:
        """The top ten of a mode; with none named, of the lobby's main one."""
        mode = request.query_params.get("mode") or next(iter(settings.offers), "")
        if mode not in settings.offers:
            raise Refusal(f"No such board. There are: {', '.join(settings.offers)}.", 404, "mode")

        async def top_ten() -> bytes:
            return json.dumps([asdict(s) for s in await database.query(boards.top, mode)]).encode()

        return Response(await node.cached(f"top of {mode}", top_ten), media_type=JSON)

    @routes.get("/online")
    async def online() -> Response:
        """How many players are connected, how many wait for each mode, and the modes on offer."""

        async def count() -> bytes:
            connected, waiting = await database.query(queueing.presence, settings.clock())
            said = {"online": connected, "waiting": waiting, "modes": list(settings.offers)}
            return json.dumps(said).encode()

        return Response(await node.cached("online", count), media_type=JSON)

    @routes.get("/username/{name}")
    async def find_user(name: str) -> dict[str, int]:
        """A player's id. Letter case does not matter."""
        if (found := await database.query(boards.player_id, name)) is None:
            raise Refusal("No player has that name.", 404, "name")
        return {"id": found}

    @routes.get("/user/{id}")
    async def user(id: int) -> boards.Player:
        """By mode, a player's rank, rating or top score, and wins; and the recent matches."""
        if (found := await database.query(boards.player, id)) is None:
            raise Refusal("No player has that id.", 404, "id")
        return found

    @routes.get("/match/{id}")
    async def match(id: str) -> boards.Match:
        """A settled match."""
        found = await database.query(boards.find_matches, [_match_id(id)])
        if not found or found[0].state is State.OPEN:
            raise _no_match()
        return found[0]

    @routes.get("/replay/{id}")
    async def replay(id: str) -> Response:
        """The replay of a settled match, as the referee put it together."""
        if (data := await database.query(boards.replay, _match_id(id))) is None:
            raise _no_match()
        headers = {"content-disposition": f'attachment; filename="{id}.swars"'}
        return Response(data, headers=headers, media_type="application/octet-stream")

    @routes.get("/healthz", tags=["hosting"])
    async def health() -> dict[str, str | int]:
        """Status 200 while this node can reach its database, and otherwise 503."""
        await database.query(lambda connection: connection.scalar(sa.select(1)))
        return {"status": "ok", "release": settings.release, "api": API_VERSION}

    @routes.get("/metrics", tags=["hosting"])
    async def metrics() -> Response:
        """This node's figures, for Prometheus."""
        return Response(generate_latest(node.metrics), media_type=CONTENT_TYPE_LATEST)

    return routes


def _match_id(text: str) -> bytes:
    if not re.fullmatch("[0-9a-f]{32}", text):
        raise _no_match()
    return bytes.fromhex(text)


def _no_match() -> Refusal:
    return Refusal("No settled match has that id.", 404, "id")
