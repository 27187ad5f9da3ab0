"""The library's public face, and its real links on loopback."""

import inspect
import secrets
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import netcode
from netcode.links.interfaces import interfaces
from tests.support.needs import need, until
from tests.support.relaying import free_port
from tests.support.tug import Tug

GUIDE = Path(__file__).parents[3] / "docs" / "netcode.md"


def connect(**more):
    return netcode.connect(Tug(), **{"name": "tug", "slot": 0, "bind": "127.0.0.1", **more})


def modules_after(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    listed = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    return {name.partition(".")[0] for name in listed.decode().split()}


def test_the_library_imports_no_window_terminal_or_lobby_code():
    loaded = modules_after("from netcode import *")
    assert "zmq" in loaded
    assert not loaded & {"swars", "lobby", "arcade", "pyglet", "textual", "httpx", "numpy"}


def test_the_core_can_be_imported_where_there_are_no_sockets():
    assert not modules_after("import netcode.session") & {"socket", "zmq", "ifaddr"}


def test_every_public_name_has_a_docstring_and_a_place_in_the_guide():
    members = {name: getattr(netcode, name) for name in netcode.__all__}
    for owner in (netcode.Match, netcode.Game):
        members |= {name: value for name, value in vars(owner).items() if name[0] != "_"}
    guide = GUIDE.read_text(encoding="utf-8")
    parameters = [*inspect.signature(netcode.connect).parameters]
    assert [name for name in [*members, *parameters] if f"`{name}" not in guide] == []
    assert [name for name, value in members.items() if not value.__doc__] == []


@pytest.mark.parametrize(
    ("wrong", "complaint"),
    [
        ({"slot": 2}, "slot must be 0 or 1, and is 2"),
        ({"slot": "0"}, "slot must be 0 or 1, and is '0'"),
        ({"name": "t" * 25}, "name must be 1 to 24"),
        ({"room": 4}, "room must be text"),
        ({"version": "1.0"}, "version must be a whole number"),
        ({"wait": "5"}, "wait must be a number of seconds"),
        ({"port": 70000}, "port must be from 1 to 65533"),
        ({"peer": "a:b"}, "peer is 'a:b'. Give HOST or HOST:PORT"),
        ({"links": "tcp"}, "There is no link 'tcp'"),
    ],
)
def test_a_wrong_argument_is_named(wrong, complaint):
    with pytest.raises(ValueError, match=complaint):
        connect(**wrong)


def test_what_cannot_be_opened_is_a_connect_error(tmp_path):
    missing = tmp_path / "missing"
    for wrong, complaint in [
        ({"bind": "203.0.113.9"}, "has no address 203.0.113.9"),
        ({"bind": "kitchen"}, "has no address kitchen"),
        ({"links": "folder"}, "no link to play on"),
        ({"links": ["folder"], "folder": missing}, "does not exist"),
        ({"record": missing / "tug.replay"}, "Cannot write"),
    ]:
        with pytest.raises(netcode.ConnectError, match=complaint):
            connect(**wrong)


@pytest.mark.parametrize("link", ["zmq", "udp", "folder"])
def test_two_meet_on_free_ports_and_other_games_in_their_room_stay_out(link, tmp_path):
    shared = {"room": secrets.token_hex(8), "links": link, "folder": tmp_path}
    with ExitStack() as stack:
        # The strangers take the usual ports, so only the beacons can say where the two are.
        *others, first, second = matches = [
            stack.enter_context(connect(name=name, slot=slot, **shared))
            for name, slot in (("chess", 0), ("darts", 1), ("tug", 0), ("tug", 1))
        ]

        def both_have_begun():
            for match in matches:
                match.update()
            return first.state and second.state

        until(both_have_begun)
        assert [(o.status, o.problem) for o in others] == [(netcode.Status.WAITING, None)] * 2


def test_two_meet_over_ipv6():
    need(interfaces("::1"), "IPv6 on loopback")
    room, port = secrets.token_hex(8), free_port(and_the_next=True)
    with (
        connect(bind="::1", room=room, port=port) as first,
        connect(bind="[::1]", room=room, slot=1, peer=f"[::1]:{port}") as second,
    ):

        def both_have_met():
            first.update()
            second.update()
            return netcode.Status.WAITING not in (first.status, second.status)

        until(both_have_met)
        assert (first.status, second.status) == (netcode.Status.COUNTDOWN,) * 2
