"""The tournaments' part of the schema. A change here needs a new file in migrations/."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    false,
)

from lobby.messages.tournaments import EntrantStatus, GameResult, TournamentState
from lobby.server.db.tables import metadata, one_of

tournaments = Table(
    "tournaments",
    metadata,
    Column("code", String, primary_key=True),
    Column("plan", LargeBinary, nullable=False),  # A packed TournamentPlan.
    Column("rules", LargeBinary, nullable=False),
    Column("listed", Boolean, nullable=False),
    Column("organiser_id", ForeignKey("accounts.id")),  # Null if the host made it.
    Column("state", one_of(TournamentState), nullable=False, index=True),
    Column("round", Integer, nullable=False, server_default="0"),
    Column("in_knockout", Boolean, nullable=False, server_default=false()),
    Column("created", Double, nullable=False),
    Column("driven", Double, nullable=False),  # When its clocks last ran.
    Column("ends", Double),  # Of an arena that is on, if its clock runs on from `driven`.
)

entrants = Table(
    "tournament_entrants",
    metadata,
    Column("code", ForeignKey("tournaments.code", ondelete="CASCADE"), primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("status", one_of(EntrantStatus), nullable=False),
    Column("joined", Double, nullable=False),
    Column("rating", BigInteger, nullable=False),  # At the start, or on joining later.
    Column("seed", Integer),  # Null until the start, and for one who was out by then.
    Column("knockout_seed", Integer),
)

games = Table(
    "tournament_games",
    metadata,
    Column("code", ForeignKey("tournaments.code", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("knockout", Boolean, nullable=False),
    Column("round", Integer, nullable=False),
    Column("first_id", ForeignKey("accounts.id"), nullable=False),
    Column("second_id", ForeignKey("accounts.id")),  # Null for a bye.
    Column("match_id", LargeBinary, index=True),  # The latest, which may have been forgotten.
    Column("playing", Boolean, nullable=False, server_default=false()),  # That match is on.
    Column("failures", Integer, nullable=False, server_default="0"),  # Tries with no result.
    Column("due", Double, nullable=False),  # To be ready by or, while playing, to be over by.
    Column("result", one_of(GameResult)),
    Column("decided", Double),
    Column("corrected", Boolean, nullable=False, server_default=false()),
    Index("tournament_games_by_decision", "code", "decided"),
)
