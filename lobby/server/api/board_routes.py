"""The routes that need no login."""

import json
import re
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from lobby.messages import API_VERSION, Refusal, Standing
from lobby.server.api.node import Node
from lobby.server.boards import profiles, results
from lobby.server.boards.leaderboard import top
from lobby.server.matchmaking import presence

JSON = "application/json"
REPLAY = "application/octet-stream"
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
            return json.dumps([asdict(s) for s in await database.query(top, mode)]).encode()

        return Response(await node.cached(f"top of {mode}", top_ten), media_type=JSON)

    @routes.get("/online")
    async def online() -> Response:
        """Players `online`, those `waiting` by mode, the `modes`, and `guests` and `signup`.

        A room that browsers can play at also gives their address, as `website`.
        """

        async def count() -> bytes:
            connected, waiting = await database.query(presence.counts, settings.clock())
            said = {"online": connected, "waiting": waiting, "modes": list(settings.offers)}
            said |= {"guests": settings.guests, "signup": settings.signup}
            if settings.browser_url and settings.has_browser_client:
                said["website"] = settings.browser_url
            return json.dumps(said).encode()

        return Response(await node.cached("online", count), media_type=JSON)

    @routes.get("/username/{name}")
    async def find_user(name: str) -> dict[str, int]:
        """A player's id. Letter case does not matter."""
        if (found := await database.query(profiles.player_id, name)) is None:
            raise Refusal("No player has that name.", 404, "name")
        return {"id": found}

    @routes.get("/user/{id}")
    async def user(id: int) -> profiles.PlayerProfile:
        """By mode, a player's rank, rating or top score, and wins; and the recent matches."""
        if (found := await database.query(profiles.player, id)) is None:
            raise Refusal("No player has that id.", 404, "id")
        return found

    @routes.get("/match/{id}")
    async def match(id: str) -> results.MatchSummary:
        """A settled match."""
        found = await database.query(results.find_matches, [_match_id(id)])
        if not found or not found[0].state.is_closed:
            raise _no_match()
        return found[0]

    @routes.get("/replay/{id}", response_class=Response, responses=_gives(REPLAY))
    async def replay(id: str) -> Response:
        """The replay of a settled match, as the referee put it together."""
        if (data := await database.query(results.replay, _match_id(id))) is None:
            raise _no_match()
        headers = {"content-disposition": f'attachment; filename="{id}.swars"'}
        return Response(data, headers=headers, media_type=REPLAY)

    @routes.get("/healthz", tags=["hosting"])
    async def health() -> Response:
        """Each check of this node, as `ok` or what is wrong. The status is 503 if anything is."""
        problems = await node.health.problems()
        checks = {name: problem or "ok" for name, problem in problems.items()}
        said = {"status": "ok", "release": settings.release, "api": API_VERSION, "checks": checks}
        if error := " ".join(dict.fromkeys(filter(None, problems.values()))):
            return JSONResponse(said | {"status": "unhealthy", "error": error, "field": None}, 503)
        return JSONResponse(said)

    @routes.get("/relays", tags=["hosting"])
    async def relays() -> list[dict[str, str | None]]:
        """Each relay's `address`, as a ticket gives it, and any `problem` that this node sees."""
        watch = node.relays
        return [
            {"address": watch.for_players(name), "problem": watch.problem_of(name)}
            for name in settings.relays
        ]

    @routes.get(
        "/metrics", tags=["hosting"], response_class=Response, responses=_gives("text/plain")
    )
    async def metrics() -> Response:
        """This node's figures, for Prometheus."""
        return Response(generate_latest(node.metrics), media_type=CONTENT_TYPE_LATEST)

    return routes


def _gives(media_type: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {media_type: {}}}}


def _match_id(text: str) -> bytes:
    if not re.fullmatch("[0-9a-f]{32}", text):
        raise _no_match()
    return bytes.fromhex(text)


def _no_match() -> Refusal:
    return Refusal("No settled match has that id.", 404, "id")
