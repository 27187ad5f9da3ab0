"""A lobby's address, and the certificate that it must show."""

import hashlib
import ipaddress
import re
import ssl
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from lobby.messages import Refusal


@dataclass(frozen=True)
class Invitation:
    """Written https://HOST:PORT/#sha256=FINGERPRINT; without that part for a public certificate."""

    secure: bool
    host: str
    port: int
    path: str = ""
    fingerprint: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Takes it as pasted from a message, or a bare HOST:PORT. May raise Refusal."""
        text = (
            text.strip().removeprefix("invitation:").strip(" <>\"'\u201c\u201d\ufeff").rstrip(".")
        )
        try:
            parts = urlsplit(text if "://" in text else f"//{text}")
            host, port = parts.hostname or "", parts.port
            host.encode("idna")
        except ValueError:
            raise _not_an_address() from None
        pin = re.fullmatch(r"(?:sha256=([0-9a-f]{64}))?", parts.fragment.lower())
        if not (
            parts.scheme in ("", "http", "https")
            and re.fullmatch(r"[\w.:-]{1,253}", host)
            and re.fullmatch(r"[\w./~-]{0,200}", parts.path, re.ASCII)
        ):
            raise _not_an_address()
        if pin is None:
            raise Refusal("The invitation is cut short. Copy the whole line.", field="lobby")
        secure = parts.scheme == "https" or bool(pin[1]) or not is_loopback(host)
        if secure and parts.scheme == "http":
            raise Refusal(
                "An http:// address would send your password in clear. Use the host's "
                "invitation, which begins https://.",
                field="lobby",
            )
        return cls(
            secure, host, port or (443 if secure else 80), parts.path.rstrip("/"), pin[1] or ""
        )

    def url(self, scheme: str = "http") -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{scheme}{'s' * self.secure}://{host}:{self.port}{self.path}"

    def __str__(self) -> str:
        return self.url() + (f"/#sha256={self.fingerprint}" if self.fingerprint else "")

    def tls(self, timeout: float) -> ssl.SSLContext:
        """A context that trusts the invitation's certificate alone. May raise OSError, Refusal."""
        if not self.fingerprint:
            return ssl.create_default_context()
        certificate = ssl.get_server_certificate((self.host, self.port), timeout=timeout)
        if fingerprint(certificate) != self.fingerprint:
            raise Refusal(
                f"The certificate at {self.url()} does not match the invitation, so nothing was "
                "sent. Ask the lobby's host for a new invitation.",
                field="lobby",
            )
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = False
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        context.load_verify_locations(cadata=certificate)
        return context


def fingerprint(certificate_pem: str) -> str:
    return hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate_pem)).hexdigest()


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _not_an_address() -> Refusal:
    return Refusal(
        "That is not a lobby's address. Paste the host's invitation, which begins https://.",
        field="lobby",
    )
