import socket
from contextlib import suppress

import pytest

from lobby.invitation import Invitation
from lobby.messages import Queued, Welcome
from lobby.server.hosting import connections

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: lobby\r\n\r\n"
NO_BODY = b"POST /login HTTP/1.1\r\nHost: lobby\r\nContent-Length: 9\r\n\r\n"


@pytest.mark.parametrize("said", [b"", HEALTH[:20], NO_BODY], ids=["nothing", "half", "no body"])
def test_a_caller_who_never_finishes_is_hung_up_on_and_a_player_is_not(
    lobbies, tmp_path, monkeypatch, said
):
    lobby = lobbies(tmp_path / "lobby.sqlite")
    ada = lobby.player("Ada")
    monkeypatch.setattr(connections, "HEAD_SECONDS", 1)
    monkeypatch.setattr(connections, "ANSWER_SECONDS", 0.1)
    ada.connect().expect(Welcome)
    with socket.create_connection(("127.0.0.1", Invitation.parse(lobby.url).port), 20) as caller:
        caller.sendall(said)
        with suppress(ConnectionResetError):
            assert caller.recv(100) == b""
    assert ada.queue().expect(Queued) == Queued()
