"""The list of what is on now."""

import json
from dataclasses import asdict

from fastapi import APIRouter, Response

from lobby.messages.live import LiveMatch
from lobby.server.api.node import Node
from lobby.server.live.listing import live_matches


def router(node: Node) -> APIRouter:
    routes = APIRouter(tags=["live matches"])

    async def listed() -> bytes:
        found = await node.database.query(live_matches, node.settings.clock())
        return json.dumps([*map(asdict, found)]).encode()

    @routes.get("/live", response_model=list[LiveMatch])
    async def live() -> Response:
        """Up to 50 matches that can be watched now, the best first."""
        return Response(await node.cached("live", listed), media_type="application/json")

    return routes
