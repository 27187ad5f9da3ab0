"""How far a match has got, as far as the lobby can honestly say."""

from enum import StrEnum

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.server.boards.results import MatchSummary
from lobby.server.db.tables import matches, seats
from lobby.server.matchmaking.attendance import is_attended


class MatchStage(StrEnum):
    IN_PLAY = "in_play"
    AWAITED = "awaited"
    """Refereed, and with no ruling yet, though it is over or nobody is known to be at it."""
    UNREFEREED = "unrefereed"
    NOT_PLAYED = "not_played"
    OVER = "over"


def stage_of(connection: Connection, match: MatchSummary, now: float) -> MatchStage:
    if match.players[0].result is not None:
        return MatchStage.OVER
    if match.state.is_closed:
        return MatchStage.NOT_PLAYED
    if not match.refereed:
        return MatchStage.UNREFEREED
    match_id = bytes.fromhex(match.id)
    reported = sa.exists().where(seats.c.match_id == matches.c.id, seats.c.reported)
    still_on = sa.select(matches.c.id).where(matches.c.id == match_id, is_attended(now), ~reported)
    return MatchStage.IN_PLAY if connection.scalar(still_on) else MatchStage.AWAITED
