"""What players stream of a match while it is on, and how many are watching."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.create_table(
        "live_streams",
        sa.Column("match_id", sa.LargeBinary(), primary_key=True),
        sa.Column("slot", sa.Integer(), primary_key=True),
        sa.Column("tips", sa.LargeBinary(), nullable=False),
        sa.Column("records", sa.Integer(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("ticks", sa.Integer(), nullable=False),
        sa.Column("score", sa.LargeBinary()),
        sa.Column("score_tick", sa.Integer(), nullable=False),
        sa.Column("fresh_until", sa.Double(), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "live_records",
        sa.Column("match_id", sa.LargeBinary(), primary_key=True),
        sa.Column("slot", sa.Integer(), primary_key=True),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("spans", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "audiences",
        sa.Column("match_id", sa.LargeBinary(), primary_key=True),
        sa.Column("node", sa.String(), primary_key=True),
        sa.Column("viewers", sa.Integer(), nullable=False),
        sa.Column("counted", sa.Double(), nullable=False),
    )
