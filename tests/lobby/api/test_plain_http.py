import asyncio
import socket
from functools import partial

import httpx
import pytest
import uvicorn

from lobby.client.http import Client
from lobby.invitation import Invitation
from lobby.messages import Refusal, Refused, Welcome, decode
from lobby.server.api.plain_http import PlainPort
from lobby.server.hosting.room import TwoPortServer
from lobby.server.hosting.serving import configure
from tests.support.lobbies import PASSWORD


@pytest.fixture
def ports(lobbies, tmp_path, monkeypatch):
    """A lobby, and a way to make clients of its plain port."""
    listener = socket.create_server(("127.0.0.1", 0))

    def server(config):
        return TwoPortServer(
            config, configure(PlainPort(config.app), proxy_headers=False), listener
        )

    monkeypatch.setattr(uvicorn, "Server", server)
    plain = Invitation(False, *listener.getsockname())
    return lobbies(tmp_path / "lobby.sqlite"), partial(Client, plain)


def greeting(client):
    with client.socket() as connection:
        return type(decode(connection.recv(60)))


def test_a_guest_from_the_plain_port_plays_and_can_do_nothing_more_on_either(ports):
    lobby, plain = ports
    guest = plain()
    guest.enter_as_guest("Ada")
    assert greeting(guest) is Welcome
    assert guest.solo_header("swarm", 1).names == ("Ada",)
    for client in (guest, Client(Invitation.parse(lobby.url), guest.token)):
        for act in (partial(client.change_password, "", PASSWORD), client.delete_account):
            with pytest.raises(Refusal, match="good only for playing"):
                act()
    stripped = guest.token.removeprefix("playing-only-")
    assert lobby.http.post("/deleteuser", json={"token": stripped}).status_code == 401


def test_the_plain_port_takes_no_password_and_no_full_token(ports):
    lobby, plain = ports
    token = lobby.player("Bob").client.token
    for act in (plain().register, plain().log_in):
        with pytest.raises(Refusal, match="No password is taken"):
            act("Bob", PASSWORD)
    with pytest.raises(Refusal, match="not taken over plain HTTP"):
        plain(token).solo_header("swarm", 1)
    assert greeting(plain(token)) is Refused
    assert greeting(Client(Invitation.parse(lobby.url), token)) is Welcome


@pytest.mark.parametrize(
    ("caller", "status"),
    [("192.168.1.9", 200), ("::ffff:10.0.0.2", 200), ("fe80::1%2", 200), ("::ffff:9.9.9.9", 403)],
)
def test_the_plain_port_answers_only_a_private_network(caller, status):
    async def app(scope, receive, send):
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body"})

    async def ask():
        in_memory = httpx.ASGITransport(PlainPort(app), client=(caller, 1))
        async with httpx.AsyncClient(transport=in_memory, trust_env=False) as http:
            return (await http.get("http://lobby/")).status_code

    assert asyncio.run(ask()) == status
