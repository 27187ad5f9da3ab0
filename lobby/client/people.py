"""Asking a lobby about people. Every function blocks, and may raise Refusal."""

import secrets
from typing import Any

from lobby.client.calls import LobbyCalls
from lobby.identity import NONCE_BYTES
from lobby.invitation import Invitation, is_loopback
from lobby.messages.challenging import ChallengeOffer
from lobby.messages.fields import from_json
from lobby.messages.people import OwnAccount, PresentPlayer


def present_players(
    client: LobbyCalls, mode: str = "", name_start: str = ""
) -> list[PresentPlayer]:
    def read(said: Any) -> list[PresentPlayer]:
        return [from_json(PresentPlayer, each) for each in said]

    return client.call("/presence", read, mode=mode, name=name_start)


def own_account(client: LobbyCalls) -> OwnAccount:
    return client.call("/me", _read_account, {"token": client.token})


def set_blocked(client: LobbyCalls, name: str, blocked: bool) -> OwnAccount:
    body = {"token": client.token, "username": name, "blocked": blocked}
    return client.call("/block", _read_account, body)


def offer_in_room(client: LobbyCalls, code: str) -> ChallengeOffer | None:
    def read(said: Any) -> ChallengeOffer | None:
        if (offer := said["offer"]) is None:
            return None
        return from_json(
            ChallengeOffer, offer | {"id": bytes.fromhex(offer["id"]), "rematch_of": b""}
        )

    return client.call("/room", read, {"token": client.token, "code": code})


def invitation_for_others(client: LobbyCalls) -> Invitation:
    """The one by which I came, unless that works only on the lobby's own computer."""

    def read(said: Any) -> Invitation:
        printed = map(Invitation.parse, said["invitations"])
        return next((each for each in printed if not is_loopback(each.host)), client.lobby)

    if not is_loopback(client.lobby.host):
        return client.lobby
    return client.call("/identity", read, nonce=secrets.token_hex(NONCE_BYTES))


def _read_account(said: Any) -> OwnAccount:
    return from_json(OwnAccount, said)
