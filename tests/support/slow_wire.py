"""A cable with a delay, between two tap devices, for kernels without netem.

Usage: slow_wire.py TAP TAP DELAY_MS JITTER_MS
"""

import fcntl
import heapq
import os
import random
import select
import struct
import sys
import time
from contextlib import suppress

TUNSETIFF, IFF_TAP, IFF_NO_PI = 0x400454CA, 0x0002, 0x1000


def open_tap(name):
    tap = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(tap, TUNSETIFF, struct.pack("16sH22x", name.encode(), IFF_TAP | IFF_NO_PI))
    return tap


def carry(ends, delay, jitter):
    chance = random.Random(0)
    in_flight = []
    while True:
        timeout = max(in_flight[0][0] - time.monotonic(), 0) if in_flight else None
        for end in select.select(ends, [], [], timeout)[0]:
            due = time.monotonic() + delay + chance.uniform(-jitter, jitter)
            with suppress(OSError):
                heapq.heappush(in_flight, (due, ends[end == ends[0]], os.read(end, 65536)))
        while in_flight and in_flight[0][0] <= time.monotonic():
            with suppress(OSError):  # The far end may be down.
                os.write(*heapq.heappop(in_flight)[1:])


if __name__ == "__main__":
    taps = [open_tap(name) for name in sys.argv[1:3]]
    print("ready", flush=True)
    carry(taps, float(sys.argv[3]) / 1000, float(sys.argv[4]) / 1000)
