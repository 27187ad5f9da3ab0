"""A club's own certificate authority, and what it signs."""

from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import NameOID

PEM = serialization.Encoding.PEM


def new_key():
    return ec.generate_private_key(ec.SECP256R1())


class Authority:
    def __init__(self, folder):
        self._folder, self._key = folder, new_key()
        self.file = folder / "authority.pem"
        own = self._signed("Club CA", self._key, (-999, 999), x509.BasicConstraints(True, None))
        self.file.write_bytes(own)

    def issue(self, name="club.example", days=(-1, 30), key=None):
        """A file with the certificate and its key."""
        key = key or new_key()
        names = x509.SubjectAlternativeName([x509.DNSName(name)])
        private = key.private_bytes(
            PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        file = self._folder / f"{x509.random_serial_number()}.pem"
        file.write_bytes(self._signed(name, key, days, names) + private)
        return file

    def _signed(self, name, key, days, extension):
        issuer, subject = (
            x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, each)]) for each in ("Club CA", name)
        )
        since, until = (datetime.now(UTC) + timedelta(days=each) for each in days)
        builder = x509.CertificateBuilder(
            issuer, subject, key.public_key(), x509.random_serial_number(), since, until
        )
        return (
            builder.add_extension(extension, False)
            .sign(self._key, hashes.SHA256())
            .public_bytes(PEM)
        )
