"""How the lobby was last started, kept for the host's commands, which run apart from it."""

import json
from dataclasses import asdict, dataclass

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.server.db.database import upsert
from lobby.server.db.tables import lobby_keys
from lobby.server.settings import LobbySettings

ROW = "last start 1"
"""In `lobby_keys`. The number is the format's version."""


@dataclass(frozen=True)
class LastStart:
    """All None for a lobby that this release has not yet served."""

    invitation: str | None = None
    browser: str | None = None
    announced_as: str | None = None
    signup: str | None = None
    guests: bool | None = None


def note_start(connection: Connection, settings: LobbySettings) -> None:
    start = LastStart(
        settings.invitations[0],
        settings.browser_url or None,
        settings.announced_as or None,
        settings.signup,
        settings.guests,
    )
    value = {"value": json.dumps(asdict(start)).encode()}
    insert = upsert(connection, lobby_keys).values(name=ROW, **value)
    connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_=value))


def last_start(connection: Connection) -> LastStart:
    saved = connection.scalar(sa.select(lobby_keys.c.value).filter_by(name=ROW))
    return LastStart(**json.loads(saved or "{}"))
