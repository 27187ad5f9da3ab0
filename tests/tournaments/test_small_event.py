"""The command line holds a small tournament. `python -m tests.tournaments` holds the large ones."""

import pytest

from tests.support.hosting import Hosted
from tests.tournaments import audit
from tests.tournaments.event import Event

pytestmark = pytest.mark.e2e


@pytest.mark.long
def test_a_round_robin_outlasts_its_lobby_and_the_host_corrects_it(swars, tmp_path):
    data = tmp_path / "data"
    lobby = Hosted(swars, data, "--guests")
    event = Event(swars, tmp_path, [lobby], 2)
    event.create("round-robin")
    players = [event.enter(member) for member in event.members]
    for player in players:
        player.says("You are in The cup.")
    meddler = event.outsider.run("tournament", "start", event.code)
    assert meddler.status() == 1 and "Only the tournament's organiser" in meddler.output
    event.command("start", event.code)
    players[0].says("countdown")
    players[1].says("countdown")
    lobby.program.kill()
    lobby.start()
    assert [player.status() for player in players] == [0, 0]
    assert all("The tournament is over." in player.output for player in players)
    standings = event.audited("round-robin")
    assert sum(line["points"] for line in standings) == 1 and players[0].report["ticks"] > 0

    assert (
        swars("tournament", "set-result", event.code, "p1", "p0", "1-0", "--data", data).status()
        == 0
    )
    rows = event.command("standings", event.code, "--csv").splitlines()
    assert rows[1:] == ["1,P1,1,1,0,0,0", "2,P0,0,0,0,1,0"]
    corrected = event.fetch(f"/tournaments/{event.code}").json()["standings"]
    with pytest.raises(AssertionError):  # The idle bot did not win that replay.
        audit.check("round-robin", event.games(), corrected, event.replay)
