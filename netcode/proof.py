"""Signatures on histories: whatever I accepted from you in a rated match, I can prove."""

from functools import partial
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from netcode.game import Game
from netcode.header import Header
from netcode.history import History
from netcode.packing import pack


class Signer:
    """A signing key that lives only in this process."""

    def __init__(self) -> None:
        self._key = Ed25519PrivateKey.generate()
        self.public_key = self._key.public_key().public_bytes_raw()

    def sign(self, header: Header, slot: int, history: History, frontier: int) -> bytes:
        return self._key.sign(_statement(header, slot, frontier, history.chain(frontier)))


def is_signed(header: Header, slot: int, frontier: int, chain: bytes, signature: bytes) -> bool:
    key = Ed25519PublicKey.from_public_bytes(header.signing_keys[slot])
    try:
        key.verify(signature, _statement(header, slot, frontier, chain))
    except InvalidSignature:
        return False
    return True


def new_history(header: Header, game: Game[Any], slot: int) -> History:
    """An empty history that, in a rated match, accepts only spans signed by `slot`."""
    verify = partial(is_signed, header, slot) if header.signing_keys else None
    return History(game.validate, verify)


def _statement(header: Header, slot: int, frontier: int, chain: bytes) -> bytes:
    return pack(("netcode history", header.match_id, header.fingerprint, slot, frontier, chain))
