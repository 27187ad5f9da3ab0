"""Slow and huge requests at a port of loopback, bounded in count and time."""

import socket
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

PATIENCE = 20


def begin_post(port, path, length, start, address="203.0.113.1"):
    """A connection that has sent only the start of its body, through a proxy on this computer."""
    caller = socket.create_connection(("127.0.0.1", port), PATIENCE)
    head = (
        f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
        f"X-Forwarded-For: {address}\r\nContent-Length: {length}\r\n\r\n"
    )
    with suppress(ConnectionError):
        caller.sendall(head.encode() + start)
    return caller


def status_of(caller):
    return int(caller.recv(4096).split()[1])


def send_on_socket(port, *messages):
    """Returns the lobby's first answer, or None if it only hangs up."""
    url = f"ws://127.0.0.1:{port}/socket"
    with connect(url, proxy=None, close_timeout=0.1) as opened, suppress(ConnectionClosed):
        with suppress(ConnectionClosed):
            for message in messages:
                opened.send(message)
        return opened.recv(PATIENCE)
    return None
