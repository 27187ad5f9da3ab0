"""Whether to trust a lobby's certificate and, if not, the real reason."""

import hashlib
import ssl
from datetime import UTC, datetime, timedelta

import truststore
from cryptography import x509
from cryptography.x509.oid import NameOID

from lobby.invitation import Invitation
from lobby.messages import Refusal
from lobby.pins import key_fingerprint
from netcode.wire.packing import printable

_WRONG_NAME = 62, 64
"""OpenSSL's codes for a name, and an address, that the certificate does not cover."""


def context_for(lobby: Invitation) -> ssl.SSLContext:
    """With a pin, it checks nothing: `check_pin` must follow, before anything is sent."""
    if lobby.fingerprint:
        return unchecking_context()
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def unchecking_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def check_pin(lobby: Invitation, certificate: bytes) -> None:
    """A pin stands in for the issuer, the name and the dates. May raise Refusal."""
    if hashlib.sha256(certificate).hexdigest() == lobby.fingerprint:
        return
    if not (lobby.key_fingerprint and lobby.key_fingerprint == key_fingerprint(certificate)):
        raise lobby.mismatch()


def never_expires(certificate: bytes) -> bool:
    """As with the one that a lobby makes for itself."""
    return x509.load_der_x509_certificate(certificate).not_valid_after_utc.year == 9999


def why_distrusted(
    lobby: Invitation,
    error: ssl.SSLCertVerificationError,
    certificate: bytes,
    lobby_time: datetime | None,
) -> Refusal:
    """`lobby_time` is what the server says that it is. It only chooses the words."""
    read, now = x509.load_der_x509_certificate(certificate), datetime.now(UTC)
    since, until = read.not_valid_before_utc, read.not_valid_after_utc
    if never_expires(certificate):
        cause = "is the lobby's own. Use the host's whole invitation, with the part after #"
    elif not since <= now <= until and lobby_time and since <= lobby_time <= until:
        cause = (
            f"seems out of date because this computer's clock is {_gap(now - lobby_time)}. "
            "Set the clock"
        )
    elif now > until:
        cause = f"expired on {until:%Y-%m-%d}. If that day is past, ask the host to renew it"
    elif now < since:
        cause = f"is not valid before {since:%Y-%m-%d}. Check this computer's clock"
    elif getattr(error, "verify_code", None) in _WRONG_NAME or not _may_cover(read, lobby.host):
        names = printable(", ".join(_names(read)), 60) or "no name"
        cause = f"is for {names}. Use that address, or ask the host for a pinned invitation"
    else:
        issuer = read.issuer.get_attributes_for_oid(NameOID.COMMON_NAME)
        signer = printable(str(issuer[0].value), 40) if issuer else "an authority"
        cause = (
            f"is signed by {signer}, which this computer does not trust. Add that authority to "
            "the system's certificates, or ask the host for a pinned invitation"
        )
    return Refusal(f"The certificate at {lobby.url()} {cause}. Nothing was sent.", field="lobby")


def _gap(ahead: timedelta) -> str:
    hours = round(abs(ahead) / timedelta(hours=1))
    size = f"{round(hours / 24)} days" if hours >= 48 else f"about {max(hours, 1)} h"
    return f"{size} {'ahead' if ahead > timedelta() else 'behind'}"


def _names(certificate: x509.Certificate) -> list[str]:
    try:
        listed = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except x509.ExtensionNotFound:
        return []
    addresses = listed.get_values_for_type(x509.IPAddress)
    return [*listed.get_values_for_type(x509.DNSName), *map(str, addresses)]


def _may_cover(certificate: x509.Certificate, host: str) -> bool:
    """Only to choose the words, where the system's own codes are not OpenSSL's."""
    names = {name.lower() for name in _names(certificate)}
    return not names or bool(names & {host, f"*.{host.partition('.')[2]}"})
