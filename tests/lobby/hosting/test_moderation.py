import itertools
import re

import pytest

from lobby.messages import Queued, Refusal, Refused
from lobby.server.hosting import moderation
from lobby.server.pages import queries
from tests.support.lobbies import PASSWORD, Duel, rank_of, solo_replay

ADA_WON = [("Ada", 1658, 1, 0), ("Bob", 1342, 0, 1)]


def test_a_ban_shuts_out_and_unlists_until_it_is_lifted(lobby):
    duel = lobby.duel()
    duel.finish()
    ada = duel.players[0]
    ada.queue().expect(Queued)
    for _ in range(2):
        moderation.set_banned(lobby.database, "ada", True)
    assert ada.expect(Refused).status == 403
    with pytest.raises(Refusal, match="banned"):
        ada.client.log_in("Ada", PASSWORD)
    assert (lobby.board(), rank_of(lobby, 2)) == (ADA_WON[1:], 1)
    moderation.set_banned(lobby.database, "Ada", False)
    assert (lobby.board(), rank_of(lobby, 2)) == (ADA_WON, 2)


def test_voiding_takes_back_one_match_once(lobby):
    first = lobby.duel()
    first.finish()
    ada, bob = first.players
    bob.queue().expect(Queued)
    lobby.clock.skipped += 3
    second = type(first)([bob, ada.queue()])
    second.finish()
    assert lobby.board() != ADA_WON
    for _ in range(2):
        moderation.void_match(lobby.database, second.header.match_id)
        assert lobby.board() == ADA_WON
    assert second.report(0).note == "The lobby's host has voided this match."


def test_after_each_void_the_chart_is_the_listed_changes_and_ends_at_the_rating(lobby):
    ada, bob = lobby.player("Ada"), lobby.player("Bob")
    played = []
    for loser in (bob, bob, ada, bob, ada):
        ada.queue().expect(Queued)
        lobby.clock.skipped += 10  # So that the gap in rating may be wide.
        duel = Duel([ada, bob.queue()]).play(ticks=190)
        duel.quit(duel.players.index(loser)).play().finish()
        played.append(duel.header.match_id)
    for match_id, (name, number) in itertools.product(played[:-1], (("Ada", 1), ("Bob", 2))):
        moderation.void_match(lobby.database, match_id)
        page = lobby.http.get(f"/players/{name}").text
        listed = [int(change) for change in re.findall(r">([+-]\d+)</span>", page)]
        rating = lobby.http.get(f"/user/{number}").json()["standings"]["ranked"]["rating"]
        with lobby.database.read() as connection:
            charted = queries.progress(connection, number)["ranked"]
        assert charted == list(itertools.accumulate(reversed(listed), initial=1500))
        assert f'aria-label="Rating, from 1500 to {rating}"' in page


def test_voiding_a_best_score_takes_it_off_the_board(lobby):
    client = lobby.player("Ada").client
    header = client.solo_header("swarm", 1)
    lobby.clock.skipped += 20
    assert client.report(solo_replay(header)[0]).after > 0
    moderation.void_match(lobby.database, header.match_id)
    assert lobby.board("swarm") == []
