import tracemalloc

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given
from hypothesis import strategies as st

from lobby.relay import forwarder as limits
from lobby.relay.forwarder import Forwarder
from netcode.links import reflection
from netcode.links import relay_wire as wire
from netcode.wire.packing import Malformed
from tests.support.relaying import BOUND, CHECKER, PING, TAG, bind_message, make_pass

NOW = 1_000_000
ADA, BOB, EVE = ("192.0.2.1", 1000), ("192.0.2.2", b"connection"), ("192.0.2.3", 3000)
HELLO, DELIVERED = wire.SEND + TAG + b"hello", wire.DELIVER + TAG + b"hello"


def bind(relay, source, relay_pass):
    _, challenge = relay.handle(source, PING)
    outgoing = relay.handle(source, bind_message(challenge, relay_pass))
    return outgoing and outgoing[1]


def seated_pair(**options):
    relay = Forwarder(CHECKER, NOW, **options)
    assert bind(relay, ADA, make_pass(0, expires=NOW + 100)) == BOUND
    assert bind(relay, BOB, make_pass(1, expires=NOW + 100)) == BOUND
    return relay


def test_each_side_reaches_the_other_whatever_it_came_by():
    relay = seated_pair()
    assert relay.handle(ADA, HELLO) == (BOB, DELIVERED)
    assert relay.handle(BOB, HELLO) == (ADA, DELIVERED)


def test_a_pass_for_another_match_neither_reaches_this_one_nor_takes_a_seat_in_it():
    relay = seated_pair()
    assert bind(relay, EVE, make_pass(1, match=7)) == BOUND
    assert relay.handle(EVE, HELLO) is None
    assert relay.handle(ADA, HELLO) == (BOB, DELIVERED)


def edited(relay_pass, index):
    return relay_pass[:index] + bytes([relay_pass[index] ^ 3]) + relay_pass[index + 1 :]


@pytest.mark.parametrize(
    ("relay_pass", "reason"),
    [
        (make_pass(1, expires=NOW), "the pass has expired"),
        (make_pass(1, relay="other.test:1"), "the pass is for another relay"),
        (make_pass(1, key=Ed25519PrivateKey.generate()), "the pass is not from this relay's lobby"),
        (edited(make_pass(1, match=3), 56), "the pass is not from this relay's lobby"),
        (bytes(32) + make_pass(1)[32:], "the pass is somebody else's"),
        (make_pass(1)[:-1], "the pass is damaged"),
        (edited(make_pass(1), 32), "this relay reads only passes of version 1"),
    ],
    ids=["expired", "elsewhere", "forged", "edited", "overheard", "cut", "newer"],
)
def test_a_bad_pass_is_refused_with_the_reason(relay_pass, reason):
    relay = seated_pair()
    assert bind(relay, EVE, relay_pass) == wire.REFUSED + TAG + reason.encode()
    assert relay.handle(ADA, HELLO) == (BOB, DELIVERED)


def test_a_pass_binds_only_the_address_that_heard_the_nonce_and_only_while_it_is_fresh():
    relay = Forwarder(CHECKER, NOW)
    message = bind_message(relay.handle(ADA, PING)[1], make_pass(0))
    assert relay.handle(EVE, message)[1][:1] == wire.CHALLENGE
    relay.tick(NOW + 2 * limits.NONCE_SECONDS)
    assert relay.handle(ADA, message)[1][:1] == wire.CHALLENGE
    assert len(relay) == 0


def test_a_nonce_outlasts_the_turn_of_its_period():
    relay = Forwarder(CHECKER, NOW)
    message = bind_message(relay.handle(ADA, PING)[1], make_pass(0))
    relay.tick(NOW + limits.NONCE_SECONDS)
    assert relay.handle(ADA, message) == (ADA, BOUND)


def test_a_seat_moves_with_its_holder():
    relay = seated_pair()
    assert bind(relay, EVE, make_pass(0)) == BOUND
    assert relay.handle(BOB, HELLO) == (EVE, DELIVERED)
    assert relay.handle(ADA, HELLO) is None
    assert len(relay) == 2


def test_a_forged_source_without_the_tag_spends_none_of_the_players_allowance():
    relay = seated_pair()
    for _ in range(2 * limits.PACKETS_PER_SEAT):
        assert relay.handle(ADA, wire.SEND + b"????hello") is None
    assert relay.handle(ADA, HELLO) == (BOB, DELIVERED)


def test_a_seat_has_a_size_limit_and_an_allowance_each_second():
    relay = seated_pair()
    largest = HELLO.ljust(wire.MAX_MESSAGE)
    assert relay.handle(BOB, largest + b"!") is None
    assert sum(bool(relay.handle(ADA, largest)) for _ in range(1000)) == limits.PACKETS_PER_SEAT
    relay.tick(NOW + 1)
    assert relay.handle(ADA, HELLO) == (BOB, DELIVERED)


def test_idle_and_expired_seats_are_freed():
    relay = seated_pair()
    for second in range(1, 100):
        assert relay.handle(ADA, PING) == (ADA, BOUND)
        relay.tick(NOW + second)
        assert (BOB in relay) == (second < limits.IDLE_SECONDS)
    relay.tick(NOW + 100)
    assert len(relay) == 0


def test_a_full_relay_says_so_and_still_lets_its_players_move():
    relay = seated_pair(max_seats=2)
    assert bind(relay, EVE, make_pass(0, match=1)) == wire.REFUSED + TAG + b"the relay is full"
    assert bind(relay, EVE, make_pass(0)) == BOUND


def test_one_host_cannot_use_up_the_signature_checks():
    relay, bad = Forwarder(CHECKER, NOW), make_pass(0, expires=NOW)
    answered = sum(bool(bind(relay, (EVE[0], port), bad)) for port in range(600))
    assert answered == limits.CHECKS_PER_HOST
    assert bind(relay, ADA, make_pass(0)) == BOUND


def test_on_ipv6_a_household_counts_as_one_host():
    relay = Forwarder(CHECKER, NOW)
    sources = [(f"2001:db8::{n + 1:x}", 1000, 0, 0) for n in range(limits.CHECKS_PER_HOST + 1)]
    assert [bind(relay, each, make_pass(0)) for each in sources][-2:] == [BOUND, None]
    assert bind(relay, ("2001:db8:0:1::1", 1000, 0, 0), make_pass(0)) == BOUND


def test_thirty_players_behind_one_address_bind_at_once():
    relay = Forwarder(CHECKER, NOW)
    replies = [bind(relay, (ADA[0], n), make_pass(n % 2, match=n // 2)) for n in range(30)]
    assert replies == [BOUND] * 30


def test_strangers_cost_no_memory():
    relay = Forwarder(CHECKER, NOW)
    tracemalloc.start()
    for port in range(5000):
        relay.handle((EVE[0], port), PING)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 20_000


@given(st.sampled_from([wire.PING, wire.BIND, wire.SEND, b"\xffwho?", b""]), st.binary(max_size=40))
def test_a_stranger_gets_no_more_than_it_sent_and_a_reply_begets_no_reply(start, rest):
    relay = Forwarder(CHECKER, NOW)
    for message in (start + rest, bind_message(relay.handle(EVE, PING)[1], bytes(32) + rest)):
        if outgoing := relay.handle(EVE, message):
            assert outgoing[0] == EVE
            assert len(outgoing[1]) <= len(message)
            assert relay.handle(EVE, outgoing[1]) is None
    assert len(relay) == 0


def test_it_tells_a_udp_socket_its_outside_address():
    relay = Forwarder(CHECKER, NOW)
    _, answer = relay.handle(EVE, reflection.question(b"12345678"))
    assert reflection.reflected_address(answer, b"12345678") == EVE
    assert relay.handle(BOB, reflection.question(b"12345678")) is None


@given(st.lists(st.binary(min_size=5, max_size=60), max_size=6), st.integers(1, 100))
def test_messages_on_tcp_come_out_whole_however_they_are_cut(messages, size):
    stream, reassembly = b"".join(map(wire.delimit, messages)), wire.Reassembly()
    chunks = [stream[start : start + size] for start in range(0, len(stream), size)]
    assert [each for chunk in chunks for each in reassembly.feed(chunk)] == messages


def test_an_oversized_message_on_tcp_is_refused_by_its_length_alone():
    with pytest.raises(Malformed):
        wire.Reassembly().feed((wire.MAX_MESSAGE + 1).to_bytes(2))
