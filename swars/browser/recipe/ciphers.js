// The ciphers of `netcode.crypto.primitives`. A page on plain HTTP has no WebCrypto.

import { chacha20poly1305 } from "@noble/ciphers/chacha.js";
import { ed25519, x25519 } from "@noble/curves/ed25519.js";
import { bytesToNumberLE, concatBytes, equalBytes } from "@noble/curves/utils.js";
import { hkdf as deriveKey } from "@noble/hashes/hkdf.js";
import { scrypt as stretch } from "@noble/hashes/scrypt.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";

/** @typedef {Uint8Array} Bytes */

const { Point } = ed25519;

/** @type {(key: Bytes, nonce: Bytes, text: Bytes, associated: Bytes) => Bytes} */
export const seal = (key, nonce, text, associated) =>
  chacha20poly1305(key, nonce, associated).encrypt(text);

/** @type {(key: Bytes, nonce: Bytes, text: Bytes, associated: Bytes) => Bytes | undefined} */
export const open = (key, nonce, text, associated) =>
  unlessRefused(() => chacha20poly1305(key, nonce, associated).decrypt(text));

/** @type {(secret: Bytes) => Bytes} */
export const exchangePublic = (secret) => x25519.getPublicKey(secret);

/** @type {(secret: Bytes, theirs: Bytes) => Bytes | undefined} */
export const exchange = (secret, theirs) =>
  unlessRefused(() => x25519.getSharedSecret(secret, theirs));

/** @type {(secret: Bytes) => Bytes} */
export const signingPublic = (secret) => ed25519.getPublicKey(secret);

/** @type {(secret: Bytes, message: Bytes) => Bytes} */
export const sign = (secret, message) => ed25519.sign(message, secret);

/**
 * By the equation without the cofactor, as the referee's OpenSSL has it. The library's own check
 * takes signatures that the referee refuses, with which a liar could void a lost match.
 * @type {(theirs: Bytes, signature: Bytes, message: Bytes) => boolean}
 */
export function verify(theirs, signature, message) {
  const key = unlessRefused(() => Point.fromBytes(theirs, true));
  const [r, s] = [signature.subarray(0, 32), bytesToNumberLE(signature.subarray(32))];
  if (!key || signature.length !== 64 || s >= Point.Fn.ORDER) return false;
  const challenge = Point.Fn.create(bytesToNumberLE(sha512(concatBytes(r, theirs, message))));
  const expected = Point.BASE.multiplyUnsafe(s).subtract(key.multiplyUnsafe(challenge));
  return equalBytes(expected.toBytes(), r);
}

/** @type {(salt: Bytes, material: Bytes, length: number) => Bytes} */
export const hkdf = (salt, material, length) =>
  deriveKey(sha256, material, salt, undefined, length);

/** @type {(salt: Bytes, password: Bytes, length: number) => Bytes} */
export const scrypt = (salt, password, length) =>
  stretch(password, salt, { N: 2 ** 14, r: 8, p: 1, dkLen: length });

/** @type {<T>(attempt: () => T) => T | undefined} */
function unlessRefused(attempt) {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
