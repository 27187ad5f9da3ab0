"""Which of its addresses a computer gives out, in a network namespace."""

import sys

import pytest

from tests.support.needs import until

pytestmark = pytest.mark.e2e

ASK = "from netcode.links.interfaces import own_hosts; print(*own_hosts({!r}))"


def add_adapter(host, name, address, up=True):
    host.ip(f"link add {name} type veth peer name end-{name}")
    host.ip(f"address add {address} dev {name}")
    if up:
        host.ip(f"link set end-{name} up")
        host.ip(f"link set {name} up")
        until(lambda: "state UP" in host.run("ip", "link", "show", name))


def own_hosts(host, bind):
    return host.run(sys.executable, "-c", ASK.format(bind)).split()


def test_the_default_routes_source_is_first_bridges_last_and_a_dead_adapter_left_out(network):
    host = network.lone_host()
    assert own_hosts(host, "::") == ["127.0.0.1", "::1"]
    add_adapter(host, "docker0", "172.17.0.1/16")
    add_adapter(host, "eth0", "10.1.0.2/24", up=False)
    add_adapter(host, "vpn0", "10.2.0.2/24")
    add_adapter(host, "wlan0", "10.3.0.2/24")
    assert own_hosts(host, "0.0.0.0") == ["10.2.0.2", "10.3.0.2", "172.17.0.1"]
    host.ip("route add default via 10.3.0.1")
    host.ip("address add fd02::2/64 dev vpn0 nodad")
    host.ip("address add fd03::2/64 dev wlan0 nodad")
    host.ip("route add default via fd03::1")
    assert own_hosts(host, "::") == ["10.3.0.2", "fd03::2", "10.2.0.2", "fd02::2", "172.17.0.1"]
    assert own_hosts(host, "fd02::2") == ["fd02::2"]
