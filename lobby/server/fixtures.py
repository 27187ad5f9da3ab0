"""Arranging a match: the lobby alone chooses its id, its rules and its seed."""

import os
import random
import secrets
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy import Connection

from lobby.messages import Refusal
from lobby.server.accounts import Account
from lobby.server.pairing import Waiter
from lobby.server.settings import DAY, Offer, Settings
from lobby.server.tables import State, matches, seats
from netcode.header import Header, rules_from_wire, rules_to_wire
from netcode.packing import pack, printable, unpack

MATCH_LIFE = 7 * DAY
"""How long a report may wait on a player's disk."""
IN_A_ROOM = "A match in a private room is unrated."


def check_offered(settings: Settings, mode: str, version: int, bot: bool, rated: bool) -> Offer:
    offer = settings.offers.get(mode)
    if offer is None or offer.rated != rated:
        others = ", ".join(name for name, o in settings.offers.items() if o.rated == rated)
        raise Refusal(
            f"This lobby has no board of {'ratings' if rated else 'scores'} for the mode "
            f"{printable(mode, 24)}. It has: {others or 'none'}. With --room, a friend and you can "
            "play any mode unrated.",
            404,
            "mode",
        )
    if version < (needed := offer.rules[0].version):
        raise Refusal(
            f"This lobby plays version {needed} of the mode {mode}, and you have version "
            f"{version}. Upgrade to play it here.",
            409,
            "mode",
        )
    if bot and not settings.allow_bots:
        raise Refusal("This lobby does not rate bots. Drop --autopilot, or use a --room.", 403)
    return offer


def capped_note(settings: Settings) -> str:
    return (
        f"This match is unrated: you two have had your {settings.pair_cap} rated "
        f"match{'es' * (settings.pair_cap != 1)} in 24 hours."
    )


def capped_pairs(
    connection: Connection, settings: Settings, pairs: Sequence[str], now: float
) -> set[str]:
    counted = (
        sa.select(matches.c.pair)
        .where(matches.c.pair.in_(pairs), matches.c.settled > now - DAY)
        .where(matches.c.state == State.COUNTED)
        .group_by(matches.c.pair)
    )
    return set(connection.scalars(counted.having(sa.func.count() >= settings.pair_cap)))


def arrange_duels(
    connection: Connection, settings: Settings, pairs: Sequence[tuple[Waiter, Waiter]], now: float
) -> None:
    labels = ["{}:{}".format(*sorted((a.account_id, b.account_id))) for a, b in pairs]
    capped = capped_pairs(connection, settings, labels, now)
    # Sorting a mode's options is most of the cost of packing a header, so it is done once.
    offered = {mode: [rules_to_wire(r) for r in o.rules] for mode, o in settings.offers.items()}
    new_matches, new_seats = [], []
    for (a, b), label in zip(pairs, labels, strict=True):
        if a.mode:
            rules = random.choice(offered[a.mode])
            note = capped_note(settings) if label in capped else None
        else:
            rules, note = rules_to_wire(rules_from_wire(unpack(a.rules or b""))), IN_A_ROOM
        match = _match(rules, (a.name, b.name), () if note else (a.key, b.key), now)
        relay = random.choice(settings.relays) if settings.relays else ""
        new_matches.append(
            match | {"note": note, "pair": label, "secret": os.urandom(32), "relay": relay}
        )
        new_seats += [
            {
                "match_id": match["id"],
                "slot": slot,
                "account_id": waiter.account_id,
                "key": waiter.key,
                "waiting_since": waiter.since,
            }
            for slot, waiter in enumerate((a, b))
        ]
    # Rules may be 64 KiB, so two accounts could otherwise fill the disk by meeting in rooms.
    if unrated := [match["pair"] for match in new_matches if match["note"]]:
        earlier = matches.c.pair.in_(unrated), matches.c.note.is_not(None)
        connection.execute(matches.delete().where(*earlier, matches.c.state == State.OPEN))
    connection.execute(matches.insert(), new_matches)
    connection.execute(seats.insert(), new_seats)


def arrange_solo(connection: Connection, offer: Offer, account: Account, now: float) -> bytes:
    """Returns the packed header."""
    match = _match(rules_to_wire(random.choice(offer.rules)), (account.name,), (), now)
    connection.execute(matches.insert(), match)
    connection.execute(seats.insert().values(match_id=match["id"], slot=0, account_id=account.id))
    return bytes(match["header"])


def stored_header(packed: bytes) -> Header:
    return Header.from_wire(unpack(packed))


def _match(
    rules: tuple[Any, ...], names: tuple[str, ...], keys: tuple[bytes, ...], now: float
) -> dict[str, Any]:
    match_id = os.urandom(16)
    return {
        "id": match_id,
        "mode": rules[0],
        "header": pack((match_id, rules, secrets.randbits(63), names, int(now), keys)),
        "created": now,
        "state": State.OPEN.value,
        "due": now + MATCH_LIFE,
    }
