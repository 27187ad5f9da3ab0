"""The soak's checks can fail."""

from types import SimpleNamespace

import pytest

from lobby.server.match_state import MatchState
from tests.soak import audit


def seat(result, before, after, state=MatchState.COUNTED):
    place = {"account_id": 1, "match_id": b"m", "slot": 0, "reason": "score"}
    return SimpleNamespace(
        **place,
        uncounted_reason=None,
        state=state,
        result=result,
        points_before=before,
        points_after=after,
    )


@pytest.mark.parametrize(
    ("wins", "points", "problems"), [(1, 1490, 0), (2, 1490, 1), (1, 1520, 1), (0, 1500, 2)]
)
def test_a_board_must_follow_from_the_matches(wins, points, problems):
    played = [seat("win", 1500, 1530), seat("loss", 1530, 1490)]
    line = SimpleNamespace(account_id=1, wins=wins, losses=1, draws=0, points=points)
    assert len(list(audit.none_counted_twice(played, [line]))) == problems


@pytest.mark.parametrize(
    ("at_the_lobby", "reason", "problems"),
    [
        (seat("win", 1, 2), "score", 0),
        (seat("win", 1, 2), "desync", 1),
        (seat("loss", 2, 1), "score", 1),
        (seat(None, None, None, MatchState.ARRANGED), "score", 1),
    ],
)
def test_what_a_player_saw_must_be_at_the_lobby(at_the_lobby, reason, problems):
    report = {"player": 1, "outcome": "win", "reason": reason}
    assert len(list(audit.no_result_lost([("ada", b"m", report)], [at_the_lobby]))) == problems


def test_a_leak_shows_and_warming_up_does_not():
    warming = [(min(100 + 10 * n, 180), 10, 40) for n in range(40)]
    leaking = [(100, 10, 40 + n) for n in range(40)]
    assert list(audit.nothing_grew({"lobby": warming, "relay": leaking})) == [
        "the relay grew from 54.5 to 74.5 descriptors"
    ]
