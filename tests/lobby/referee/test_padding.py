"""Two accounts that collude can make the lobby store or run only what they played."""

import pytest
import sqlalchemy as sa

from lobby.messages import Refusal
from lobby.server.db.tables import evidence
from netcode.game import Command
from netcode.history import FIRST_TICK
from netcode.replay import parse_replay
from tests.support.lobbies import open_game


def padded(duel, ticks):
    for history in duel.histories:
        for _ in range(ticks):
            history.append([Command("position", (500, 500))] * 2 * (history.frontier >= 0))
    return duel


def stored_evidence(lobby):
    with lobby.database.read() as connection:
        return connection.scalars(sa.select(evidence.c.span)).all()


def test_commands_after_a_quit_are_refused_as_a_report_and_as_testimony(lobby):
    duel = padded(lobby.duel().play(ticks=20).quit(0), 300)
    with pytest.raises(Refusal, match="went on after the end"):
        duel.report(0)
    assert duel.testify(1).frontiers == (FIRST_TICK, FIRST_TICK)
    assert stored_evidence(lobby) == []


def test_a_replay_too_large_for_the_time_since_its_ticket_is_not_read(lobby):
    duel = lobby.duel()
    with pytest.raises(Refusal, match="more than can have been played"):
        duel.players[0].client.report(duel.replay(0) + bytes(3_000_000))


def test_commands_after_the_end_of_a_duel_are_not_kept(lobby):
    duel = lobby.duel().play()
    size = len(duel.replay(0))
    padded(duel, 300).report(0)
    kept = lobby.http.get(f"/replay/{duel.report(1).match}").content
    played = parse_replay(kept).playback(open_game)
    played.run()
    assert (len(kept) <= size, played.score, stored_evidence(lobby)) == (True, (2, 0), [])
