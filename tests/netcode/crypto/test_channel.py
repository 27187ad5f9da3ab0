import json
from pathlib import Path

import pytest
from noise.connection import NoiseConnection

from netcode.crypto import noise
from netcode.crypto.channel import REPLAY_WINDOW, Channel
from netcode.crypto.keys import room_key
from netcode.wire.packing import Malformed

PSK = bytes(range(32))
VECTORS = Path(__file__).parents[4] / "shared" / "data" / "noise-nnpsk0.json"


def second_implementation(initiator):
    other = NoiseConnection.from_name(noise.PROTOCOL_NAME)
    other.set_as_initiator() if initiator else other.set_as_responder()
    other.set_psks(PSK)
    other.set_prologue(b"prologue")
    other.start_handshake()
    return other


@pytest.mark.skipif(not VECTORS.exists(), reason="the cacophony test vector is not here")
def test_the_handshake_gives_the_published_vector():
    vector = json.loads(VECTORS.read_text())["vectors"][0]
    psk, prologue = bytes.fromhex(vector["init_psks"][0]), bytes.fromhex(vector["init_prologue"])
    payloads = [bytes.fromhex(message["payload"]) for message in vector["messages"]]
    initiator = noise.Initiator(psk, prologue, bytes.fromhex(vector["init_ephemeral"]), payloads[0])
    reply, responder_keys = noise.respond(
        psk, prologue, bytes.fromhex(vector["resp_ephemeral"]), initiator.first_message, payloads[1]
    )
    keys = initiator.finish(reply)[1], responder_keys
    sealed = [keys[n % 2].sending.encrypt(n // 2, text) for n, text in enumerate(payloads[2:])]
    assert [message.hex() for message in (initiator.first_message, reply, *sealed)] == [
        message["ciphertext"] for message in vector["messages"]
    ]
    assert keys[0].handshake_hash.hex() == vector["handshake_hash"]


def test_a_second_implementation_answers_our_call():
    other = second_implementation(initiator=False)
    initiator = noise.Initiator(PSK, b"prologue", bytes([7]) * 32, b"hello")
    assert other.read_message(initiator.first_message) == b"hello"
    reply = bytes(other.write_message(b"welcome"))
    with pytest.raises(Malformed):
        initiator.finish(reply[:-1] + bytes([reply[-1] ^ 1]))
    payload, keys = initiator.finish(reply)
    assert payload == b"welcome"
    assert other.decrypt(keys.sending.encrypt(0, b"out")) == b"out"
    assert keys.receiving.decrypt(0, other.encrypt(b"in")) == b"in"


def test_we_answer_a_second_implementation():
    other = second_implementation(initiator=True)
    reply, keys = noise.respond(
        PSK, b"prologue", bytes([7]) * 32, bytes(other.write_message()), b"x"
    )
    assert other.read_message(reply) == b"x"
    assert other.get_handshake_hash() == keys.handshake_hash
    assert keys.receiving.decrypt(0, other.encrypt(b"in")) == b"in"


@pytest.mark.parametrize(("psk", "prologue"), [(bytes(32), b"prologue"), (PSK, b"version 2")])
def test_another_key_or_preamble_gets_no_answer(psk, prologue):
    hello = noise.Initiator(psk, prologue, bytes([7]) * 32, b"").first_message
    with pytest.raises(Malformed):
        noise.respond(PSK, b"prologue", bytes([8]) * 32, hello, b"")


def test_each_counter_is_accepted_once_and_only_within_the_window():
    channel = Channel(b"abcd", noise.CipherKeys(None, None, b"", b""))
    far = 2**32 - 1
    counters = [0, 0, 5, 3, 3, 5, far, far - REPLAY_WINDOW, far - REPLAY_WINDOW + 1, 4]
    assert [int(channel.accept(counter)) for counter in counters] == [1, 0, 1, 1, 0, 0, 1, 0, 1, 0]


def test_a_room_code_ignores_case_spaces_and_how_accents_are_typed():
    assert room_key(" Caf\u00e9 7\t") == room_key("CAFE\u0301 7") != room_key("cafe 7")
