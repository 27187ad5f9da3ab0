"""Real programs in network namespaces that have IPv6, alone or beside IPv4."""

import pytest

from tests.support.duels import HEADLESS, agreed, ending, finish, player
from tests.support.needs import need_programs

pytestmark = pytest.mark.e2e

ENDLESS = "--score-to", 999
BRIEF = "--time-limit", 1


def without_beacons(*hosts):
    for host in hosts:
        host.drop_incoming("udp dport 29169")
    return hosts


def test_players_and_a_spectator_with_only_ipv6_find_each_other(swars, network):
    hosts = [network.host(ipv4=False, ipv6=True) for _ in range(3)]
    red = swars(*player(1, *ENDLESS), host=hosts[0])
    yellow = swars(*player(2, "--bind", hosts[1].ipv6_address, pilot="idle"), host=hosts[1])
    spectator = swars("--watch", *HEADLESS, host=hosts[2])
    spectator.says("match started")
    report = finish(red, yellow)
    assert report["net"]["first_arrivals"]["zmq"] > 0
    assert (spectator.status(), ending(spectator.report)) == (0, ending(report))


def test_every_address_of_a_name_is_tried_on_each_link(swars, network, tmp_path):
    need_programs("unshare")
    near, far = without_beacons(network.host(ipv6=True), network.host(ipv4=False, ipv6=True))
    names = tmp_path / "hosts"
    names.write_text(f"fd77::1 far\n10.77.0.200 far\n{far.ipv6_address} far\n")
    script = 'mount --bind "$0" /etc/hosts; exec "$@"'
    named = {"prefix": ("unshare", "--mount", "sh", "-c", script, names), "host": near}
    pairs = {}
    for link, port in ("zmq", 5000), ("udp", 6000):
        options = *BRIEF, "--link", link, "--room", link, "--port", port
        red = swars(*player(1, *options, "--peer", f"far:{port}"), **named)
        pairs[link] = red, swars(*player(2, *options), host=far)
    for link, pair in pairs.items():
        assert list(agreed(*pair)["net"]["first_arrivals"]) == [link]


def test_players_who_meet_over_ipv4_go_on_over_ipv6_when_it_fails(swars, network):
    hosts = without_beacons(network.host(ipv6=True), network.host(ipv6=True))
    red = swars(*player(1, *ENDLESS, "--peer", hosts[1].address), host=hosts[0])
    yellow = swars(*player(2, pilot="idle"), host=hosts[1])
    red.says("match started")
    hosts[1].ip("-4 address flush dev eth0")
    red.says("score", red.output.count("score") + 2)
    finish(red, yellow)


def test_a_waiting_player_is_shown_addresses_that_peer_takes(swars, network):
    host = network.host(ipv6=True)
    program = swars(*player(1, "--wait", 0.1), host=host)
    assert program.status() == 1
    assert f"--peer {host.address}:29170 or [{host.ipv6_address}]:29170," in program.output
