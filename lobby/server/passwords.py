"""Argon2id hashes, in the PHC string format. Slow on purpose: call these in a worker."""

import base64
import hmac
import os
import unicodedata

from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

PASSES = 3


def hash_password(password: str, kib: int) -> str:
    salt = os.urandom(16)
    parts = (
        base64.b64encode(b).decode().rstrip("=") for b in (salt, _key(password, salt, kib, PASSES))
    )
    return "$".join((f"$argon2id$v=19$m={kib},t={PASSES},p=1", *parts))


def is_password(password: str, stored: str) -> bool:
    *_, costs, salt, key = stored.split("$")
    kib, passes, _ = (int(cost[2:]) for cost in costs.split(","))
    derived = _key(password, base64.b64decode(salt + "=="), kib, passes)
    return hmac.compare_digest(derived, base64.b64decode(key + "=="))


def _key(password: str, salt: bytes, kib: int, passes: int) -> bytes:
    # Keyboards differ in whether an accented letter is one character or two.
    text = unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
    return Argon2id(salt=salt, length=32, iterations=passes, lanes=1, memory_cost=kib).derive(text)
