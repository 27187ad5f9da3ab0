"""The fingerprint of a certificate's key, which outlasts a renewal."""

import hashlib

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


def key_fingerprint(certificate_der: bytes) -> str:
    """May raise ValueError."""
    key = x509.load_der_x509_certificate(certificate_der).public_key()
    spelt = key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    return hashlib.sha256(spelt).hexdigest()
