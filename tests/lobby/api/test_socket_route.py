import pytest
from websockets.sync.client import connect

from lobby import messages
from lobby.messages import Capability, Hello, Queued, Ticket, Welcome
from netcode.wire.packing import pack
from tests.support.lobbies import until_waiting


def test_the_lobby_says_that_it_skips_what_it_does_not_know_and_does(lobby):
    ada = lobby.player("Ada").connect()
    announced = "skips-unknown", "challenges", "live", "tournaments"
    assert ada.expect(Welcome) == Welcome("Ada", announced)
    ada.socket.send(pack(("wave", {"to": "Bob"})))
    assert ada.queue().expect(Queued) == Queued()


@pytest.mark.parametrize(
    ("announced", "told"),
    [((), []), (("flies",), []), (("flies", "skips-unknown"), [Queued()])],
)
def test_a_message_goes_only_to_a_player_who_announced_what_it_needs(
    lobby, monkeypatch, announced, told
):
    monkeypatch.setattr(Queued, "NEEDS", Capability.SKIPS_UNKNOWN)
    ada, bob = lobby.player("Ada"), lobby.player("Bob")
    url = ada.client.lobby.url("ws") + "/socket"
    ada.socket = lobby.sockets.enter_context(connect(url, proxy=None))
    ada.say(Hello(1, ada.client.token, announced)).expect(Welcome)
    ada.queue()
    until_waiting(lobby, {"ranked": 1})
    bob.queue()
    heard = []
    while not isinstance(message := messages.decode(ada.socket.recv(60)), Ticket):
        heard.append(message)
    assert heard == told
