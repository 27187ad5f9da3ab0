"""The schema. Times are seconds since 1970. A change here needs a new file in migrations/."""

from enum import StrEnum

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    false,
)

metadata = MetaData()

# Ordered by bytes in both databases, so that a search by prefix is a range of the index.
_Key = String().with_variant(String(collation="C"), "postgresql")


class State(StrEnum):
    OPEN = "open"
    COUNTED = "counted"
    UNCOUNTED = "uncounted"
    VOID = "void"


lobby_keys = Table(
    "lobby_keys",
    metadata,
    Column("name", String, primary_key=True),
    Column("value", LargeBinary, nullable=False),
)

accounts = Table(
    "accounts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", String, nullable=False),
    Column("name_key", _Key, nullable=False, unique=True),
    Column("initials", String, nullable=False),
    Column("password_hash", String, nullable=False),
    Column("created", Double, nullable=False),
    Column("banned", Boolean, nullable=False, server_default=false()),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("attempts_since", Double, nullable=False, server_default="0"),
)

tokens = Table(
    "tokens",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False, index=True),
    Column("expires", Double, nullable=False),
)

standings = Table(
    "standings",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("mode", String, primary_key=True),
    Column("points", BigInteger, nullable=False),  # The rating shown, or the best score.
    Column("mu", Double),  # Null on a board of scores, as is sigma.
    Column("sigma", Double),
    Column("wins", Integer, nullable=False, server_default="0"),
    Column("losses", Integer, nullable=False, server_default="0"),
    Column("draws", Integer, nullable=False, server_default="0"),
)
Index("standings_in_order", standings.c.mode, standings.c.points.desc(), standings.c.account_id)

# How many players' points fall in each bucket; see ranks.py.
tallies = Table(
    "tallies",
    metadata,
    Column("mode", String, primary_key=True),
    Column("shift", Integer, primary_key=True),
    Column("bucket", BigInteger, primary_key=True),
    Column("players", Integer, nullable=False),
)

matches = Table(
    "matches",
    metadata,
    Column("id", LargeBinary, primary_key=True),
    Column("mode", String, nullable=False),
    Column("header", LargeBinary, nullable=False),
    Column("created", Double, nullable=False),
    Column("state", String, nullable=False),
    Column("note", Text),  # Why it does not count.
    Column("pair", String),  # The two accounts, for the daily cap.
    Column("secret", LargeBinary),  # The channel's key, until the match is settled.
    Column("relay", String),
    Column("hearing", LargeBinary),  # A packed StallClock.
    Column("due", Double, index=True),  # When the referee next looks. Null once settled.
    Column("ripe", Boolean, nullable=False, server_default=false()),  # No evidence is awaited.
    Column("settled", Double),
    Column("reason", String),
    Column("ticks", Integer),
    Index("matches_of_a_pair", "pair", "settled"),
)

seats = Table(
    "seats",
    metadata,
    Column("match_id", ForeignKey("matches.id", ondelete="CASCADE"), primary_key=True),
    Column("slot", Integer, primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), nullable=False),
    Column("key", LargeBinary, index=True),  # The signing key, which names a visit to the queue.
    Column("waiting_since", Double),
    Column("reported", Boolean, nullable=False, server_default=false()),
    Column("settled", Double),  # Null unless the match was played and settled.
    Column("result", String),
    Column("score", BigInteger),
    Column("points_before", BigInteger),
    Column("points_after", BigInteger),
    Column("mu_change", Double),
    Column("sigma_change", Double),
    Index("seats_of_an_account", "account_id", "settled"),
)

# Signed commands, kept until the match is settled.
evidence = Table(
    "evidence",
    metadata,
    Column("match_id", ForeignKey("matches.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("slot", Integer, nullable=False),
    Column("fork", Boolean, nullable=False),  # A whole history that contradicts the others.
    Column("span", LargeBinary, nullable=False),
)

replays = Table(
    "replays",
    metadata,
    Column("match_id", ForeignKey("matches.id", ondelete="CASCADE"), primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

nodes = Table(
    "nodes",
    metadata,
    Column("id", String, primary_key=True),
    Column("seen", Double, nullable=False),
    Column("online", Integer, nullable=False),
)

queue = Table(
    "queue",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("key", LargeBinary, nullable=False),
    Column("node", String, nullable=False),
    Column("socket", BigInteger, nullable=False),
    Column("pool", String, nullable=False),  # Only entries of one pool are paired.
    Column("mode", String),  # Null in a private room, which has rules instead.
    Column("rules", LargeBinary),
    Column("name", String, nullable=False),
    Column("points", BigInteger, nullable=False),
    Column("since", Double, nullable=False),
)
