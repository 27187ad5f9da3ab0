"""The ciphers, on plain bytes. Nothing else in netcode imports `cryptography`, so a platform
that lacks it has only this file to replace."""

from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from netcode.wire.packing import Malformed

KEY_BYTES = 32


class SealingKey:
    """ChaCha20-Poly1305. A nonce has 12 bytes, and must never be used twice with one key."""

    def __init__(self, key: bytes) -> None:
        self._cipher = ChaCha20Poly1305(key)

    def seal(self, nonce: bytes, plaintext: bytes, associated: bytes) -> bytes:
        return self._cipher.encrypt(nonce, plaintext, associated)

    def open(self, nonce: bytes, ciphertext: bytes, associated: bytes) -> bytes:
        """May raise Malformed."""
        try:
            return self._cipher.decrypt(nonce, ciphertext, associated)
        except InvalidTag:
            raise Malformed("not sealed with this key") from None


class ExchangeKey:
    """X25519."""

    def __init__(self, private: bytes) -> None:
        self._key = X25519PrivateKey.from_private_bytes(private)
        self.public = self._key.public_key().public_bytes_raw()

    def shared_secret(self, their_public: bytes) -> bytes:
        """May raise Malformed."""
        try:
            return self._key.exchange(X25519PublicKey.from_public_bytes(their_public))
        except ValueError:
            raise Malformed("not a usable public key") from None


class SigningKey:
    """Ed25519."""

    def __init__(self, private: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(private)
        self.public = self._key.public_key().public_bytes_raw()

    def sign(self, message: bytes) -> bytes:
        return self._key.sign(message)


def is_valid_signature(public: bytes, signature: bytes, message: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(public).verify(signature, message)
    except InvalidSignature:
        return False
    return True


def hkdf(salt: bytes, material: bytes, length: int) -> bytes:
    return HKDF(SHA256(), length, salt=salt, info=b"").derive(material)


def scrypt(salt: bytes, password: bytes) -> bytes:
    return Scrypt(salt, KEY_BYTES, n=2**14, r=8, p=1).derive(password)
