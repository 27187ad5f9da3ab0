"""Watching, with release 1.0 as the opponent or as the lobby."""

from tests.support.duels import agreed, ending
from tests.support.hosting import Hosted
from tests.support.release import HERE, against_a_release, signed_up

pytestmark = against_a_release

WATCH = "--watch", "--online", "--ui", "none", "--report", "report.json", "--lobby"


def test_one_streaming_player_is_enough(old, new, tmp_path):
    lobby = Hosted(new, tmp_path / "data", "--allow-bots", "--score-to", 99)
    viewer = new(*WATCH, lobby.invitation)
    ada, bob = signed_up(lobby, tmp_path, Ada=old, Bob=new)
    games = ada.play("hard", *HERE), bob.play("idle", *HERE)
    viewer.says("score ")
    games[1].process.terminate()
    report = agreed(*games)
    assert viewer.status() == 0, viewer.output
    assert ending(viewer.report) == ending(report)


def test_a_released_lobby_is_said_to_be_too_old(old, new, tmp_path):
    viewer = new(*WATCH, Hosted(old, tmp_path / "data").invitation)
    assert (viewer.status(), "runs an older release" in viewer.output) == (1, True), viewer.output
