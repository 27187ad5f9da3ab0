"""Indexes for the website's list of recent matches, and for its search by initials."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    played = sa.text("ticks > 0")
    op.create_index(
        "matches_played", "matches", ["settled", "id"], sqlite_where=played, postgresql_where=played
    )
    op.create_index("accounts_by_initials", "accounts", ["initials", "id"])
