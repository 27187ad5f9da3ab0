"""Making, reading and running tournaments. A player joins one on the socket."""

import asyncio
import json
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import Field
from sqlalchemy import Connection

from lobby.messages.terms import Terms
from lobby.messages.tournaments import TournamentPlan, TournamentSummary, TournamentTable
from lobby.server.accounts.accounts import Account
from lobby.server.api.account_routes import Token
from lobby.server.api.limits import limited_address
from lobby.server.api.node import Node
from lobby.server.api.throttle import Throttle
from lobby.server.db.database import Lock
from lobby.server.tournaments import creating, entering, organising, store, views

CREATED_AN_ACCOUNT, CREATED_AN_ADDRESS = 20, 120
"""In an hour."""
COMMANDS_A_MINUTE = 120


class NewTournament(Token):
    name: str
    format: str
    mode: str = ""
    level: str = ""
    score_to: int = 0
    time_limit: int = 0
    best_of: int = 1
    rated: bool = True
    private: bool = False
    minutes: float = TournamentPlan.minutes
    rounds: int = TournamentPlan.rounds
    knockout: int = TournamentPlan.knockout
    show_up: int = TournamentPlan.show_up
    listed: bool = True

    def plan(self) -> TournamentPlan:
        rules = self.mode, self.level, self.score_to, self.time_limit
        terms = Terms(*rules, self.best_of, self.rated, self.private)
        numbers = self.minutes, self.rounds, self.knockout, self.show_up
        return TournamentPlan(self.name, self.format, terms, *numbers, self.listed)


class Removal(Token):
    name: str


class Correction(Token):
    first: str
    second: str
    result: str = Field(description="1-0 if `first` won, 0-1, draw or void")
    game: int | None = Field(None, description="Its number. Default: their latest")


def router(node: Node) -> APIRouter:
    routes = APIRouter(tags=["tournaments"])
    database, settings, clock = node.database, node.settings, node.settings.clock
    lookup = node.tournaments
    by_account = Throttle(CREATED_AN_ACCOUNT, 3600, "new tournaments", clock)
    by_address = Throttle(CREATED_AN_ADDRESS, 3600, "new tournaments from your address", clock)
    commands = Throttle(COMMANDS_A_MINUTE, 60, "commands to tournaments", clock)

    async def command(
        request: Request, account: Account, code: str, act: Callable[[Connection, int], None]
    ) -> TournamentSummary:
        address = limited_address(request.scope)
        commands.spend(account.id)

        def write() -> None:
            with database.write(Lock.QUEUE) as connection:
                act(connection, account.id)

        with lookup.guessing(address, account.id):
            await asyncio.to_thread(write)
        lookup.forget(code)
        return (await lookup.look_up(address, code)).table.summary

    @routes.get("/tournaments", response_model=list[TournamentSummary])
    async def listed() -> Response:
        """Those that are on or open, and the latest to have finished."""
        return _json([*map(asdict, await database.query(views.listed, clock()))])

    @routes.post("/tournaments")
    async def create(body: NewTournament, request: Request) -> TournamentSummary:
        """Make a tournament, and be its organiser."""
        account, address = await node.authenticate_fully(body.token), limited_address(request.scope)
        commands.spend(account.id)
        by_account.check(account.id)
        plan, rules = await asyncio.to_thread(creating.checked, body.plan(), settings)
        by_address.spend(address)
        by_account.spend(account.id)

        def write() -> str:
            with database.write(Lock.QUEUE) as connection:
                return creating.create(connection, account.id, plan, rules, clock())

        return (await lookup.look_up(None, await asyncio.to_thread(write))).table.summary

    @routes.get("/tournaments/{code}", response_model=TournamentTable)
    async def table(
        code: str, request: Request, games: Literal["open", "all"] = "open"
    ) -> Response:
        """The standings, and the games that have no result yet or the latest of all."""
        found = (await lookup.look_up(limited_address(request.scope), code)).table
        lines = [vars(game) for game in found.games if games == "all" or not game.result]
        bare = asdict(replace(found, standings=(), games=(), website=settings.browser_url))
        return _json(bare | {"standings": [*map(vars, found.standings)], "games": lines})

    @routes.post("/tournaments/{code}/withdraw")
    async def withdraw(code: str, body: Token, request: Request) -> TournamentSummary:
        """Take no more games, until I am next ready. Cancel my request on the socket first."""

        def act(connection: Connection, me: int) -> None:
            entering.withdraw(connection, store.find(connection, code), me)

        return await command(request, await node.authenticate(body.token), code, act)

    @routes.post("/tournaments/{code}/remove")
    async def remove(code: str, body: Removal, request: Request) -> TournamentSummary:
        """For the organiser: put a player out for good."""

        def act(connection: Connection, me: int) -> None:
            organising.remove(connection, organising.organised_by(connection, code, me), body.name)

        return await command(request, await node.authenticate_fully(body.token), code, act)

    @routes.post("/tournaments/{code}/result")
    async def set_result(code: str, body: Correction, request: Request) -> TournamentSummary:
        """For the organiser: set or correct a game's result. Ratings stay as they are."""

        def act(connection: Connection, me: int) -> None:
            mine, names = organising.organised_by(connection, code, me), (body.first, body.second)
            organising.set_result(connection, mine, names, body.result, body.game, clock())

        return await command(request, await node.authenticate_fully(body.token), code, act)

    @routes.post("/tournaments/{code}/{step}")
    async def take_step(
        code: str, step: Literal["start", "pause", "finish"], body: Token, request: Request
    ) -> TournamentSummary:
        """For the organiser. `start` also ends a pause."""

        def act(connection: Connection, me: int) -> None:
            organising.STEPS[step](
                connection, organising.organised_by(connection, code, me), clock()
            )

        return await command(request, await node.authenticate_fully(body.token), code, act)

    return routes


def _json(value: object) -> Response:
    return Response(json.dumps(value), media_type="application/json")
