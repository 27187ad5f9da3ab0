"""Matches' worth of packets through a relay on loopback, bounded in count and time. Linux only.

Each packet carries the time at which it was sent, and the kernel stamps its arrival. Sockets are
read only afterwards, so the reading is neither timed nor in the relay's way.
"""

import socket
import struct
import sys
import time
from contextlib import suppress

from netcode.links import relay_wire as wire
from tests.support.needs import need
from tests.support.relaying import BOUND, PING, TAG, bind_message

SO_TIMESTAMPNS = 35
RATE = 60
PACKET_BYTES = 150
"""A signed packet of a rated match."""
MAX_SECONDS = 4
"""What a socket's buffer is sure to hold."""


class RelayLoad:
    """A UDP socket for each pass, seated at the relay on this port of loopback."""

    def __init__(self, port, passes):
        need(sys.platform == "linux", "Linux")
        self._relay = "127.0.0.1", port
        self._sockets = [self._seat(number, each) for number, each in enumerate(passes)]

    def delays_ms(self, seconds, direct=False):
        """Send for so long; give each arrived packet's delay, and the share that arrived."""
        count = int(min(seconds, MAX_SECONDS) * RATE) * len(self._sockets)
        partners = [self._sockets[n ^ 1].getsockname() for n in range(len(self._sockets))]
        targets = partners if direct else [self._relay] * len(partners)
        head, padding = wire.SEND + TAG, bytes(PACKET_BYTES - 8)
        began, sent = time.monotonic(), 0
        while sent < count:
            due = min(int((time.monotonic() - began) * RATE * len(targets)), count)
            for number in range(sent, due):
                seat = number % len(targets)
                packet = head + time.time_ns().to_bytes(8) + padding
                self._sockets[seat].sendto(packet, targets[seat])
            sent = due
            time.sleep(0.0003)
        self.rate = count / (time.monotonic() - began)
        time.sleep(0.5)
        delays = [delay for each in self._sockets for delay in _drain(each)]
        return delays, len(delays) / count

    def close(self):
        for each in self._sockets:
            each.close()

    def _seat(self, number, relay_pass):
        player = socket.socket(type=socket.SOCK_DGRAM)
        player.bind((f"127.1.{number // 250}.{1 + number % 250}", 0))
        player.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        player.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMPNS, 1)
        player.settimeout(0.25)
        message = PING
        for _ in range(40):
            player.sendto(message, self._relay)
            with suppress(TimeoutError):
                reply = player.recv(200)
                if reply == BOUND:
                    player.setblocking(False)
                    return player
                assert reply.startswith(wire.CHALLENGE), reply
                message = bind_message(reply, relay_pass)
        raise AssertionError("the relay gave no seat")


def _drain(player):
    with suppress(BlockingIOError):
        while True:
            packet, [(_, _, stamp)], _, _ = player.recvmsg(2000, 64)
            if len(packet) == wire.HEAD_BYTES + PACKET_BYTES:
                seconds, nanoseconds = struct.unpack("ll", stamp)
                sent = int.from_bytes(packet[wire.HEAD_BYTES :][:8])
                yield (seconds * 10**9 + nanoseconds - sent) / 1e6
