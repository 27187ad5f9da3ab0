"""Tournaments, their entrants and their games."""

import sqlalchemy as sa
from alembic import op

revision = "8"
down_revision = "7"


def upgrade() -> None:
    op.create_table(
        "tournaments",
        sa.Column("code", sa.String(), primary_key=True),
        sa.Column("plan", sa.LargeBinary(), nullable=False),
        sa.Column("rules", sa.LargeBinary(), nullable=False),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("organiser_id", sa.Integer(), sa.ForeignKey("accounts.id")),
        sa.Column("state", sa.String(), nullable=False, index=True),
        sa.Column("round", sa.Integer(), nullable=False, server_default="0"),
        _flag("in_knockout"),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("driven", sa.Double(), nullable=False),
        sa.Column("ends", sa.Double()),
    )
    op.create_table(
        "tournament_entrants",
        _code(),
        sa.Column("account_id", sa.Integer(), sa.ForeignKey("accounts.id"), primary_key=True),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("joined", sa.Double(), nullable=False),
        sa.Column("rating", sa.BigInteger(), nullable=False),
        sa.Column("seed", sa.Integer()),
        sa.Column("knockout_seed", sa.Integer()),
    )
    op.create_table(
        "tournament_games",
        _code(),
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("knockout", sa.Boolean(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("first_id", sa.Integer(), sa.ForeignKey("accounts.id"), nullable=False),
        sa.Column("second_id", sa.Integer(), sa.ForeignKey("accounts.id")),
        sa.Column("match_id", sa.LargeBinary(), index=True),
        _flag("playing"),
        sa.Column("failures", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("due", sa.Double(), nullable=False),
        sa.Column("result", sa.String()),
        sa.Column("decided", sa.Double()),
        _flag("corrected"),
        sa.Index("tournament_games_by_decision", "code", "decided"),
    )


def _code() -> sa.Column[str]:
    target = sa.ForeignKey("tournaments.code", ondelete="CASCADE")
    return sa.Column("code", sa.String(), target, primary_key=True)


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
