from lobby.server.api import bodies


def test_bad_requests_get_one_shape_of_answer_that_repeats_no_password(lobby):
    post, get = lobby.http.post, lobby.http.get
    for reply, status, field in (
        (post("/adduser", json={"username": 5, "password": "secret"}), 422, "username"),
        (post("/adduser", content="{secret"), 422, None),
        (post("/login", json={"token": "x" * bodies.MAX_BODY}), 413, None),
        (post("/login", content=iter([b"x" * bodies.MAX_BODY, b"x"])), 413, None),
        (post("/addscore", content=bytes(bodies.MAX_REPLAY_BODY + 1)), 413, None),
        (post("/addscore", json={"token": "no", "replay": ""}), 401, "token"),
        (get("/username/%00"), 404, "name"),
        (get(f"/user/{10**30}"), 404, "id"),
        (get("/user/ada"), 422, "id"),
        (get("/match/zz"), 404, "id"),
        (get("/leaderboard?mode=%00"), 404, "mode"),
    ):
        assert (reply.status_code, reply.json()["field"]) == (status, field)
        assert "secret" not in reply.text
    assert 'lobby_responses_total{status="413"} 3' in get("/metrics").text
    assert set(get("/openapi.json").json()["paths"]["/addscore"]["post"]["responses"]) == {
        "200",
        "4XX",
    }


def test_an_overloaded_node_refuses_but_still_shows_its_health(lobbies, place):
    http = lobbies(place, max_requests=0).http
    assert (http.get("/leaderboard").status_code, http.get("/healthz").status_code) == (503, 200)


def test_a_browser_is_told_of_an_overload_on_a_page(lobbies, tmp_path):
    http = lobbies(tmp_path / "lobby.sqlite", max_requests=0).http
    reply = http.get("/t/123456/screen", headers={"accept": "text/html"})
    assert (reply.status_code, reply.headers["retry-after"]) == (503, "5")
    assert reply.headers["content-type"].startswith("text/html") and "busy" in reply.text
