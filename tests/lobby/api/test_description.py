"""/docs and /openapi.json tell the truth."""

import json
import shlex

import pytest

from tests.support.website import blocks, words


@pytest.fixture
def lobby(lobbies, tmp_path):
    return lobbies(tmp_path / "lobby.sqlite", invitations=("https://club.example:443/swars",))


def test_the_examples_work_as_written(lobby):
    reply, examples = lobby.http.get("/docs"), {}
    for *_, header, _, body, address in map(shlex.split, blocks(reply)[1:]):
        examples[address.removeprefix("https://club.example:443/swars")] = header, body
    api = lobby.http.get("/openapi.json").json()
    assert set(examples) == {path for path, route in api["paths"].items() if "post" in route}
    token = ""
    for path in ("/adduser", "/login", "/me", "/seed", "/password", "/logout"):
        header, body = examples[path]
        headers = dict([header.split(": ")])
        answer = lobby.http.post(path, content=body.replace("TOKEN", token), headers=headers)
        assert answer.status_code == 200, (path, answer.text)
        token = answer.json().get("token", token)
    assert "username : string. 2 to 20 letters (A to Z), digits, _ or -" in words(reply.text)
    assert "Takes JSON: NewUser" in words(reply.text)


def test_each_route_gives_the_type_that_it_declares(lobby):
    match = lobby.duel().finish().match
    api, answered = lobby.http.get("/openapi.json").json(), set()
    for path, route in api["paths"].items():
        reply = lobby.http.get(path.replace("{id}", match))
        if "get" in route:
            declared = route["get"]["responses"]["200" if reply.is_success else "4XX"]["content"]
            assert list(declared) == [reply.headers["content-type"].partition(";")[0]], path
            answered |= {path} if reply.is_success else set()
    assert answered >= {"/replay/{id}", "/metrics", "/match/{id}", "/leaderboard"}


def test_a_bad_body_is_told_what_is_really_wrong(lobby):
    def told(body, kind="application/json"):
        reply = lobby.http.post("/login", content=body, headers={"content-type": kind})
        assert reply.status_code == 422
        return reply.json()["error"]

    assert (
        told('{"password": hunter22}')
        == "The body is not valid JSON. Expecting value at character 14."
    )
    assert told('{"password": "hunter22').endswith("Unterminated string starting at character 14.")
    assert told("[]") == told("") == "The body must be a JSON object."
    assert "Content-Type" in told(json.dumps({"token": "x"}), "application/x-www-form-urlencoded")
