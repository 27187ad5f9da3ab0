"""A plain socket that stands for a TLS one, which a single thread serves.

`websockets` reads its socket on one thread while others write, and OpenSSL does not allow that:
about one connection in 400 would hang or break as it opened.
"""

import selectors
import socket
import ssl
from contextlib import suppress
from threading import Thread

CHUNK = 64 * 1024
"""More than a TLS record, so that no part of one waits unseen inside OpenSSL."""
_WOULD_BLOCK = BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError


def plain_end_of(connection: socket.socket) -> socket.socket:
    """Takes the connection over, and closes it once either end has gone. It has no timeout."""
    connection.settimeout(None)
    if not isinstance(connection, ssl.SSLSocket):
        return connection
    plain, inner = socket.socketpair()
    Thread(target=_carry, args=(connection, inner), name="tls", daemon=True).start()
    return plain


def _carry(outer: socket.socket, inner: socket.socket) -> None:
    across, unsent = {outer: inner, inner: outer}, {outer: b"", inner: b""}
    outer.setblocking(False)
    inner.setblocking(False)
    with outer, inner, suppress(OSError):
        while True:
            # An end is read only when all that it said before has been passed on.
            reading = [end for end in across if not unsent[across[end]]]
            _wait(reading, [end for end in across if unsent[end]])
            for end, other in across.items():
                with suppress(*_WOULD_BLOCK):
                    if not (data := unsent[other] or end.recv(CHUNK)):
                        return
                    unsent[other] = data
                    unsent[other] = data[other.send(data) :]


def _wait(reading: list[socket.socket], writing: list[socket.socket]) -> None:
    with selectors.DefaultSelector() as selector:
        for end in {*reading, *writing}:
            read, write = selectors.EVENT_READ, selectors.EVENT_WRITE
            selector.register(end, read * (end in reading) | write * (end in writing))
        selector.select()
