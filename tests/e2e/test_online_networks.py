"""From signing up to the board, with real programs on the networks that players have."""

import pytest

from tests.support.hosting import Hosted, Member
from tests.support.routers import Router, home, readdress

pytestmark = pytest.mark.e2e


class Club:
    """A lobby on the internet. Ada and Bob are each on it too, or behind a router."""

    def __init__(self, swars, network, folder, routers, *options):
        self.server = network.host()
        self.lobby = Hosted(swars, folder / "data", "--allow-bots", *options, host=self.server)
        hosts = [home(network, kind) if kind else network.host() for kind in routers]
        self.ada = Member(swars, self.lobby, "Ada", folder, hosts[0])
        self.bob = Member(swars, self.lobby, "Bob", folder, hosts[1])
        for member in (self.ada, self.bob):
            assert member.signing_up.status() == 0, member.signing_up.output

    def start_match(self, *options):
        self.programs = self.ada.play("hard", *options), self.bob.play("idle", *options)
        for program in self.programs:
            program.says("match started")

    def see_ada_win(self):
        """Returns, for each side, how many packets came first by each link."""
        for program in self.programs:
            assert program.status() == 0, program.output
        ada, bob = (program.report for program in self.programs)
        assert (ada["outcome"], bob["outcome"], ada["reason"]) == ("win", "loss", "score")
        assert (ada["ticks"], ada["state_hash"]) == (bob["ticks"], bob["state_hash"])
        first, second = self.bob.leaderboard()
        assert (first["username"], first["wins"], first["losses"]) == ("Ada", 1, 0)
        assert (second["username"], second["wins"], second["losses"]) == ("Bob", 0, 1)
        assert first["rating"] > second["rating"]
        assert str(first["rating"]) in self.programs[0].output
        return [report["net"]["first_arrivals"] for report in (ada, bob)]


def relay_connections(host, port):
    return len(host.run("ss", "-Htn", "state", "established", f"sport = :{port}").splitlines())


@pytest.mark.parametrize("router", [None, Router.ORDINARY], ids=["open", "two routers"])
def test_a_match_ends_up_direct_and_needs_no_relay_then(swars, network, tmp_path, router):
    club = Club(swars, network, tmp_path, (router, router), "--score-to", 2)
    assert club.ada.leaderboard() == []
    club.start_match()
    for protocol in ("udp", "tcp"):
        club.server.drop_incoming(f"{protocol} dport {club.lobby.port + 1}")
    for arrivals in club.see_ada_win():
        assert arrivals.get("udp", 0) + arrivals.get("zmq", 0) > arrivals.get("relay", 0)


@pytest.mark.parametrize(
    ("routers", "on_zeromq"),
    [
        ((Router.RANDOMISING, Router.RANDOMISING), 0),
        ((Router.WITHOUT_UDP, Router.WITHOUT_UDP), 2),
        ((Router.WITHOUT_UDP, Router.ORDINARY), 1),
    ],
    ids=["random ports", "no UDP", "no UDP on one side"],
)
def test_a_match_is_relayed_where_nothing_direct_works(
    swars, network, tmp_path, routers, on_zeromq
):
    club = Club(swars, network, tmp_path, routers, "--score-to", 2)
    club.start_match()
    assert relay_connections(club.server, club.lobby.port + 1) == on_zeromq
    for arrivals in club.see_ada_win():
        assert [link for link, count in arrivals.items() if count] == ["relay"]


@pytest.mark.long
def test_a_relayed_match_outlasts_a_restart_of_the_relay_and_new_addresses(
    swars, network, tmp_path
):
    elsewhere = network.host()
    address = f"{elsewhere.address}:9000"
    club = Club(
        swars, network, tmp_path, (Router.RANDOMISING, Router.WITHOUT_UDP), "--relay", address
    )
    command = "lobby", "relay", address, "--lobby-key", club.lobby.relay_key
    relay = swars(*command, "--bind", elsewhere.address, host=elsewhere)
    relay.says("relay listening")
    # In a room, because the lobby itself would carry a rated match that stalled.
    club.start_match("--room", "friends", "--score-to", 3)
    relay.kill()
    club.programs[0].says("paused")
    relay = swars(*command, "--bind", elsewhere.address, host=elsewhere)
    club.programs[0].says("resumed")
    for member in (club.ada, club.bob):
        readdress(member.host, member.host.address + "0")
    assert [program.status() for program in club.programs] == [0, 0]
    assert [program.report["outcome"] for program in club.programs] == ["win", "loss"]
    relay.process.terminate()
    assert relay.status() == 0


@pytest.mark.parametrize(
    ("address", "key", "advice"),
    [("127.0.0.1", "00" * 32, "a host and a port"), ("127.0.0.1:9000", "abc", "64 characters")],
)
def test_a_relay_called_wrongly_says_what_to_give(swars, address, key, advice):
    relay = swars("lobby", "relay", address, "--lobby-key", key, env={"COLUMNS": "200"})
    assert relay.status() == 2
    assert advice in relay.output
