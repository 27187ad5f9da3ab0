"""Where keys come from."""

import hmac
import unicodedata
from collections.abc import Callable

from netcode.crypto.primitives import scrypt

Entropy = Callable[[int], bytes]
"""`os.urandom`, or a seeded stand-in in a simulation."""


def room_key(code: str) -> bytes:
    """Letter case and surrounding spaces do not matter. Slow on purpose, to hinder guessing."""
    text = unicodedata.normalize("NFKC", code).strip().casefold()
    return scrypt(b"netcode room", text.encode(errors="replace"))


def derive(key: bytes, purpose: str, data: bytes = b"") -> bytes:
    """32 bytes that are of no use for any other purpose."""
    return hmac.digest(key, purpose.encode() + b"\0" + data, "sha256")
