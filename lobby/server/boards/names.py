"""An account's name, as anybody may read it."""

import sqlalchemy as sa

from lobby.server.db.tables import accounts

BANNED_NAME = "Banned player"

IS_STAND_IN = accounts.c.name.contains(" ")
SHOWN_NAME = sa.case((accounts.c.banned & ~IS_STAND_IN, BANNED_NAME), else_=accounts.c.name)
"""To be selected in place of `accounts.c.name`, wherever a banned account can turn up."""


def is_stand_in(name: str) -> bool:
    """Whether it stands for a name that is hidden or gone. No name that is chosen has a space."""
    return " " in name
