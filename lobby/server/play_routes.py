"""Seeds for playing alone, and replays handed in."""

import asyncio
import base64
from dataclasses import asdict
from typing import Any

from fastapi import APIRouter

from lobby.messages import Refusal
from lobby.server import boards, fixtures, news
from lobby.server.account_routes import Token
from lobby.server.node import Node
from lobby.server.tables import State
from lobby.server.throttle import Throttle
from lobby.server.witness import take_report

GAMES_A_MINUTE = 60
VERDICT_PATIENCE = 10


class SeedRequest(Token):
    mode: str
    mode_version: int
    bot: bool = False


class Report(Token):
    replay: str
    """In base64."""


def router(node: Node) -> APIRouter:
    routes = APIRouter(tags=["playing"])
    database, settings = node.database, node.settings
    seeds = Throttle(GAMES_A_MINUTE, 60, "new games", settings.clock)
    reports = Throttle(GAMES_A_MINUTE, 60, "replays", settings.clock)

    @routes.post("/seed")
    async def seed(body: SeedRequest) -> dict[str, str]:
        """The header of a game alone, as base64 of msgpack. Only such a game's score counts."""
        account = await node.authenticate(body.token)
        offer = fixtures.check_offered(
            settings, body.mode, body.mode_version, body.bot, rated=False
        )
        seeds.spend(account.id)
        header = await database.change(fixtures.arrange_solo, offer, account, settings.clock())
        return {"header": base64.b64encode(header).decode()}

    @routes.post("/addscore")
    async def add_score(body: Report) -> dict[str, Any]:
        """Hand in a replay, in base64. The result is whatever it gives; sending again is safe."""
        account = await node.authenticate(body.token)
        reports.spend(account.id)
        try:
            data = base64.b64decode(body.replay)
        except ValueError:
            raise Refusal("The replay must be in base64.", field="replay") from None
        match_id, slot, ripe = await asyncio.to_thread(
            take_report, database, settings, account, data
        )
        if ripe and (judging := node.referee.take_up(match_id)):
            await asyncio.wait([judging], timeout=VERDICT_PATIENCE)
        for match in await database.query(boards.find_matches, [match_id]):
            if match.state is not State.OPEN:
                return {"settled": True, **asdict(news.verdict(match, slot))}
        return {"settled": False, "match": match_id.hex()}

    return routes
