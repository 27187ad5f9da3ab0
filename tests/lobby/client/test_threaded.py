"""The threads behind LobbyAccess, at a real lobby."""

import time
from random import Random

import pytest

from lobby.client.connection import LobbyConnection, LobbyState
from lobby.client.http import Client
from lobby.client.threaded import ThreadedAccess
from lobby.invitation import Invitation
from lobby.messages import Queue, Refusal
from tests.support.lobbies import until_waiting
from tests.support.needs import until


@pytest.fixture
def lobby(lobbies, tmp_path):
    return lobbies(tmp_path / "data" / "lobby.sqlite")


def connected(client, state):
    connection = LobbyConnection(
        ThreadedAccess(client), Queue(bytes(32), 1, "ranked", 1), Random(0)
    )
    until(lambda: connection.update(time.monotonic()) or connection.state is state)
    return connection


def test_a_player_is_queued_until_the_connection_is_closed(lobby):
    connection = connected(lobby.player("Ada").client, LobbyState.QUEUED)
    until_waiting(lobby, {"ranked": 1})
    connection.close()
    until_waiting(lobby, {})


def test_a_refusal_is_read_before_the_end_of_its_socket_and_from_a_call(lobby):
    stranger = Client(Invitation.parse(lobby.url), "not a token")
    assert connected(stranger, LobbyState.FAILED).trouble.status == 401
    with pytest.raises(Refusal) as refused:
        ThreadedAccess(stranger).solo_header("swarm", 1, False).result()
    assert refused.value.status == 401
