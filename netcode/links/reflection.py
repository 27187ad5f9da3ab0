"""Asking a server on the internet what address a UDP socket has, seen from outside its router."""

import socket
import struct

from netcode.links.addresses import is_ipv6
from netcode.wire.endpoints import Address

_QUESTION = b"\xffwho?"
_ANSWER = b"\xffyou!"
# A question is as long as its answer, so the server amplifies nothing.
_LAYOUT = struct.Struct(">5s8s4sH")


def question(nonce: bytes) -> bytes:
    return _LAYOUT.pack(_QUESTION, nonce, b"", 0)


def answer(datagram: bytes, source: Address) -> bytes | None:
    """The server's reply, or None if the datagram is not a question that came over IPv4."""
    if len(datagram) != _LAYOUT.size or not datagram.startswith(_QUESTION) or is_ipv6(source[0]):
        return None
    nonce = _LAYOUT.unpack(datagram)[1]
    return _LAYOUT.pack(_ANSWER, nonce, socket.inet_aton(source[0]), source[1])


def reflected_address(datagram: bytes, nonce: bytes) -> Address | None:
    """My outside address, if the datagram answers my question."""
    if len(datagram) != _LAYOUT.size or not datagram.startswith(_ANSWER + nonce):
        return None
    host, port = _LAYOUT.unpack(datagram)[2:]
    return socket.inet_ntoa(host), port
