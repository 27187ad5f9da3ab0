import base64
import gc
import json
import select
from contextlib import ExitStack

import pytest

from lobby.server.api import bodies
from tests.support.hostile_load import begin_post, status_of
from tests.support.needs import until

pytestmark = pytest.mark.e2e

LENGTH = 5 * 2**20


@pytest.fixture
def node(lobbies, tmp_path):
    return lobbies(tmp_path / "lobby.sqlite", max_requests=16)


@pytest.fixture
def begin(node):
    with ExitStack() as stack:
        port = node.http.base_url.port
        yield lambda *request: stack.enter_context(begin_post(port, *request))


def answered(callers, count):
    until(lambda: len(select.select(callers, [], [], 0)[0]) >= count)
    return [status_of(caller) for caller in select.select(callers, [], [], 0)[0]]


def start_of_replay(token, size):
    return f'{{"token": "{token}", "replay": "{"A" * size}'.encode()


def test_slow_bodies_hold_up_only_their_own_addresses(node, begin):
    for address in ("203.0.113.1", "203.0.113.2", "203.0.113.3"):
        assert answered([begin("/login", 100, b"{", address) for _ in range(9)], 1) == [503]
    assert node.http.get("/online", headers={"x-forwarded-for": "203.0.113.4"}).status_code == 200
    assert node.player("Ada").client.token


def test_a_false_login_is_refused_before_the_replay_has_come(begin):
    assert status_of(begin("/addscore", LENGTH, start_of_replay("false", 9000))) == 401


def test_a_refused_body_is_freed_without_waiting_for_the_collector(begin):
    gc.collect()
    gc.disable()
    try:
        assert status_of(begin("/addscore", LENGTH, start_of_replay("false", 9000))) == 401
        held = bodies._ArrivingBody
        until(lambda: not any(type(each) is held for each in gc.get_objects()), "it to go", 10)
    finally:
        gc.enable()


def test_large_replays_take_turns_and_a_usual_one_does_not_wait(node, begin, monkeypatch):
    monkeypatch.setattr(bodies, "LARGER_AT_ONCE", 2)
    ada, bob, cyd = (node.player(name).client.token for name in ("Ada", "Bob", "Cyd"))

    def large(token):
        return begin("/addscore", LENGTH, start_of_replay(token, bodies.USUAL_REPLAY_BODY))

    assert answered([large(ada), large(ada)], 1) == [503]
    assert answered([large(bob), large(cyd)], 1) == [503]
    usual = node.http.post("/addscore", json={"token": ada, "replay": "A" * 100_000})
    assert usual.json()["error"] == "This is not a replay file."


def test_a_token_may_come_last_but_only_one_such_body_is_read_at_once(node, begin):
    replay = base64.b64encode(b"\xfb\xff" * 9000).decode()
    for token, field in (
        (node.player("Ada").client.token, "replay"),
        ("no", "token"),
        (0, "token"),
    ):
        # Some JSON writers escape these two.
        text = json.dumps({"replay": replay, "token": token}).replace("/", r"\/")
        reply = node.http.post(
            "/addscore",
            content=text.replace("+", r"\u002B"),
            headers={"content-type": "application/json"},
        )
        assert reply.json()["field"] == field
    callers = [begin("/addscore", LENGTH, b'{"replay": "' + b"A" * 9000) for _ in range(3)]
    assert answered(callers, 2) == [503, 503]


@pytest.mark.parametrize("replay", [[[]] * 9000, "A" * 9000 + "\U0001f680"], ids=["lists", "wide"])
def test_a_body_that_would_swell_is_not_parsed(node, replay):
    body = {"token": node.player("Ada").client.token, "replay": replay}
    for escaped in (True, False):
        reply = node.http.post("/addscore", content=json.dumps(body, ensure_ascii=escaped))
        assert (reply.status_code, reply.json()["error"]) == (
            422,
            "Send a JSON object that holds only a token, and a replay in base64.",
        )
