"""Real programs in network namespaces, with the default options."""

import signal
import sys

import pytest

from tests.support.duels import HEADLESS, agreed, ending, finish, player, verified

pytestmark = pytest.mark.e2e

ENDLESS = "--score-to", 999

JUNK = """
import os, socket, sys, time, zmq
from netcode.crypto.keys import room_key
from netcode.links.zeromq import Sockets

host = sys.argv[1]
udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
sockets = Sockets(room_key(""), "0.0.0.0", 100)
publisher = sockets.connect(zmq.PUB, (host, 29171))
for size in [0, 1, 7, 8, 40, 1199, 1201, 9000] * 25:
    for junk in (os.urandom(size), bytes(4) + b"SW\\1\\0" + os.urandom(size)):
        udp.sendto(junk, (host, 29170))
        udp.sendto(junk, (host, 29169))
        publisher.send(junk)
    with socket.create_connection((host, 29170 + size % 3)) as tcp:
        tcp.sendall(os.urandom(size))
    time.sleep(0.005)
"""

NEXT_VERSION = """
import netcode.wire.datagrams as datagrams
datagrams.PROTOCOL_VERSION = 2
datagrams.Datagram.__new__.__defaults__ = (2,)
"""


def test_two_computers_find_each_other_and_play_to_ten(swars, network):
    yellow = swars(*player(2, "--name", "Ada", "--trace", pilot="idle"), host=network.host())
    yellow.says("Waiting for player 1")
    red = swars(*player(1), host=network.host())
    report = agreed(red, yellow)
    assert (report["score"], report["outcome"], report["opponent"]) == ([10, 0], "win", "Ada")
    assert report["net"]["first_arrivals"]["zmq"] > 0
    assert all(
        f"received {kind} tick=" in yellow.output for kind in ("position", "torpedo", "score")
    )
    for program in (red, yellow):
        assert verified(swars, program) | {"net": program.report["net"]} == program.report


@pytest.mark.parametrize("link", ["zmq", "udp"])
def test_each_link_alone_plays_on_one_computer_with_no_network(swars, network, link):
    host = network.lone_host()
    red, yellow = (swars(*player(n, "--link", link, "--time-limit", 1), host=host) for n in (1, 2))
    assert list(agreed(red, yellow)["net"]["first_arrivals"]) == [link]


@pytest.mark.alone
@pytest.mark.timeout(400)
@pytest.mark.long
def test_fifteen_rooms_make_fifteen_matches_on_a_network_and_in_a_folder(swars, network, tmp_path):
    hosts = network.host(), network.host()
    for where in ((), ("--link", "folder", "--folder", tmp_path)):
        pairs = [
            [
                swars(
                    *player(n, *where, "--room", code, "--name", f"{room}/{n}", pilot="idle"),
                    *("--time-limit", 1),
                    host=hosts[n - 1],
                )
                for n, code in ((1, f"room {room}"), (2, f" ROOM {room} "))
            ]
            for room in range(15)
        ]
        for room, (red, yellow) in enumerate(pairs):
            assert agreed(red, yellow)["opponent"] == f"{room}/2"
            assert yellow.report["opponent"] == f"{room}/1"
    assert not list(tmp_path.glob("*.link"))


@pytest.mark.parametrize("dialler", [0, 1])
def test_peer_gets_through_where_udp_and_one_side_are_blocked(swars, network, dialler):
    hosts = network.host(), network.host()
    for host in hosts:
        host.drop_incoming("meta l4proto udp")
    hosts[dialler].drop_incoming("tcp flags syn / syn,ack")
    options = [(), ()]
    options[dialler] = "--peer", hosts[1 - dialler].address
    red, yellow = (
        swars(*player(slot + 1, "--time-limit", 1, *options[slot]), host=hosts[slot])
        for slot in (0, 1)
    )
    assert list(agreed(red, yellow)["net"]["first_arrivals"]) == ["zmq"]


def test_a_dead_interface_a_bridge_and_no_ipv6_do_not_hinder_discovery(swars, network):
    hosts = network.host(), network.host(ipv6=True)
    hosts[0].run("sh", "-c", "echo 1 > /proc/sys/net/ipv6/conf/all/disable_ipv6")
    for number, host in enumerate(hosts):
        host.ip("link add aaa type bridge")
        host.ip(f"address add 10.78.{number}.1/24 dev aaa")
        host.ip("link add docker0 up type bridge")
        host.ip("address add 10.79.0.1/16 dev docker0")
    agreed(*(swars(*player(n, "--time-limit", 1), host=hosts[n - 1]) for n in (1, 2)))


def test_a_match_ignores_a_third_player_and_junk_and_can_be_watched(swars, network):
    hosts = network.host(), network.host(), network.host()
    red = swars(*player(1, *ENDLESS), host=hosts[0])
    yellow = swars(*player(2, pilot="idle"), host=hosts[1])
    red.says("score 1-0")
    spectator = swars("--watch", *HEADLESS, host=hosts[2])
    for number in (1, 2):
        third = swars(*player(number), host=hosts[2])
        third.says("The game here is full")
        third.process.send_signal(signal.SIGINT)
        assert (third.status(), third.report["outcome"]) == (0, "aborted")
    hosts[2].run(sys.executable, "-c", JUNK, hosts[0].address)
    spectator.says("score 1-0")
    report = finish(red, yellow)
    assert report["net"]["dropped"] > 100
    assert (spectator.status(), ending(spectator.report)) == (0, ending(report))


def test_two_player_1s_are_both_told(swars, network):
    for program in [swars(*player(1), host=network.host()) for _ in range(2)]:
        program.says("Another player 1 is waiting too. One of you must be player 2")


def test_both_are_told_who_must_upgrade(swars, network, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NEXT_VERSION)
    old = swars(*player(1), host=network.host())
    new = swars(*player(2), host=network.host(), env={"PYTHONPATH": str(tmp_path)})
    old.says("speaks protocol version 2, and you version 1. You must upgrade")
    new.says("speaks protocol version 1, and you version 2. They must upgrade")


def test_a_taken_port_and_a_wrong_room_code_are_explained(swars, network):
    host = network.host()
    other = swars(*player(2, "--room", "pears", "--port", 5000), host=host)
    other.says("Waiting")
    program = swars(*player(1, "--room", "apples", "--port", 5000, "--wait", 2), host=host)
    assert program.status() == 1
    for sentence in (
        "Port 5000 is taken or forbidden",
        "No opponent came within 2 s.",
        "is waiting with another room code",
        f"--peer {host.address}:",
        "--online",
    ):
        assert sentence in program.output
    assert (program.report["outcome"], program.report["reason"]) == ("aborted", "timeout")
