"""Players at home, each behind a router, on a `Network` that stands for the internet."""

from enum import Enum


class Router(Enum):
    """What a router adds to its masquerading, and to its firewall."""

    ORDINARY = "", ""
    """Keeps a socket's port for every destination, so a hole can be punched."""
    RANDOMISING = "fully-random", ""
    """A new port for each destination."""
    WITHOUT_UDP = "", "meta l4proto udp drop;"


def home(network, kind):
    """A host whose only way to the network is a router that lets no stranger in."""
    return _behind(network.host(), network, kind)


def hosting_home(network, outside_port, inside_port):
    """A host, and its router's address. One TCP port is forwarded, for callers from outside."""
    router = network.host()
    host = _behind(router, network, Router.RANDOMISING)
    router.nft(f"""
        table ip router {{
            chain forwarding {{
                type nat hook prerouting priority dstnat;
                iifname eth0 tcp dport {outside_port} dnat to {host.address}:{inside_port};
            }}
        }}
        insert rule ip router passing ct status dnat accept
    """)
    return host, router.address


def _behind(router, network, kind):
    player = network.lone_host()
    subnet = f"192.168.{router.address.rpartition('.')[2]}"
    router.ip(f"link add lan type veth peer name eth0 netns {player.namespace}")
    router.ip(f"address add {subnet}.1/24 dev lan")
    router.ip("link set lan up")
    player.ip("link set eth0 up")
    readdress(player, f"{subnet}.2")
    router.run("tee", "/proc/sys/net/ipv4/ip_forward", stdin="1")
    masquerading, firewall = kind.value
    router.nft(f"""
        table ip router {{
            chain leaving {{
                type nat hook postrouting priority srcnat; oifname eth0 masquerade {masquerading};
            }}
            chain arriving {{
                type filter hook input priority filter; iifname eth0 ct state new drop;
            }}
            chain passing {{
                type filter hook forward priority filter; iifname eth0 ct state new drop; {firewall}
            }}
        }}
    """)
    return player


def readdress(player, address):
    """Give a host at home this address, in place of any that it had."""
    player.address = address
    player.ip("-4 address flush dev eth0")
    player.ip(f"address add {address}/24 brd + dev eth0")
    player.ip(f"route add default via {address.rpartition('.')[0]}.1")
