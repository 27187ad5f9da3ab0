"""A lobby's data folder, made by a release from real matches, and all that it shows in public."""

import base64
import hashlib
import html
import json
import re
from pathlib import Path

import httpx
import msgpack

from netcode.replay import load_replay
from tests.support.hosting import Hosted
from tests.support.release import HERE, output_of, signed_up, stop

NAMES = "Ada", "Bob", "Cyd", "Dee", "Eve"
OPTIONS = "--allow-bots", "--score-to", 1, "--pair-cap", 1, "--report-wait", 3600
"""The long wait keeps a match with one report open."""


def live_through_a_day(old, folder):
    """Leaves `data`, `backup` and each member's home in `folder`, and returns what happened."""
    data = "--data", folder / "data"
    lobby = Hosted(old, folder / "data", *OPTIONS)
    members = ada, bob, cyd, dee, eve = signed_up(lobby, folder, **dict.fromkeys(NAMES, old))
    tokens = {member.name: _token(member) for member in members}

    played = {"rated": _begin(ada, bob), "voided": _begin(cyd, dee)}
    played["score of the banned"] = [_solo(eve, stopped_by="terminate")]
    _await(played)
    played["over the cap"] = _begin(ada, bob)
    played["room"] = _begin(cyd, dee, "--room", "Den", "--score-to", 1)
    _await(played)
    played["with the banned"] = _begin(ada, eve)
    played["left in the countdown"] = _begin(bob, cyd)
    played["left in the countdown"][1].process.terminate()
    played["best score"] = [_solo(dee, stopped_by="terminate")]
    _await(played)
    _solo(dee, stopped_by="kill")
    cut_short = max(dee.home.glob("replays/*.swars"), key=lambda path: path.stat().st_mtime)

    played["open"] = _begin(bob, dee)
    played["open"][0].says("match started")  # By now the players have a link besides the relay.
    lobby.program.kill()
    _await(played)
    lobby.start()
    bob.leaderboard()  # This sends Bob's report. Dee's stays on her disk.

    replays = {kind: games[0].report["replay"] for kind, games in played.items()}
    replays["cut short"] = str(cut_short)
    headers = {kind: load_replay(Path(path)).header for kind, path in replays.items()}
    ids = {kind: header.match_id.hex() for kind, header in headers.items()}
    with visiting(lobby) as http:
        _report(http, tokens["Dee"], cut_short).raise_for_status()
        ids |= {kind: _seed(http, tokens["Cyd"]) for kind in ("unplayed", "voided unplayed")}
        user_ids = [http.get(f"/username/{name}").json()["id"] for name in NAMES]
    for kind in ("voided", "voided unplayed"):
        output_of(old("lobby", "void-match", ids[kind], *data))
    output_of(old("lobby", "ban", "Eve", *data))
    output_of(old("lobby", "backup", folder / "backup", *data))
    stop(lobby)

    day = {"port": lobby.port, "invitation": lobby.invitation, "relay_key": lobby.relay_key}
    day |= {"tokens": tokens, "user_ids": user_ids, "matches": ids}
    day["replays"] = {kind: [headers[kind].names[0], path] for kind, path in replays.items()}
    day["reports"] = {kind: games[0].report for kind, games in played.items()}
    lobby.start()  # So that no answer comes from before the ban, out of a cache.
    day["answers"] = answers(lobby, day)
    stop(lobby)
    return day


def answers(lobby, day):
    """What the routes and pages say of every player and match, by request."""
    routes = [f"/leaderboard?mode={mode}" for mode in ("ranked", "swarm")]
    routes += [f"/username/{name}" for name in NAMES] + [f"/user/{n}" for n in day["user_ids"]]
    with visiting(lobby) as http:
        said = {route: _json(http.get(route)) for route in routes}
        for name, token in day["tokens"].items():
            said[f"token of {name}"] = _json(http.post("/login", json={"token": token}))
            said[f"page of {name}"] = _page(http.get(f"/players/{name}"))
        for kind, match in day["matches"].items():
            replay = http.get(f"/replay/{match}")
            digest = replay.is_success and hashlib.sha256(replay.content).hexdigest()
            said[f"replay: {kind}"] = {"status": replay.status_code, "sha256": digest}
            said[f"match: {kind}"] = _json(http.get(f"/match/{match}"))
            said[f"page: {kind}"] = _page(http.get(f"/matches/{match}"))
        # Sending a replay again is how to ask for its verdict, or why it has none.
        for kind, (sender, path) in day["replays"].items():
            said[f"verdict: {kind}"] = _json(_report(http, day["tokens"][sender], path))
    return said


def visiting(lobby):
    return httpx.Client(base_url=lobby.invitation, trust_env=False, timeout=60)


def _begin(first, second, *options):
    """Returns in the countdown, when the queue is free for the next pair."""
    games = [first.play("hard", *HERE, *options)]
    games[0].says("Waiting for a")
    games.append(second.play("idle", *HERE, *options))
    for game in games:
        game.says("countdown")
    return games


def _solo(member, stopped_by):
    game = member.play("hard", "--mode", "swarm")
    game.says("score ")
    getattr(game.process, stopped_by)()
    game.status()
    return game


def _await(played):
    for games in played.values():
        for game in games:
            game.status()


def _token(member):
    return json.loads((member.home / "logins.json").read_bytes())["logins"][0]["token"]


def _seed(http, token):
    said = http.post("/seed", json={"token": token, "mode": "swarm", "mode_version": 1}).json()
    return msgpack.unpackb(base64.b64decode(said["header"]))[0].hex()


def _report(http, token, path):
    replay = base64.b64encode(Path(path).read_bytes()).decode()
    return http.post("/addscore", json={"token": token, "replay": replay})


def _json(reply):
    return {"status": reply.status_code, "body": reply.json()}


def _page(reply):
    """Each phrase is a key, so that a later page may say more. Advice to the reader is left out."""
    main = re.search(r"<main.*</main>", reply.text, re.DOTALL)[0]
    main = re.sub(r'<p class="note">.*?</p>', "", main, flags=re.DOTALL)
    phrases = re.findall(r">([^<]+)<", main) + re.findall(r'aria-label="([^"]+)"', main)
    said = {" ".join(html.unescape(phrase).split()): True for phrase in phrases if phrase.strip()}
    return {"status": reply.status_code, "says": said}
