"""A match gets one state, and a reason in place of its stored sentence.

Columns are altered in place. Alembic's batch mode would drop and remake the table on SQLite, and
the foreign keys would then delete every seat and replay.
"""

import re

import msgpack
import sqlalchemy as sa
from alembic import op

from lobby.server.db.database import HostError

revision = "2"
down_revision = "1"

REASONS = {
    "A match in a private room is unrated.": "private_room",
    "The match ended before it began, so it does not count.": "never_began",
    "The replay stops before the end of the match, so it does not count.": "unfinished",
    "The lobby's simulation agrees with nobody's, so the match does not count.": (
        "simulation_disagrees"
    ),
    "The match took too long to referee, so it does not count.": "too_long_to_referee",
}
CAPPED = r"This match is unrated: you two have had your ([0-9]+) rated match(?:es)? in 24 hours\."
VOIDED = "The lobby's host has voided this match."
"""The state says as much."""

COLUMNS = "id header pair state note hearing ripe settled refereed uncounted_reason pair_cap"
matches = sa.table("matches", *map(sa.column, COLUMNS.split()))


def upgrade() -> None:
    op.add_column(
        "matches", sa.Column("refereed", sa.Boolean(), nullable=False, server_default=sa.true())
    )
    op.add_column("matches", sa.Column("uncounted_reason", sa.String()))
    op.add_column("matches", sa.Column("pair_cap", sa.BigInteger()))
    connection = op.get_bind()
    _turn_notes_into_reasons(connection)
    _mark_the_unrefereed(connection)
    state = sa.case(
        (matches.c.ripe, "evidence_complete"),
        (matches.c.hearing.is_not(None), "collecting_evidence"),
        else_="arranged",
    )
    connection.execute(matches.update().filter_by(state="open").values(state=state))
    op.alter_column("matches", "hearing", new_column_name="stall_clock")
    op.drop_column("matches", "note")
    op.drop_column("matches", "ripe")


def _turn_notes_into_reasons(connection: sa.Connection) -> None:
    notes = sa.select(matches.c.note).where(matches.c.note != VOIDED).distinct()
    for note in connection.scalars(notes).all():
        noted = matches.update().filter_by(note=note)
        if note in REASONS:
            connection.execute(noted.values(uncounted_reason=REASONS[note]))
        elif capped := re.fullmatch(CAPPED, note):
            connection.execute(noted.values(uncounted_reason="pair_cap", pair_cap=int(capped[1])))
        else:
            raise HostError(
                f"A match has a note that no release wrote, {note!r}, so the database was left "
                "untouched. Set that note to NULL in the table of matches, and try again."
            )


def _mark_the_unrefereed(connection: sa.Connection) -> None:
    unrefereed = matches.update().values(refereed=False)
    connection.execute(unrefereed.where(matches.c.state == "open", matches.c.note.is_not(None)))
    # Voiding replaced the note, but a duel's header ends with its signing keys, if it had any.
    void_duels = sa.select(matches.c.id, matches.c.header).where(
        matches.c.state == "void", matches.c.pair.is_not(None)
    )
    for match_id, header in connection.execute(void_duels).all():
        if not msgpack.unpackb(header)[-1]:
            connection.execute(unrefereed.filter_by(id=match_id))
