import pytest
from websockets.server import ServerProtocol

from lobby import messages
from lobby.messages import Hello, Queued
from lobby.server.hosting.player_connection import BYTES_BEFORE_LOGIN
from netcode.wire.packing import pack
from tests.support.hostile_load import send_on_socket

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
