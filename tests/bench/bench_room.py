"""From typing `swars host` until thirty guests are connected, on loopback and an empty folder.

Each guest hears the announcement, enters and opens its socket with the real client, on a thread of
one process. The time that people take to read and to type is not in it.
"""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from lobby.client.http import Client
from lobby.client.nearby import NearbyLobbies
from lobby.messages import Welcome, decode
from tests.bench.figure import Figure
from tests.support.needs import until
from tests.support.programs import Programs
from tests.support.relaying import free_port

GUESTS = 30


def measure():
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Programs(Path(folder))) as swars,
        ExitStack() as sockets,
        ThreadPoolExecutor(GUESTS) as room,
    ):
        port, began = free_port(and_the_next=True), time.perf_counter()
        swars("host", "--bind", "127.0.0.1", "--port", port)

        def come_in(number):
            with closing(NearbyLobbies("127.0.0.1")) as nearby:

                def listed():
                    heard = nearby.lobbies(time.perf_counter())
                    return [each.invitation for each in heard if each.invitation.port == port]

                client = Client(until(listed, "the announcement")[0])
            found = time.perf_counter() - began
            client.enter_as_guest(f"pupil{number}")
            assert isinstance(decode(sockets.enter_context(client.socket()).recv(60)), Welcome)
            return found

        found = max(room.map(come_in, range(GUESTS)))
        everybody = time.perf_counter() - began
    yield Figure("From swars host until every game lists it", found, "s")
    yield Figure(f"From swars host until {GUESTS} guests are in", everybody, "s", at_most=120)
