import pytest

from lobby import messages
from lobby.messages import Hello, Message, UnknownMessage, Welcome, decode, encode
from netcode.wire.packing import Malformed, pack

KNOWN_TO_EVERY_RELEASE = {
    "Hello": "hello",
    "Queue": "queue",
    "Cancel": "cancel",
    "Testimony": "testimony",
    "Welcome": "welcome",
    "Queued": "queued",
    "Ticket": "ticket",
    "EvidenceRequest": "challenge",
    "Heard": "heard",
    "Verdict": "verdict",
    "Refused": "refused",
}


def test_only_the_first_releases_kinds_go_to_everybody_and_their_tags_are_fixed():
    unconditional = {kind.__name__: kind.TAG for kind in Message.__args__ if kind.NEEDS is None}
    assert unconditional == KNOWN_TO_EVERY_RELEASE
    assert encode(messages.EvidenceRequest()) == pack(("challenge", {}))


def test_an_unknown_kind_is_told_from_a_malformed_message():
    with pytest.raises(UnknownMessage):
        decode(pack(("wave", {"to": "Bob"})))
    for junk in (("wave", 5), ("wave",), (5, {}), ("hello", {}), ("welcome", {"username": 5})):
        with pytest.raises(Malformed) as raised:
            decode(pack(junk))
        assert type(raised.value) is Malformed


def test_the_first_release_announces_nothing():
    assert decode(pack(("hello", {"version": 1, "token": "t"}))) == Hello(1, "t", ())
    assert decode(pack(("welcome", {"username": "Ada"}))) == Welcome("Ada", ())


def test_the_largest_hello_fits_every_lobby():
    hello = Hello(1, "t" * 43, ("c" * 32,) * 24)
    assert decode(encode(hello)) == hello
    assert len(encode(hello)) <= 1024


@pytest.mark.parametrize("announced", [("c",) * 25, ("c" * 33,), ("é" * 17,), (5,), "c", None])
def test_capabilities_are_bounded_in_number_and_size(announced):
    with pytest.raises(Malformed, match="capabilit"):
        decode(pack(("welcome", {"username": "Ada", "capabilities": announced})))
