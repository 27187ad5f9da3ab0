from contextlib import closing

import pytest
from websockets.server import ServerProtocol

from lobby import messages
from lobby.messages import Hello, Queued
from lobby.server.hosting.player_connection import BYTES_BEFORE_LOGIN, PlayerConnection
from netcode.wire.packing import pack
from tests.support.hostile_load import send_on_socket
from tests.support.needs import until
from tests.support.socket_load import Crowd

pytestmark = pytest.mark.e2e

LARGE = pack(("wave", {"at": bytes(messages.MAX_MESSAGE_BYTES - 100)}))


@pytest.fixture
def node(lobbies, tmp_path):
    return lobbies(tmp_path / "lobby.sqlite")


@pytest.mark.parametrize(
    ("first", "status"), [((), None), ((messages.encode(Hello(1, "false")),), 401)]
)
def test_little_is_taken_from_a_stranger(node, monkeypatch, first, status):
    taken, receive_data = [], ServerProtocol.receive_data

    def counting(protocol, data):
        taken.append(len(data))
        receive_data(protocol, data)

    monkeypatch.setattr(ServerProtocol, "receive_data", counting)
    heard = send_on_socket(node.http.base_url.port, *first, LARGE)
    assert (heard and messages.decode(heard).status) == status
    assert sum(taken[1:]) == BYTES_BEFORE_LOGIN


def test_a_player_need_not_wait_for_the_welcome_to_send_much(node):
    ada = node.player("Ada").connect()
    ada.socket.send(LARGE)
    assert ada.queue().expect(Queued) == Queued()


def test_the_pongs_of_a_player_who_never_reads_do_not_pile_up(node, monkeypatch):
    unsent, handle_ping = [], PlayerConnection.handle_ping

    def measuring(connection):
        handle_ping(connection)
        unsent.append(connection.transport.get_write_buffer_size())

    monkeypatch.setattr(PlayerConnection, "handle_ping", measuring)
    with closing(Crowd(node.http.base_url.port)) as crowd:
        crowd.arrive([node.player("Ada").client.token])
        (ada,), pings = crowd.players, 80_000
        ada.protocol.send_ping(bytes(125))
        ada.socket.sendall(b"".join(ada.protocol.data_to_send()) * pings)
        until(lambda: len(unsent) == pings, "the pings to be read")
    assert 0 < max(unsent) < 400_000  # What may wait unsent, and the answers to one read.


def test_a_player_who_is_heard_needs_no_pong_and_a_silent_one_is_dropped(
    lobbies, tmp_path, monkeypatch
):
    start_keepalive = PlayerConnection.start_keepalive

    def hurried(connection):
        connection.ping_interval = connection.ping_timeout = 1
        start_keepalive(connection)

    monkeypatch.setattr(PlayerConnection, "start_keepalive", hurried)
    # With its pings lost, the lobby gets no pong from anybody.
    monkeypatch.setattr(ServerProtocol, "send_ping", lambda protocol, data: None)
    node = lobbies(tmp_path / "lobby.sqlite")
    with closing(Crowd(node.http.base_url.port)) as crowd:
        crowd.arrive([node.player("Ada").client.token, node.player("Bob").client.token])
        talker, _ = crowd.players

        def talk():
            talker.protocol.send_ping(b"here")
            talker.flush()
            return crowd.heard["closed"]

        crowd.listen_until(talk)
        assert [player.socket.fileno() < 0 for player in crowd.players] == [False, True]
