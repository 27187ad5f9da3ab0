"""Argon2id hashes, in the PHC string format. Slow on purpose: call these in a worker."""

import os
import unicodedata

from cryptography.exceptions import InvalidKey
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

PASSES = 3


def hash_password(password: str, kib: int) -> str:
    argon2 = Argon2id(salt=os.urandom(16), length=32, iterations=PASSES, lanes=1, memory_cost=kib)
    return argon2.derive_phc_encoded(_encoded(password))


def is_password(password: str, stored: str) -> bool:
    try:
        Argon2id.verify_phc_encoded(_encoded(password), stored)
    except InvalidKey:
        return False
    return True


def _encoded(password: str) -> bytes:
    # Keyboards differ in whether an accented letter is one character or two.
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
