"""HTTP requests at a port of loopback, as fast as it answers, bounded in count and time."""

import re
import selectors
import socket
import time
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

MAX_CONNECTIONS = 4000
MAX_SECONDS = 30
PATIENCE = 30
_HEAD = re.compile(rb"HTTP/1.1 (\d+).*?content-length: (\d+).*?\r\n\r\n", re.S | re.I)


@dataclass
class Tally:
    statuses: Counter = field(default_factory=Counter)
    """None counts the requests that got no answer."""
    delays_ms: list = field(default_factory=list)
    seconds: float = 0

    @property
    def rate(self):
        return self.statuses[200] / self.seconds


@dataclass
class _Exchange:
    began: float = 0
    received: bytes = b""


def get(path):
    return f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode()


def post(path, body):
    head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode()


def load(port, requests, connections, seconds=MAX_SECONDS):
    """Each connection sends the next of `requests` once answered, until they or the time end."""
    assert connections <= MAX_CONNECTIONS and seconds <= MAX_SECONDS
    tally, requests = Tally(), iter(requests)
    with selectors.DefaultSelector() as selector, ExitStack() as stack:

        def ask(connection, exchange):
            request = next(requests, None) if time.perf_counter() < began + seconds else None
            if request is None:
                selector.unregister(connection)
                return
            exchange.began, exchange.received = time.perf_counter(), b""
            with suppress(ConnectionError):
                connection.sendall(request)

        for _ in range(connections):
            opened = stack.enter_context(socket.create_connection(("127.0.0.1", port), PATIENCE))
            selector.register(opened, selectors.EVENT_READ, _Exchange())
        began = time.perf_counter()
        for key in list(selector.get_map().values()):
            ask(key.fileobj, key.data)
        while selector.get_map() and time.perf_counter() < began + seconds + PATIENCE:
            for (connection, _, _, exchange), _ in selector.select(1):
                chunk = b""
                with suppress(ConnectionError):
                    chunk = connection.recv(1 << 17)
                exchange.received += chunk
                head = _HEAD.match(exchange.received)
                if head and len(exchange.received) >= head.end() + int(head[2]):
                    tally.statuses[int(head[1])] += 1
                    tally.delays_ms.append(1000 * (time.perf_counter() - exchange.began))
                    if b"connection: close" in head[0].lower():
                        selector.unregister(connection)
                    else:
                        ask(connection, exchange)
                elif not chunk:
                    tally.statuses[None] += 1
                    selector.unregister(connection)
        tally.statuses += Counter({None: len(selector.get_map())})
        tally.seconds = time.perf_counter() - began
    return tally
