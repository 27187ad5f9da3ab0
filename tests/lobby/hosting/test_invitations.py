from pathlib import Path

import pytest

from lobby.invitation import Invitation
from lobby.server.db.database import HostError
from lobby.server.hosting import invitations as hosting
from lobby.server.hosting.options import ServeOptions

PIN = "ab" * 32
OWN = f"/#sha256={PIN}"
LAN = [f"https://10.0.0.5:8470{OWN}", f"https://[fd00::5]:8470{OWN}"]


def public(url, **more):
    return {"public_url": Invitation.parse(url), **more}


@pytest.mark.parametrize(
    ("bind", "options", "printed"),
    [
        ("::", {}, LAN),
        ("fd00::5", {}, LAN[1:]),
        ("::", {"host": "club.example"}, [f"https://club.example:8470{OWN}", *LAN]),
        ("::", public("https://club.example:9000"), [f"https://club.example:9000{OWN}", *LAN]),
        ("::", public("https://club.example/swars"), ["https://club.example:443/swars", *LAN]),
        ("::", public("club.example", proxy="10.0.0.1"), ["https://club.example:443", *LAN]),
        ("::1", {}, ["http://[::1]:8470"]),
        ("127.0.0.1", {"host": "club.example"}, ["https://club.example:443"]),
        ("127.0.0.1", public("https://club.example:8443/"), ["https://club.example:8443"]),
    ],
)
def test_the_invitation_pins_only_what_players_will_be_shown(monkeypatch, bind, options, printed):
    monkeypatch.setattr(hosting, "own_hosts", lambda bind: ["10.0.0.5", "fd00::5"])
    own_pin = "" if bind in ("::1", "127.0.0.1") else PIN
    made = hosting.invitations(ServeOptions(bind, 8470, Path(), **options), own_pin)
    assert list(map(str, made)) == printed


def test_a_file_that_is_no_certificate_cannot_be_pinned():
    with pytest.raises(HostError, match="Give --pin a PEM file"):
        hosting.invitations(ServeOptions("::1", 8470, Path(), pin=Path(__file__)), "")
