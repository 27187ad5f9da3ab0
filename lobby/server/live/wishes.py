"""What a viewer asks to watch, and which match that is just now."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Refusal
from lobby.messages.live import WATCH_VERSION
from lobby.server.db.database import batches
from lobby.server.db.tables import accounts, matches, presence
from lobby.server.live.listing import best_matches, matches_of
from lobby.server.matchmaking.presence import on_a_live_node
from netcode.header import MAX_NAME

NO_MATCH = "This lobby has no such match."
NO_PLAYER = "No player here has that name."
PRIVATE = "That match is private, so nobody may watch it."


@dataclass(frozen=True)
class ViewerWish:
    """One match, or one player's matches, or with neither the best that is on."""

    match_id: bytes = b""
    name_key: str = ""


def wish_in(query: Mapping[str, str]) -> ViewerWish:
    """May raise Refusal."""
    if query.get("version", str(WATCH_VERSION)) != str(WATCH_VERSION):
        raise Refusal(f"This lobby shows matches in version {WATCH_VERSION} only.", 409)
    match, name = query.get("match", ""), query.get("follow", "")
    if match and name:
        raise Refusal("Name a match or a player, not both.")
    if match and not re.fullmatch(r"[0-9a-fA-F]{32}", match):
        raise Refusal(NO_MATCH, 404)
    if not (name.isascii() and name.isprintable() and len(name) <= MAX_NAME):
        raise Refusal(NO_PLAYER, 404)
    return ViewerWish(bytes.fromhex(match), name.lower())


def grant(
    connection: Connection, wishes: Collection[ViewerWish], now: float
) -> dict[ViewerWish, bytes | Refusal]:
    """A match's id for each. One that is left out must wait."""
    granted: dict[ViewerWish, bytes | Refusal] = {
        wish: Refusal(NO_MATCH if wish.match_id else NO_PLAYER, 404)
        for wish in wishes
        if wish != ViewerWish()
    }
    duels = sa.select(matches.c.id, matches.c.private).where(matches.c.pair.is_not(None))
    for ids in batches([wish.match_id for wish in wishes if wish.match_id]):
        for match_id, private in connection.execute(duels.where(matches.c.id.in_(ids))):
            granted[ViewerWish(match_id)] = Refusal(PRIVATE, 403) if private else match_id
    players = sa.select(accounts.c.id, accounts.c.name_key).where(~accounts.c.banned)
    for names in batches([wish.name_key for wish in wishes if wish.name_key]):
        known = connection.execute(players.where(accounts.c.name_key.in_(names))).all()
        playing = matches_of(connection, [row.id for row in known], now)
        for account_id, name_key in known:
            del granted[ViewerWish(name_key=name_key)]
            if account_id in playing:
                granted[ViewerWish(name_key=name_key)] = playing[account_id]
    if ViewerWish() in wishes and (best := best_matches(connection, now, 1)):
        granted[ViewerWish()] = best[0]
    return granted


def absent_players(
    connection: Connection, wishes: Collection[ViewerWish], now: float
) -> set[ViewerWish]:
    """Those of the wishes that follow a player who is not connected."""
    followed = {wish.name_key for wish in wishes if wish.name_key}
    here = sa.select(accounts.c.name_key).join(presence).where(on_a_live_node(presence, now))
    for names in batches(list(followed)):
        followed -= set(connection.scalars(here.where(accounts.c.name_key.in_(names))))
    return {ViewerWish(name_key=name_key) for name_key in followed}
