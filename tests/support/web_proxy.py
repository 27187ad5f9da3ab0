"""A forward proxy that only tunnels, as a school's does. As a program: HOST PORT NAME=ADDRESS..."""

import select
import socket
import sys
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer


class WebProxy(ThreadingTCPServer):
    """It leads only to the names in `known`, each to the address given there."""

    daemon_threads = True

    def __init__(self, address, known, login=None):
        super().__init__(address, _Tunnel)
        self.known, self.login, self.asked = known, login, []
        self.url = "http://{}:{}".format(*self.server_address)

    def start(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def close(self):
        self.shutdown()
        self.server_close()


class _Tunnel(StreamRequestHandler):
    def handle(self):
        target, *headers = (line.decode() for line in iter(self.rfile.readline, b"\r\n"))
        host, _, port = target.split()[1].rpartition(":")
        self.server.asked.append(f"{host}:{port}")
        login = self.server.login
        if login and f"Proxy-Authorization: Basic {login}\r\n" not in headers:
            self.wfile.write(b"HTTP/1.1 407 Who are you\r\n\r\n")
        elif host not in self.server.known:
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\n\r\n")
        else:
            with (
                suppress(OSError),
                socket.create_connection((self.server.known[host], port)) as far,
            ):
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                _copy({far: self.connection, self.connection: far})


def _copy(others):
    for end in others:
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    while True:
        for end in select.select(others, [], [])[0]:
            if not (data := end.recv(65536)):
                return
            others[end].sendall(data)


if __name__ == "__main__":
    host, port, *names = sys.argv[1:]
    proxy = WebProxy((host, int(port)), dict(name.split("=") for name in names))
    print("ready", flush=True)
    proxy.serve_forever()
