"""Invite codes, deleted accounts, and the log of the host's acts. Initials lose their padding."""

import sqlalchemy as sa
from alembic import op

revision = "7"
down_revision = "6"

accounts = sa.table("accounts", sa.column("name", sa.String), sa.column("initials", sa.String))


def upgrade() -> None:
    op.add_column(
        "accounts", sa.Column("deleted", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "invite_codes",
        sa.Column("digest", sa.LargeBinary(), primary_key=True),
        sa.Column("uses_left", sa.Integer(), nullable=False),
        sa.Column("expires", sa.Double(), nullable=False),
    )
    op.create_table(
        "acts",
        sa.Column("id", sa.LargeBinary(), primary_key=True),
        sa.Column("done", sa.Double(), nullable=False, index=True),
        sa.Column("act", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("detail", sa.String(), nullable=False),
    )
    bare = sa.func.replace(sa.func.replace(accounts.c.name, "_", ""), "-", "")
    letters = sa.func.upper(bare, type_=sa.String)
    padded = (
        sa.func.length(letters) < 3,
        accounts.c.initials == sa.func.substr(letters + "XX", 1, 3),
    )
    op.execute(accounts.update().where(*padded).values(initials=letters))
