"""A lobby's key and passes, and a player's side of the relay's protocol done by hand."""

import secrets
import socket
import time
from contextlib import suppress

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from lobby.relay.passes import Gate, Grant, issue_pass
from netcode.links import relay_wire as wire

LOBBY_KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
GATE = Gate(LOBBY_KEY.public_key(), "relay.test:1")
TAG = b"tag!"
PING = wire.PING + TAG + bytes(wire.NONCE_BYTES)
BOUND = wire.BOUND + TAG


def make_pass(slot, match=0, expires=None, key=LOBBY_KEY, relay=GATE.relay_name):
    grant = Grant(match.to_bytes(16), slot, expires or int(time.time()) + 3600)
    return issue_pass(key, relay, grant)


def bind_message(challenge, relay_pass):
    nonce = challenge[wire.HEAD_BYTES :]
    holder = Ed25519PrivateKey.from_private_bytes(relay_pass[: wire.KEY_BYTES])
    proof = holder.sign(wire.challenge_text(nonce))
    return wire.BIND + TAG + nonce + proof + relay_pass[wire.KEY_BYTES :]


def free_port(and_the_next=False):
    """Free on loopback for UDP and TCP alike, and below those that the system hands out."""
    while True:
        port = 20_000 + secrets.randbelow(12_000)
        with suppress(OSError):
            for number in range(port, port + 1 + and_the_next):
                for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
                    with socket.socket(type=kind) as trial:
                        trial.bind(("127.0.0.1", number))
            return port
