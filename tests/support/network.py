"""Hosts in network namespaces of their own, joined by a switch that can delay, lose and cut."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.needs import need_programs, need_root

_numbers = itertools.count()


class Host:
    def __init__(self):
        self.namespace = f"swars-{os.getpid()}-{next(_numbers)}"
        self.prefix = ("ip", "netns", "exec", self.namespace)
        self.address = self.ipv6_address = None
        subprocess.run(["ip", "netns", "add", self.namespace], check=True)
        self.ip("link set lo up")

    def run(self, *command, stdin=None):
        return subprocess.run(
            [*self.prefix, *command], input=stdin, text=True, check=True, stdout=subprocess.PIPE
        ).stdout

    def ip(self, arguments):
        subprocess.run(["ip", "-n", self.namespace, *arguments.split()], check=True)

    def nft(self, rules):
        self.run("nft", "-f", "-", stdin=rules)

    def drop_incoming(self, match=""):
        """Drop what arrives from the network and fits an nftables expression."""
        self.nft(
            "table inet faults { chain arriving { type filter hook prerouting priority -300; "
            f'iifname != "lo" {match} drop; }}; }}\n'
        )

    def lose_incoming(self, percent):
        self.drop_incoming(f"numgen random mod 100 < {percent}")

    def heal(self):
        self.nft("table inet faults\ndelete table inet faults\n")


class Network:
    """One subnet, with no way out of the namespaces that it makes."""

    def __init__(self, subnet="10.77.0"):
        need_root()
        need_programs("ip", "nft")
        self._subnet = subnet
        self._hosts = []
        self._wires = []
        self._switch = self.lone_host()
        self._switch.ip("link add switch up type bridge")

    def lone_host(self):
        """A host with loopback only."""
        self._hosts.append(Host())
        return self._hosts[-1]

    def host(self, delay_ms=0, jitter_ms=0, ipv4=True, ipv6=False):
        """A host on the subnet as `eth0`. The delay applies to each direction."""
        host = self.lone_host()
        port = f"port{len(self._hosts)}"
        if delay_ms:
            self._delayed_wire(host, port, delay_ms, jitter_ms)
        else:
            self._switch.ip(f"link add {port} type veth peer name eth0 netns {host.namespace}")
        self._switch.ip(f"link set {port} master switch up")
        if ipv4:
            host.address = f"{self._subnet}.{len(self._hosts)}"
            host.ip(f"address add {host.address}/24 brd + dev eth0")
        if ipv6:
            host.ipv6_address = f"fd77::{len(self._hosts)}"
            host.ip(f"address add {host.ipv6_address}/64 dev eth0 nodad")
        # Or its link-local address would come a second late, and a browser would drop its requests.
        host.run("sh", "-c", "echo 0 > /proc/sys/net/ipv6/conf/eth0/accept_dad || true")
        host.ip("link set eth0 up")
        return host

    def close(self):
        for wire in self._wires:
            wire.kill()
            wire.communicate()
        for host in self._hosts:
            subprocess.run(["ip", "netns", "delete", host.namespace], check=True)

    def _delayed_wire(self, host, port, delay_ms, jitter_ms):
        script = Path(__file__).with_name("slow_wire.py")
        arguments = [sys.executable, script, port, "eth0", str(delay_ms), str(jitter_ms)]
        wire = subprocess.Popen([*self._switch.prefix, *arguments], stdout=subprocess.PIPE)
        self._wires.append(wire)
        assert wire.stdout.readline() == b"ready\n"
        self._switch.ip(f"link set eth0 netns {host.namespace}")


@pytest.fixture
def network():
    made = Network()
    yield made
    made.close()
