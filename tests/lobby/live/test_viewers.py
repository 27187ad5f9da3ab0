"""What viewers can do to a node."""

import re
import socket
from contextlib import closing

import pytest
from websockets.client import ClientProtocol
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.uri import parse_uri

from lobby.messages import Refused, decode
from lobby.messages.live import Admitted
from lobby.server.api import viewer_route
from lobby.server.hosting import viewer_connection
from netcode.game import Command
from tests.support.needs import until
from tests.support.viewers import bare_viewer, challenge, heard, stream


def viewers(lobby):
    return int(re.search(r"^lobby_viewers (\d+)", lobby.http.get("/metrics").text, re.M)[1])


def first_word(lobby, address, query=""):
    """To a viewer behind the proxy on this computer."""
    url, behind = lobby.url.replace("http", "ws") + f"/watch{query}", {"x-forwarded-for": address}
    viewer = lobby.sockets.enter_context(connect(url, proxy=None, additional_headers=behind))
    said = decode(viewer.recv(60))
    return said.status if isinstance(said, Refused) else said


def test_a_class_may_watch_from_one_address_and_a_flood_is_turned_away(
    lobbies, tmp_path, monkeypatch
):
    assert viewer_route.VIEWERS_AN_ADDRESS > 4 * 30
    monkeypatch.setattr(viewer_route, "VIEWERS_AN_ADDRESS", 30)
    lobby = lobbies(tmp_path / "lobby.sqlite", max_viewers=32)
    assert [first_word(lobby, "192.0.2.1") for _ in range(31)] == [Admitted()] * 30 + [429]
    assert [first_word(lobby, "192.0.2.2") for _ in range(3)] == [Admitted()] * 2 + [503]
    assert challenge(lobby).finish().results == ("win", "loss")
    lobby.sockets.close()
    until(lambda: viewers(lobby) == 0, "their places to be free")
    monkeypatch.setattr(viewer_route, "WISHES_AN_ADDRESS", 2)
    wishes = "", "?follow=Ada", "?follow=Bob", ""
    said = [first_word(lobby, "192.0.2.1", each) for each in wishes]
    assert said == [Admitted(), Admitted(), 429, Admitted()]


@pytest.mark.e2e
def test_a_viewer_who_never_reads_holds_nobody_up_and_is_dropped(sqlite_lobby, monkeypatch):
    lobby, duel = sqlite_lobby, challenge(sqlite_lobby, mode="classic")
    duel.play(ticks=180)
    for tick in range(14_000):
        duel.histories[0].append([Command("position", (600 + tick % 50, 300))] * 2)
    duel.idle(1, 14_000)
    lobby.clock.skipped += 240
    stream(duel, 0)
    monkeypatch.setattr(viewer_connection, "PING_SECONDS", 1.0)
    with closing(socket.socket()) as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        deaf.connect(("127.0.0.1", lobby.http.base_url.port))
        protocol = ClientProtocol(parse_uri("ws://127.0.0.1/watch"))
        protocol.send_request(protocol.connect())
        deaf.sendall(b"".join(protocol.data_to_send()))
        until(lambda: viewers(lobby) == 1, "it to be admitted")
        monkeypatch.setattr(viewer_connection, "PING_SECONDS", 20.0)
        reader, size = bare_viewer(lobby), 0
        while size < 28_000 * 14:
            size += len(reader.recv(60))
        until(lambda: viewers(lobby) == 1, "it to be dropped")
        reader.close()
        until(lambda: viewers(lobby) == 0, "the reader to leave")


def test_a_viewer_who_talks_is_cut_off_and_a_later_version_is_refused(sqlite_lobby):
    for said in (b"hello", bytes(100_000)):
        viewer = bare_viewer(sqlite_lobby)
        heard(viewer, Admitted)
        with pytest.raises(ConnectionClosed):
            viewer.send(said)
            viewer.recv(10)
    assert heard(bare_viewer(sqlite_lobby, version="2"), Refused).status == 409
