"""Signing up, logging in and out, and changing a password."""

import logging

from fastapi import APIRouter, Request
from pydantic import BaseModel
from sqlalchemy import Connection

from lobby.messages import Refusal
from lobby.server import accounts
from lobby.server.accounts import Account
from lobby.server.gate import origin
from lobby.server.node import Node
from lobby.server.passwords import hash_password, is_password
from lobby.server.throttle import Throttle

SIGN_UPS_AN_HOUR = 300
FAILURES_IN_TEN_MINUTES = 200
"""Both by address, and so roomy: a whole school may stand behind one."""

log = logging.getLogger("lobby")


class NewUser(BaseModel):
    username: str
    password: str
    initials: str | None = None


class Credentials(BaseModel):
    username: str = ""
    password: str = ""
    token: str | None = None


class Token(BaseModel):
    token: str


class PasswordChange(Token):
    password: str
    new_password: str


class LoggedIn(Token):
    id: int
    username: str


def router(node: Node) -> APIRouter:
    routes = APIRouter(tags=["accounts"])
    database, clock, cost = node.database, node.settings.clock, node.settings.password_kib
    sign_ups = Throttle(SIGN_UPS_AN_HOUR, 3600, "sign-ups from your address", clock)
    failures = Throttle(FAILURES_IN_TEN_MINUTES, 600, "failed logins from your address", clock)

    async def prove(account: Account, password: str, request: Request) -> str:
        failures.check(origin(request.scope))
        hashed = await database.change(accounts.begin_attempt, account, clock())
        if not await node.hashers.run(is_password, password, hashed):
            log.info("wrong password for %s", account.name)
            failures.spend(origin(request.scope))
            raise accounts.wrong_password()
        return await database.change(accounts.admit, account, hashed, clock())

    @routes.post("/adduser")
    async def add_user(body: NewUser, request: Request) -> LoggedIn:
        """Make an account, and log in to it."""
        accounts.check_name(body.username)
        initials = accounts.checked_initials(body.initials, body.username)
        accounts.check_password(body.password, body.username)
        await database.query(accounts.check_free, body.username)
        sign_ups.spend(origin(request.scope))
        hashed = await node.hashers.run(hash_password, body.password, cost)

        def create(connection: Connection) -> LoggedIn:
            account = accounts.create(connection, body.username, initials, hashed, clock())
            return _logged_in(account, accounts.new_token(connection, account.id, clock()))

        made = await database.change(create)
        log.info("new account %s", made.username)
        return made

    @routes.post("/login")
    async def log_in(body: Credentials, request: Request) -> LoggedIn:
        """Get a token for a name and a password, or check and renew a token."""
        if body.token is not None:
            return _logged_in(await node.authenticate(body.token), body.token)
        if not body.password:
            raise Refusal("Give a name and a password, or a token.", field="password")
        account = await database.query(accounts.named, body.username)
        return _logged_in(account, await prove(account, body.password, request))

    @routes.post("/logout")
    async def log_out(body: Token) -> dict[str, str]:
        """Revoke a token."""
        await database.change(accounts.revoke, body.token)
        return {}

    @routes.post("/password")
    async def change_password(body: PasswordChange, request: Request) -> LoggedIn:
        """Change the password. Every token is revoked, and a new one given."""
        account = await node.authenticate(body.token)
        accounts.check_password(body.new_password, account.name, "new_password")
        await prove(account, body.password, request)
        hashed = await node.hashers.run(hash_password, body.new_password, cost)

        def change(connection: Connection) -> str:
            accounts.set_password(connection, account, hashed)
            return accounts.new_token(connection, account.id, clock())

        return _logged_in(account, await database.change(change))

    return routes


def _logged_in(account: Account, token: str) -> LoggedIn:
    return LoggedIn(token=token, id=account.id, username=account.name)
