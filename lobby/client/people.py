"""Asking a lobby about people. Every function blocks, and may raise Refusal."""

import re
import secrets
from ipaddress import IPv4Address
from typing import Any

from lobby.client.http import Client
from lobby.identity import NONCE_BYTES
from lobby.invitation import DEFAULT_PORT, Destination, Invitation, is_loopback
from lobby.messages.challenging import ChallengeOffer
from lobby.messages.fields import from_json
from lobby.messages.people import OwnAccount, PresentPlayer

_ROOM_WEBSITE = re.compile(r"(?P<scheme>http://)?(?P<host>[0-9.]+):(?P<port>[0-9]{1,5})(/[^#]*)?")


def present_players(client: Client, mode: str = "", name_start: str = "") -> list[PresentPlayer]:
    def read(said: Any) -> list[PresentPlayer]:
        return [from_json(PresentPlayer, each) for each in said]

    return client.call("/presence", read, mode=mode, name=name_start)


def own_account(client: Client) -> OwnAccount:
    return client.call("/me", _read_account, {"token": client.token})


def set_blocked(client: Client, name: str, blocked: bool) -> OwnAccount:
    body = {"token": client.token, "username": name, "blocked": blocked}
    return client.call("/block", _read_account, body)


def offer_in_room(client: Client, code: str) -> ChallengeOffer | None:
    def read(said: Any) -> ChallengeOffer | None:
        if (offer := said["offer"]) is None:
            return None
        return from_json(
            ChallengeOffer, offer | {"id": bytes.fromhex(offer["id"]), "rematch_of": b""}
        )

    return client.call("/room", read, {"token": client.token, "code": code})


def invitation_for_others(client: Client) -> Invitation:
    """The one by which I came, unless that works only on the lobby's own computer."""

    def read(said: Any) -> Invitation:
        printed = map(Invitation.parse, said["invitations"])
        return next((each for each in printed if not is_loopback(each.host)), client.lobby)

    if not is_loopback(client.lobby.host):
        return client.lobby
    return client.call("/identity", read, nonce=secrets.token_hex(NONCE_BYTES))


def invitation_at_website(typed: str) -> str | None:
    """The link that a room's address for browsers stands for. None if this is no such address.

    Nothing vouches for the answer, so it is taken only on a private network, as a broadcast is.
    """
    found = _ROOM_WEBSITE.fullmatch(typed.strip())
    if not found or not (found["scheme"] or int(found["port"]) == DEFAULT_PORT + 2):
        return None
    try:
        address = IPv4Address(found["host"])
    except ValueError:
        return None
    if address.is_global or address.is_loopback or int(found["port"]) > 65535:
        return None

    def read(said: Any) -> Invitation | None:
        printed = map(Invitation.parse, said["invitations"])
        return next((each for each in printed if each.host == found["host"]), None)

    website = Client(Invitation(False, found["host"], int(found["port"])))
    invitation = website.call("/identity", read, nonce=secrets.token_hex(NONCE_BYTES))
    if invitation is None:
        return None
    destination = Destination.named_in(typed)
    return invitation.link_to(destination) if destination else str(invitation)


def _read_account(said: Any) -> OwnAccount:
    return from_json(OwnAccount, said)
