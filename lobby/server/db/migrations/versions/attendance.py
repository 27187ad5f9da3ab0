"""Seats record who is still there and who left, and a rated duel is due within minutes."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"

FIRST_LOOK = 120

matches = sa.table("matches", *map(sa.column, ("state", "refereed", "pair", "created", "due")))


def upgrade() -> None:
    op.add_column("seats", sa.Column("seen", sa.Double()))
    for table, flag in (("seats", "gave_up"), ("seats", "left_countdown"), ("matches", "late")):
        op.add_column(
            table, sa.Column(flag, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    # Closing these loses nothing: a report that comes within their week opens them again.
    waiting = matches.update().where(
        matches.c.state.in_(["arranged", "collecting_evidence"]),
        matches.c.refereed,
        matches.c.pair.is_not(None),
        matches.c.due >= matches.c.created + 6 * 24 * 3600,
    )
    op.execute(waiting.values(due=matches.c.created + FIRST_LOOK))
