"""`netcode.crypto.primitives`, on JavaScript's ciphers. Both must take and refuse the same."""

from netcode.wire.packing import Malformed
from swars.browser.shell import lent_shell

KEY_BYTES = 32
_ciphers = lent_shell().ciphers


class SealingKey:
    def __init__(self, key: bytes) -> None:
        self._key = _whole(key)

    def seal(self, nonce: bytes, plaintext: bytes, associated: bytes) -> bytes:
        return _ciphers.seal(self._key, nonce, plaintext, associated).to_bytes()

    def open(self, nonce: bytes, ciphertext: bytes, associated: bytes) -> bytes:
        if (opened := _ciphers.open(self._key, nonce, ciphertext, associated)) is None:
            raise Malformed("not sealed with this key")
        return opened.to_bytes()


class ExchangeKey:
    def __init__(self, private: bytes) -> None:
        self._key = _whole(private)
        self.public = _ciphers.exchangePublic(private).to_bytes()

    def shared_secret(self, their_public: bytes) -> bytes:
        if (secret := _ciphers.exchange(self._key, their_public)) is None:
            raise Malformed("not a usable public key")
        return secret.to_bytes()


class SigningKey:
    def __init__(self, private: bytes) -> None:
        self._key = _whole(private)
        self.public = _ciphers.signingPublic(private).to_bytes()

    def sign(self, message: bytes) -> bytes:
        return _ciphers.sign(self._key, message).to_bytes()


def is_valid_signature(public: bytes, signature: bytes, message: bytes) -> bool:
    return _ciphers.verify(_whole(public), signature, message)


def hkdf(salt: bytes, material: bytes, length: int) -> bytes:
    return _ciphers.hkdf(salt, material, length).to_bytes()


def scrypt(salt: bytes, password: bytes) -> bytes:
    return _ciphers.scrypt(salt, password, KEY_BYTES).to_bytes()


def _whole(key: bytes) -> bytes:
    if len(key) != KEY_BYTES:
        raise ValueError(f"a key has {KEY_BYTES} bytes")
    return key
