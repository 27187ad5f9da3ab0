"""A process that is stopped while release 1.0's heartbeats and messages pile up."""

import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest
import zmq

from netcode.links.zeromq import Sockets
from tests.support.needs import need

pytestmark = pytest.mark.e2e

HOST, KEY = "127.0.0.1", bytes(32)

# It is slow to read after waking, as on a loaded machine.
SLEEPER = """
import sys, time
from netcode.links.pubsub import PubSubLink
from netcode.spectate.subscriber import ReplaySubscriber

role, port = sys.argv[1], int(sys.argv[2])
if role == "spectator":
    receive = ReplaySubscriber(bytes(32), "127.0.0.1", ("127.0.0.1", port), b"").receive
else:
    link = PubSubLink(bytes(32), "127.0.0.1", 0)
    receive, port = lambda: link.receive(0), port or link.port
    if role == "dialler":
        link.dial(("127.0.0.1", port), 0)
print(port, flush=True)
for awaited in (b"before", b"after"):
    while awaited not in receive():
        time.sleep(0.005)
    print(awaited.decode(), flush=True)
    sys.stdin.readline()
"""


@pytest.mark.parametrize(
    ("role", "backlog"), [("listener", 1000), ("dialler", 1000), ("spectator", 400)]
)
def test_a_suspended_subscriber_outlives_a_publisher_with_heartbeats(role, backlog, tmp_path):
    need(hasattr(signal, "SIGSTOP"), "SIGSTOP")
    with closing(Sockets(KEY, HOST, 100)) as sockets:
        for option, value in (zmq.HEARTBEAT_IVL, 20), (zmq.HEARTBEAT_TIMEOUT, 500):
            sockets._context.setsockopt(option, value)
        publisher, port = (None, 0) if role == "listener" else sockets.listen(zmq.PUB, 0)
        said = tmp_path / "said.txt"
        with said.open("wb") as output:
            command = sys.executable, "-c", SLEEPER, role, str(port)
            sleeper = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=output)

        def repeat_until_said(word):
            deadline = time.monotonic() + 30
            while word not in said.read_bytes():
                assert sleeper.poll() is None and time.monotonic() < deadline, said.read_text()
                sockets.admit()
                if publisher:
                    publisher.send(word)
                time.sleep(0.01)

        try:
            repeat_until_said(b"\n")
            if not publisher:
                publisher = sockets.connect(zmq.PUB, (HOST, int(said.read_text()) + 1))
            repeat_until_said(b"before")
            hung_up = publisher.get_monitor_socket(zmq.EVENT_DISCONNECTED)
            sleeper.send_signal(signal.SIGSTOP)
            for number in range(backlog):
                publisher.send(bytes(60))
                if number % 20 == 0:
                    time.sleep(0.005)
            assert hung_up.poll(30_000)
            sleeper.send_signal(signal.SIGCONT)
            time.sleep(0.6)  # Only libzmq's own thread runs meanwhile.
            sleeper.stdin.close()
            repeat_until_said(b"after")
        finally:
            sleeper.kill()
            sleeper.wait()
