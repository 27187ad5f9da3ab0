"""Noise_NNpsk0_25519_ChaChaPoly_SHA256, named as in the Noise specification.

-> psk, e
<- e, ee
"""

import hashlib
from copy import copy
from typing import NamedTuple

from netcode.crypto.primitives import KEY_BYTES, ExchangeKey, SealingKey, hkdf

PROTOCOL_NAME = b"Noise_NNpsk0_25519_ChaChaPoly_SHA256"


class Cipher:
    def __init__(self, key: bytes) -> None:
        self._key = SealingKey(key)

    def encrypt(self, counter: int, plaintext: bytes, associated: bytes = b"") -> bytes:
        return self._key.seal(_nonce(counter), plaintext, associated)

    def decrypt(self, counter: int, ciphertext: bytes, associated: bytes = b"") -> bytes:
        """May raise Malformed."""
        return self._key.open(_nonce(counter), ciphertext, associated)


class CipherKeys(NamedTuple):
    sending: Cipher
    receiving: Cipher
    secret: bytes
    """A third output of the final split, for later handshakes between the same two."""
    handshake_hash: bytes


class Initiator:
    def __init__(self, psk: bytes, prologue: bytes, ephemeral: bytes, payload: bytes) -> None:
        self._private = ExchangeKey(ephemeral)
        self._state = _SymmetricState(psk, prologue)
        public = self._private.public
        self._state.mix_ephemeral(public)
        self.first_message = public + self._state.encrypt_and_hash(payload)

    def finish(self, reply: bytes) -> tuple[bytes, CipherKeys]:
        """The reply's payload, and the keys. A bad reply raises Malformed and spoils nothing."""
        state, theirs = copy(self._state), reply[:KEY_BYTES]
        state.mix_ephemeral(theirs)
        state.mix_key(self._private.shared_secret(theirs))
        return state.decrypt_and_hash(reply[KEY_BYTES:]), state.split(initiator=True)


def respond(
    psk: bytes, prologue: bytes, ephemeral: bytes, first_message: bytes, payload: bytes
) -> tuple[bytes, CipherKeys]:
    """The reply, and the keys. A stranger is refused before any costly arithmetic."""
    state, theirs = _SymmetricState(psk, prologue), first_message[:KEY_BYTES]
    state.mix_ephemeral(theirs)
    state.decrypt_and_hash(first_message[KEY_BYTES:])
    private = ExchangeKey(ephemeral)
    public = private.public
    state.mix_ephemeral(public)
    state.mix_key(private.shared_secret(theirs))
    return public + state.encrypt_and_hash(payload), state.split(initiator=False)


class _SymmetricState:
    """In this pattern each key seals one payload, so the handshake's counter is always zero."""

    def __init__(self, psk: bytes, prologue: bytes) -> None:
        self._hash = self._chaining_key = hashlib.sha256(PROTOCOL_NAME).digest()
        self._mix_hash(prologue)
        self._chaining_key, hashed, self._key = self._expand(psk)
        self._mix_hash(hashed)

    def mix_key(self, material: bytes) -> None:
        self._chaining_key, self._key, _ = self._expand(material)

    def mix_ephemeral(self, public: bytes) -> None:
        self._mix_hash(public)
        self.mix_key(public)

    def encrypt_and_hash(self, plaintext: bytes) -> bytes:
        ciphertext = Cipher(self._key).encrypt(0, plaintext, self._hash)
        self._mix_hash(ciphertext)
        return ciphertext

    def decrypt_and_hash(self, ciphertext: bytes) -> bytes:
        plaintext = Cipher(self._key).decrypt(0, ciphertext, self._hash)
        self._mix_hash(ciphertext)
        return plaintext

    def split(self, initiator: bool) -> CipherKeys:
        outward, inward, secret = self._expand(b"")
        sending, receiving = (outward, inward) if initiator else (inward, outward)
        return CipherKeys(Cipher(sending), Cipher(receiving), secret, self._hash)

    def _mix_hash(self, data: bytes) -> None:
        self._hash = hashlib.sha256(self._hash + data).digest()

    def _expand(self, material: bytes) -> tuple[bytes, bytes, bytes]:
        output = hkdf(self._chaining_key, material, 3 * KEY_BYTES)
        return output[:32], output[32:64], output[64:]


def _nonce(counter: int) -> bytes:
    return bytes(4) + counter.to_bytes(8, "little")
