"""The certificate that a lobby makes for itself. Players trust it by its fingerprint alone."""

import datetime
import os
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import NameOID
from sqlalchemy import Connection

from lobby.server.db.keys import lasting_secret

FILE_NAME = "certificate.pem"


def own_certificate(connection: Connection, folder: Path) -> tuple[Path, str]:
    """A file with the key and the certificate, and the certificate as text.

    They are kept in the database, so an invitation holds at every node and after a restore.
    """
    both = lasting_secret(connection, "certificate", _new_certificate)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / FILE_NAME
    draft = path.with_suffix(f".{os.getpid()}")
    draft.touch(0o600)
    draft.write_bytes(both)
    draft.replace(path)
    return path, both[both.index(b"-----BEGIN CERTIFICATE") :].decode()


def _new_certificate() -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "lobby")])
    # Valid at any date, for a player whose clock is wrong and a host who never renews.
    since, until = datetime.datetime(2000, 1, 1), datetime.datetime(9999, 12, 31)
    certificate = x509.CertificateBuilder(
        name, name, key.public_key(), x509.random_serial_number(), since, until
    ).add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + certificate.sign(key, hashes.SHA256()).public_bytes(pem)
