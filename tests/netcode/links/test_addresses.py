import pytest

from netcode.links.addresses import (
    AddressError,
    format_address,
    parse_address,
    parse_bind,
    parse_host_and_port,
)
from netcode.links.options import parse_peer


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("192.168.1.7", ("192.168.1.7", None)),
        (" 192.168.1.7:29170\n", ("192.168.1.7", 29170)),
        ("Adas_Laptop.local:65535", ("adas_laptop.local", 65535)),
        ("küche", ("küche", None)),
        ("[::1]:8470", ("::1", 8470)),
        ("[FD00:0::2]", ("fd00::2", None)),
        ("::1", ("::1", None)),
        ("fd00::1:2", ("fd00::1:2", None)),
        ("2001:db8:0:1:2:3:4:5678", ("2001:db8:0:1:2:3:4:5678", None)),
        ("fe80::1%eth0", ("fe80::1%eth0", None)),
        ("[fe80::1%3]:29170", ("fe80::1%3", 29170)),
        ("[::ffff:10.0.0.1]:80", ("10.0.0.1", 80)),
    ],
)
def test_an_address_is_read_as_people_type_it(text, address):
    assert parse_address(text) == address
    assert parse_address(format_address(*address)) == address


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fd00::2:8470", "Write [fd00::2]:8470 if 8470 is the port, or else [fd00::2:8470]."),
        ("fd00::2:29170", "Put the address in brackets before a port: [fd00::2]:29170."),
    ],
)
def test_an_ipv6_address_that_may_end_in_a_port_needs_brackets(text, message):
    with pytest.raises(AddressError) as refusal:
        parse_address(text)
    assert str(refusal.value) == message


def test_an_address_to_bind_has_no_port_and_needs_no_brackets():
    typed = "fd00::2:8470", " [::] ", "localhost", "10.0.0.1"
    assert [parse_bind(text) for text in typed] == ["fd00::2:8470", "::", "127.0.0.1", "10.0.0.1"]
    with pytest.raises(AddressError, match="with no port"):
        parse_bind("[::1]:80")


@pytest.mark.parametrize(
    "text",
    ["", ":80", "a:", "a:http", "a:65536", "a:1:2", "a b", "a/b", "me@a", "a#b", "a..b", "[::1"],
)
def test_anything_else_is_refused_with_an_example(text):
    with pytest.raises(AddressError, match="HOST:PORT, as in"):
        parse_address(text)


@pytest.mark.parametrize("port", [0, 65534])
def test_a_peer_leaves_room_for_its_three_ports(port):
    assert parse_peer("a:65533") == ("a", 65533)
    with pytest.raises(AddressError, match="from 1 to 65533"):
        parse_peer(f"a:{port}")


def test_a_relay_needs_a_port_and_may_stand_on_the_lobbys_host():
    assert parse_host_and_port(":8471", default_host="lobby.test") == ("lobby.test", 8471)
    with pytest.raises(AddressError, match="a host and a port"):
        parse_host_and_port("relay.test")
