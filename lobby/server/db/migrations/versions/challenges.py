"""Guests, presence, challenges and rematches. A match gets an origin, and says why it is unrated.

The queue only describes open sockets, so it is made anew.
"""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"

matches = sa.table(
    "matches", *map(sa.column, ("pair", "refereed", "origin", "uncounted_reason", "unrated_reason"))
)


def upgrade() -> None:
    op.add_column("accounts", _flag("guest"))
    op.add_column("seats", sa.Column("rating", sa.BigInteger()))
    op.add_column(
        "seats", sa.Column("series_wins", sa.Integer(), nullable=False, server_default="0")
    )
    _extend_matches()
    op.create_table(
        "blocks", _account("account_id", primary_key=True), _account("blocked_id", primary_key=True)
    )
    op.create_table(
        "presence",
        _account("account_id", primary_key=True),
        sa.Column("node", sa.String(), primary_key=True),
        sa.Column("activity", sa.String(), nullable=False),
        sa.Column("match_id", sa.LargeBinary()),
        sa.Column("takes_challenges", sa.Boolean(), nullable=False),
        sa.Column("arrived", sa.Double(), nullable=False, index=True),
    )
    op.create_table(
        "greetings",
        _account("account_id", primary_key=True),
        sa.Column("match_id", sa.LargeBinary(), nullable=False),
        sa.Column("greeting", sa.String(), nullable=False),
        sa.Column("sent", sa.Double(), nullable=False),
    )
    _remake_queue()


def _extend_matches() -> None:
    op.add_column("matches", sa.Column("unrated_reason", sa.String()))
    op.add_column(
        "matches", sa.Column("origin", sa.String(), nullable=False, server_default="queue")
    )
    op.add_column("matches", sa.Column("proposal", sa.LargeBinary()))
    op.add_column("matches", _flag("private"))
    unrefereed = matches.update().where(sa.not_(matches.c.refereed))
    op.execute(unrefereed.values(unrated_reason=matches.c.uncounted_reason))
    op.execute(unrefereed.where(matches.c.uncounted_reason == "private_room").values(origin="room"))
    op.execute(matches.update().where(matches.c.pair.is_(None)).values(origin="solo"))


def _remake_queue() -> None:
    op.drop_table("queue")
    op.create_table(
        "queue",
        _account("account_id", primary_key=True),
        sa.Column("key", sa.LargeBinary(), nullable=False),
        sa.Column("node", sa.String(), nullable=False),
        sa.Column("socket", sa.BigInteger(), nullable=False),
        sa.Column("pool", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("protocol", sa.BigInteger(), nullable=False),
        sa.Column("mode", sa.String()),
        sa.Column("proposal", sa.LargeBinary()),
        sa.Column("rules", sa.LargeBinary()),
        sa.Column("room", sa.String(), index=True),
        _account("invited_id", index=True),
        _flag("declined"),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("points", sa.BigInteger(), nullable=False),
        sa.Column("guest", sa.Boolean(), nullable=False),
        sa.Column("bot", sa.Boolean(), nullable=False),
        sa.Column("takes_challenges", sa.Boolean(), nullable=False),
        sa.Column("since", sa.Double(), nullable=False),
    )


def _account(name: str, primary_key: bool = False, index: bool = False) -> sa.Column[int]:
    target = sa.ForeignKey("accounts.id")
    return sa.Column(name, sa.Integer(), target, primary_key=primary_key, index=index)


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
