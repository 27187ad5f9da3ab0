"""A share of the simulation, the stories that were once ruled wrongly, and the judge's own test."""

import pytest

from lobby.server.referee import ruling, settlement
from lobby.server.referee.stall_ruling import SlotClock
from swars.client.online import duel, rated_pause
from tests.rulings import world
from tests.rulings.batches import run_seeds
from tests.rulings.stories import LINK, Story, lobby_path

pytestmark = pytest.mark.e2e

ADA, BOB = 0, 1
NEVER = float("inf")


def unheard_on_a_flapping_link():
    return Story(seconds=45, skill=(1, 0)).fail(4, 60, *lobby_path(ADA)).flap(5, 60)


def dies_while_the_lobby_is_down():
    return Story(patience=(NEVER, 45)).fail(5, 70, "lobby").then(6, "crash", ADA)


def dies_in_the_lobbys_sight():
    return Story(patience=(NEVER, 20)).then(6, "crash", ADA)


def both_leave():
    return Story(patience=(5, 5)).fail(5, 70, "lobby", *LINK)


def returns_after_the_other_gave_up():
    return Story().fail(5, 80, "lobby").then(6, "crash", ADA).then(90, "restart", ADA)


def is_heard_again_only_after_leaving():
    story = Story(patience=(NEVER, 20)).fail(5, 28, *LINK, *lobby_path(ADA))
    return story.fail(5, 21.5, *lobby_path(BOB))


def is_cut_off_as_the_countdown_ends():
    return Story(patience=(45, 45)).fail(4.1, 50, *LINK, *lobby_path(ADA))


def dies_ahead_of_one_who_is_cut_off():
    story = Story(patience=(NEVER, 8)).fail(5.5, 40, *LINK, *lobby_path(BOB))
    return story.then(8, "crash", ADA)


LEAVINGS = dies_while_the_lobby_is_down, dies_in_the_lobbys_sight, both_leave


@pytest.fixture
def play(tmp_path):
    with world.simulator(tmp_path) as playing:
        yield playing


@pytest.mark.parametrize(
    ("story", "ending"),
    [
        (unheard_on_a_flapping_link, "counted time"),
        (dies_while_the_lobby_is_down, "uncounted abandoned"),
        (dies_in_the_lobbys_sight, "uncounted abandoned"),
        (both_leave, "uncounted abandoned"),
        (returns_after_the_other_gave_up, "uncounted abandoned"),
        (is_heard_again_only_after_leaving, "uncounted abandoned"),
        (is_cut_off_as_the_countdown_ends, "uncounted abandoned"),
        (dies_ahead_of_one_who_is_cut_off, "uncounted abandoned"),
    ],
)
def test_a_hard_story_ends_fairly(play, story, ending):
    findings = play(story())
    assert (findings.complaints, findings.endings) == ([], [ending])


@pytest.mark.parametrize(
    ("released", "ending"), [(False, "uncounted abandoned"), (True, "counted quit")]
)
def test_leaving_just_before_a_long_outage_ends_costs_only_release_one(play, released, ending):
    story = Story(released=(released, released)).fail(5.8, 20, "lobby", *LINK)
    findings = play(story.then(25, "leave", BOB))
    assert (findings.complaints, findings.endings) == ([], [ending])


def test_the_judge_notices_when_only_a_players_own_word_proves_progress(play, monkeypatch):
    monkeypatch.setattr(SlotClock, "vouch", lambda *shown: None)
    (complaint, *_) = play(unheard_on_a_flapping_link()).complaints
    assert complaint.startswith("Ada forfeited, having held play up for only")


@pytest.mark.parametrize("story", LEAVINGS)
def test_the_judge_notices_when_every_quit_loses(play, monkeypatch, story):
    monkeypatch.setattr(rated_pause.RatedPause, "is_long", False)
    monkeypatch.setattr(
        ruling, "_to_blame_for_quitting", lambda case, p: {BOB} & ruling._quitters(p)
    )
    monkeypatch.setattr(duel, "expected_outcome", lambda peer, end, taken: end)
    expected = "Ada's report says loss" if story is both_leave else "Bob stayed, and lost"
    assert any(each.startswith(expected) for each in play(story()).complaints)


def test_the_judge_notices_a_forfeit_that_the_lobby_did_not_see_begin(play, monkeypatch):
    monkeypatch.setattr(SlotClock, "is_excused", lambda side, frontier: False)
    assert play(returns_after_the_other_gave_up()).complaints == [
        "Bob stayed, and lost to one who had vanished (counted, timeout)"
    ]


def test_the_judge_notices_a_result_that_is_counted_twice(play, monkeypatch):
    once = settlement.rating_update.apply_result
    monkeypatch.setattr(settlement.rating_update, "apply_result", lambda *a: once(*a) and once(*a))
    (complaint,) = play(Story(seconds=1)).complaints
    assert complaint.startswith("the board has")


def test_the_judge_notices_a_match_left_open_and_a_result_lost(play, monkeypatch):
    monkeypatch.setattr(settlement, "settle", lambda *ruled: None)
    monkeypatch.setattr(world, "CLOSES_WITHIN", 20)
    found = " ".join(play(Story(seconds=1)).complaints)
    assert "a match was left evidence_complete" in found
    assert "Ada reported a finished game, and it did not count" in found


@pytest.mark.parametrize("first", [1, 26])
def test_random_stories_end_fairly(first):
    batch = run_seeds(range(first, first + 25))
    assert (batch.complaints, batch.endings.total() >= 25) == ([], True)


def test_the_judge_notices_a_pause_that_outlasts_its_limit(play, monkeypatch):
    monkeypatch.setattr(rated_pause, "UNRULED_LIMIT", 110)
    story = Story(patience=(NEVER, NEVER)).fail(5, 130, "lobby").then(6, "crash", ADA)
    assert any(each.startswith("Bob was paused for") for each in play(story).complaints)
