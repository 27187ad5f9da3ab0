"""How a lobby proves that it holds its key, to a player who may be talking to somebody else.

It signs the player's nonce together with its own invitations. An impostor can pass the question on
and the answer back, but is not itself among those invitations.
"""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from lobby.invitation import Invitation
from lobby.messages import Refusal
from netcode.crypto.primitives import is_valid_signature
from netcode.wire.packing import pack

NONCE_BYTES = 32
_PURPOSE = b"swars lobby identity"


def identity_proof(
    key: bytes, sign: Callable[[bytes], bytes], nonce: bytes, invitations: Sequence[str]
) -> dict[str, Any]:
    signature = sign(_signed_text(nonce, invitations))
    return {"key": key.hex(), "invitations": list(invitations), "signature": signature.hex()}


def key_proven_by(proof: Any, nonce: bytes, reached: Invitation, certificate: bytes) -> str:
    """In hex, or empty if the proof is not one from the lobby that showed this certificate."""
    with suppress(KeyError, TypeError, ValueError, AttributeError):
        key, invitations = bytes.fromhex(proof["key"]), proof["invitations"]
        signature = bytes.fromhex(proof["signature"])
        if is_valid_signature(key, signature, _signed_text(nonce, invitations)) and any(
            _leads_to(each, reached, certificate) for each in invitations
        ):
            return key.hex()
    return ""


def _leads_to(invitation: str, reached: Invitation, certificate: bytes) -> bool:
    from lobby.pins import key_fingerprint  # A browser has no library to read a certificate with.

    try:
        own = Invitation.parse(invitation)
    except Refusal:  # Of a kind from a later release.
        return False
    if not reached.fingerprint:
        return own.url() == reached.url()
    # With a pin, nothing has checked the name. And anybody can write another's pin beside its own.
    return own.path == reached.path and (
        own.fingerprint == hashlib.sha256(certificate).hexdigest()
        or own.key_fingerprint == key_fingerprint(certificate)
    )


def _signed_text(nonce: bytes, invitations: Sequence[str]) -> bytes:
    return _PURPOSE + pack((nonce, invitations))
