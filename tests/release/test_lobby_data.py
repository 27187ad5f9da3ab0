"""What a released lobby stored, opened by today's. Only routes, pages and commands are used."""

import json
import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock

from lobby.server.boards.names import BANNED_NAME
from tests.support.duels import ending
from tests.support.hosting import PASSWORD, Hosted, Member
from tests.support.programs import Programs
from tests.support.release import HERE, Version, against_a_release, at_home, lost, output_of, stop
from tests.support.released_lobby import OPTIONS, answers, live_through_a_day, visiting

pytestmark = against_a_release


@pytest.fixture(scope="module")
def day(release, tmp_path_factory):
    """Played once a run, by whichever worker asks first. Tests change only copies of it."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    record = shared / f"day-{release.commit}.json"
    with FileLock(record.with_suffix(".lock")):
        if not record.exists():
            folder = Path(tempfile.mkdtemp(prefix="day-", dir=shared))
            with closing(Programs(folder)) as programs:
                happened = live_through_a_day(Version(programs, release), folder)
            record.write_text(json.dumps(happened | {"folder": str(folder)}), encoding="utf-8")
    return json.loads(record.read_text(encoding="utf-8"))


@pytest.fixture
def data(day, tmp_path):
    return shutil.copytree(Path(day["folder"], "data"), tmp_path / "data")


def still_true(answers):
    """Without what the release should not have said: a banned name, and "In play" ever after."""
    text = json.dumps(answers).replace('"Eve"', json.dumps(BANNED_NAME))
    kept = json.loads(text.replace('"In play": true', '"Mode": true'))
    for kind in ("with the banned", "score of the banned"):
        del kept[f"replay: {kind}"]["sha256"]
    return kept


def assert_whole(lobby, day):
    assert lobby.relay_key == day["relay_key"]
    losses = lost(still_true(day["answers"]), answers(lobby, day))
    assert not losses, "\n".join(losses)


def ranking(lobby):
    with visiting(lobby) as http:
        return {s["username"]: (s["wins"], s["losses"]) for s in http.get("/leaderboard").json()}


def test_the_released_lobby_held_a_match_of_every_kind(day):
    def kind_of(name):
        match, verdict = (day["answers"].get(f"{route}: {name}") for route in ("match", "verdict"))
        return (
            match["body"].get("state"),
            match["body"].get("reason"),
            verdict and verdict["status"],
        )

    assert {name: kind_of(name) for name in day["matches"]} == {
        "rated": ("counted", "score", 200),
        "with the banned": ("counted", "score", 200),
        "best score": ("counted", "quit", 200),
        "score of the banned": ("counted", "quit", 403),
        "voided": ("void", "score", 200),
        "voided unplayed": ("void", None, None),
        "left in the countdown": ("uncounted", "no-show", 200),
        "cut short": ("uncounted", "unfinished", 200),
        "over the cap": (None, None, 409),
        "room": (None, None, 409),
        "open": (None, None, 200),
        "unplayed": (None, None, None),
    }


def test_a_released_data_folder_opens_whole_and_again_after_a_restart(day, data, new):
    lobby = Hosted(new, data, *OPTIONS)
    assert_whole(lobby, day)
    stop(lobby)
    lobby.start()
    assert_whole(lobby, day)
    with visiting(lobby) as http:
        logins = [
            http.post("/login", json={"username": name, "password": password}).status_code
            for name, password in (("Ada", PASSWORD), ("Ada", "another one"), ("Eve", PASSWORD))
        ]
    assert logins == [200, 401, 403]


def test_a_released_backup_restores_whole(day, new, tmp_path):
    backup = Path(shutil.copy(Path(day["folder"], "backup"), tmp_path))
    saved = backup.read_bytes()
    output_of(new("lobby", "restore", backup, "--data", tmp_path / "data"))
    assert_whole(Hosted(new, tmp_path / "data", *OPTIONS), day)
    assert backup.read_bytes() == saved


def test_a_released_postgres_database_opens_whole(day, data, old, new, postgres, tmp_path):
    url = postgres.new_database()
    output_of(old("lobby", "move", url, "--data", data))
    assert_whole(Hosted(new, tmp_path / "node", "--database", url, *OPTIONS), day)


def test_the_host_can_undo_a_released_ban_and_void_a_released_match(day, data, new):
    output_of(new("lobby", "ban", "Eve", "--undo", "--data", data))
    output_of(new("lobby", "void-match", day["matches"]["rated"], "--data", data))
    standings = ranking(Hosted(new, data, *OPTIONS))
    assert (standings["Ada"], standings["Eve"]) == ((1, 0), (0, 1))


def test_after_an_upgrade_a_waiting_report_settles_its_match_and_the_cap_holds(
    day, data, new, tmp_path
):
    # Logins and waiting reports are filed under the lobby's address.
    lobby = Hosted(new, data, *OPTIONS, port=day["port"])
    assert lobby.invitation == day["invitation"]
    ada, bob, dee = (
        shutil.copytree(Path(day["folder"], name), tmp_path / name)
        for name in ("Ada", "Bob", "Dee")
    )
    assert len(list(dee.glob("reports/**/*.swars"))) == 1
    board = json.loads(output_of(new("leaderboard", "--json", env=at_home(dee))))
    assert list(dee.glob("reports/**/*.swars")) == []
    standings = {line["username"]: (line["wins"], line["losses"]) for line in board}
    assert (standings["Ada"], standings["Bob"], standings["Dee"]) == ((2, 0), (1, 1), (0, 1))

    online = "--online", "--autopilot", "idle", "--ui", "none", *HERE
    for game in [new(*online, env=at_home(home)) for home in (ada, bob)]:
        game.says("you two have had your 1 rated match")


def test_todays_game_verifies_the_replays_of_the_released_lobby(day, data, new, tmp_path):
    with visiting(Hosted(new, data, *OPTIONS)) as http:
        for kind in ("rated", "best score"):
            (tmp_path / kind).write_bytes(http.get(f"/replay/{day['matches'][kind]}").content)
    for kind in ("rated", "best score"):
        for replay in (tmp_path / kind, day["reports"][kind]["replay"]):
            check = json.loads(output_of(new("replay", replay, "--verify")))
            assert ending(check) == ending(day["reports"][kind])


def test_the_certificate_and_the_pinned_logins_outlive_an_upgrade(old, new, network, tmp_path):
    # A lobby makes a certificate only for an address other than loopback.
    server, home = network.host(), network.host()
    released = Hosted(old, tmp_path / "data", host=server)
    assert "#sha256=" in released.invitation
    ada = Member(old, released, "Ada", tmp_path, home)
    output_of(ada.signing_up)
    output_of(old("lobby", "backup", tmp_path / "backup", "--data", tmp_path / "data"))
    stop(released)
    output_of(new("lobby", "restore", tmp_path / "backup", "--data", tmp_path / "restored"))
    for folder, version in (("data", old), ("restored", new)):
        lobby = Hosted(new, tmp_path / folder, host=server)
        assert lobby.invitation == released.invitation
        env = at_home(shutil.copytree(ada.home, tmp_path / f"Ada at {folder}"))
        assert output_of(version("account", "logout", host=home, env=env)) == "Logged out.\n"
        stop(lobby)
