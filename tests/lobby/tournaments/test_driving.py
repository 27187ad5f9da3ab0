"""A tournament goes on, and ends, whatever its players and the lobby do."""

import pytest

from lobby.messages import Refusal
from lobby.messages.terms import Terms
from lobby.server.db.tables import matches
from lobby.server.hosting import moderation
from lobby.server.match_state import Activity
from lobby.server.matchmaking import presence, transitions
from lobby.server.matchmaking.attendance import mark_present
from lobby.server.tournaments import driving, entering, organising
from lobby.server.tournaments.director import TournamentDirector
from netcode.game import Outcome, Result
from tests.support.tournaments import NO_RESULT, Hall

TWO, FOUR = ["Ada", "Bob"], ["Ada", "Bob", "Cy", "Di"]


def test_a_no_show_in_a_swiss_loses_is_withdrawn_and_may_come_back(database):
    hall = Hall(database, "swiss", FOUR, rounds=3).leave("Cy").start().win("Bob").wait(28)
    assert hall.games == [("Ada", "Cy", "waiting"), ("Di", "Bob", "0-1")]
    hall.wait(8)
    assert hall.games[0] == ("Ada", "Cy", "1-0 forfeit")
    assert hall.games[2:] == [("Bob", "Ada", "waiting"), ("Di", "", "bye")]
    assert hall.table.line_of("Cy").status == "withdrawn"
    hall.ready("Bob", "Cy").step().win("Ada").ready("Ada", "Bob", "Di").step()
    assert hall.games[4:] == [("Ada", "Di", "playing"), ("Cy", "Bob", "playing")]
    assert hall.win("Ada", "Cy").step().table.summary.state == "finished"
    assert hall.points == [("Ada", 3), ("Bob", 1), ("Cy", 1), ("Di", 1)]


def test_a_swiss_takes_latecomers_in_its_first_half_with_a_half_point(database):
    hall = Hall(database, "swiss", TWO, rounds=3).start().ready("Cy", "Di").win("Ada").step()
    assert hall.points == [("Ada", 1), ("Cy", 0.5), ("Di", 0.5), ("Bob", 0)]
    with pytest.raises(Refusal, match="too far on"):
        hall.ready("Eve")


@pytest.mark.parametrize("kind", ["knockout", "round-robin"])
def test_the_fixed_formats_take_no_latecomer(database, kind):
    with pytest.raises(Refusal, match="too far on"):
        Hall(database, kind, TWO).start().ready("Cy")


def test_of_a_match_that_never_began_the_one_who_does_not_come_back_is_the_no_show(database):
    hall = Hall(database, "arena", TWO).start().wait(15).ready("Bob", giving_up=True).wait(28)
    assert hall.games == [("Ada", "Bob", "waiting")]
    assert hall.wait(8).games == [("Ada", "Bob", "0-1 forfeit")]
    assert (hall.points, hall.table.line_of("Ada").status) == (
        [("Bob", 2), ("Ada", 0)],
        "withdrawn",
    )


def test_a_match_that_fails_is_arranged_again_and_a_dead_relay_is_nobodys_fault(database):
    hall = Hall(database, "round-robin", TWO).start()
    for hall.relay_down in [True] * 3 + [False] * 3:
        hall.wait(12).ready(*TWO, giving_up=True).step().step()
        assert hall.games == [("Bob", "Ada", "playing")]
    hall.wait(12).ready(*TWO, giving_up=True).step().step()
    assert (hall.games[0][2], hall.table.summary.state) == ("unplayed", "finished")
    assert [(line.points, line.losses) for line in hall.table.standings] == [(0, 0), (0, 0)]


def test_giving_up_a_match_that_is_being_played_does_not_escape_its_ruling(database):
    hall = Hall(database, "knockout", TWO).start().wait(20).ready("Bob", giving_up=True)
    for _ in range(12):
        with hall.locked() as (connection, _):
            mark_present(connection, [hall.entries["Ada"].asked.key], hall.now)
        hall.step(4)
    assert hall.win("Ada").games == [("Ada", "Bob", "1-0")]


def test_a_match_with_no_result_or_a_forgotten_one_is_played_again(database):
    hall = Hall(database, "knockout", TWO).start().rule("Ada", NO_RESULT).step()
    assert hall.games == [("Ada", "Bob", "waiting")]
    hall.ready(*TWO).step()
    with hall.locked() as (connection, _):
        transitions.forget(connection, matches.c.id == bytes.fromhex(hall.table.games[0].match))
    assert hall.step().ready(*TWO).step().win("Bob").games == [("Ada", "Bob", "0-1")]


def test_a_late_ruling_counts_until_the_game_has_another_result(database):
    hall = Hall(database, "round-robin", FOUR).start()
    hall.rule("Ada", NO_RESULT).rule("Bob", NO_RESULT).step().win("Ada").wait(44).win("Bob")
    assert [(s.name, s.wins, s.losses) for s in hall.table.standings][:2] == [
        ("Ada", 1, 0),
        ("Bob", 0, 1),
    ]


def test_leaving_the_countdown_forfeits(database):
    hall = Hall(database, "knockout", TWO).start().rule("Ada", NO_RESULT, left_countdown=True)
    assert hall.step().games == [("Ada", "Bob", "0-1 forfeit")]


def test_a_match_that_never_ends_does_not_hold_up_its_round(database):
    hall = Hall(database, "knockout", TWO, Terms("ranked", time_limit=10)).start().wait(308)
    assert hall.games == [("Ada", "Bob", "playing")]
    assert hall.wait(8).table.summary.state == "finished"


@pytest.mark.parametrize("pausing", [False, True])
def test_after_downtime_or_a_pause_everybody_gets_their_time_again(database, pausing):
    hall = Hall(database, "knockout", TWO).leave("Bob").start().wait(28)
    hall.organise("pause").wait(40).organise("start") if pausing else hall.step(500)
    assert hall.wait(28).games == [("Ada", "Bob", "waiting")]
    assert hall.wait(4).games == [("Ada", "Bob", "1-0 forfeit")]


def test_a_player_whose_node_has_died_is_waited_for(database):
    hall = Hall(database, "knockout", TWO).leave("Bob").start()
    with hall.locked() as (connection, _):
        presence.heartbeat(connection, "other", 1, hall.now)
        idle = presence.Doing(Activity.IDLE, None, True)
        presence.note(connection, "other", {hall.accounts["Bob"].id: idle}, hall.now)
    assert hall.wait(100).games == [("Ada", "Bob", "waiting")]
    assert hall.wait(60).games == [("Ada", "Bob", "1-0 forfeit")]


def test_a_dead_node_excuses_nobody_who_has_since_come_back(database):
    hall = Hall(database, "knockout", TWO).leave("Bob").start()
    with hall.locked() as (connection, _):
        presence.heartbeat(connection, "other", 1, hall.now)
        idle = {hall.accounts["Bob"].id: presence.Doing(Activity.IDLE, None, True)}
        for node in ("other", "node"):
            presence.note(connection, node, idle, hall.now)
    assert hall.wait(32).games == [("Ada", "Bob", "1-0 forfeit")]


def test_a_knockout_names_its_rounds_and_knows_who_is_still_in(database):
    hall = Hall(database, "knockout", [*FOUR, "Eve"]).start()
    assert hall.table.summary.progress == "Quarter-finals"
    table = hall.win("Di", "Bob").ready("Di").step().table
    assert table.still_in == tuple(FOUR) and table.summary.progress == "Semi-finals"
    table = hall.win("Ada").step().table
    stages = ["Quarter-finals", "Semi-finals", "Semi-finals", "Third place", "Final"]
    assert [game.stage for game in table.games] == stages
    assert [game.seconds_to_show_up for game in table.games] == [None] * 3 + [30] * 2


@pytest.mark.parametrize("kind", ["swiss", "round-robin", "knockout"])
def test_a_room_whose_network_fails_loses_no_game_by_it(database, kind):
    hall = Hall(database, kind, FOUR).leave("Bob", "Cy", "Di").start().wait(100)
    assert [outcome for *_, outcome in hall.games] == ["waiting"] * 2
    assert [outcome for *_, outcome in hall.ready(*FOUR).step().games] == ["playing"] * 2


def test_a_room_that_has_gone_home_is_waited_for_only_once(database):
    hall = Hall(database, "round-robin", FOUR).leave(*FOUR).start().wait(132)
    assert [outcome for *_, outcome in hall.games] == ["0-0 forfeit"] * 2 + ["waiting"] * 2
    assert hall.wait(72).table.summary.state == "finished"


def test_arenas_with_nobody_to_pair_cost_no_step_and_keep_their_time(database, monkeypatch):
    hall, steps = Hall(database, "arena", TWO, minutes=1.0).leave(*TWO).start(), []
    director = TournamentDirector(database, hall.settings, tuple, None)
    drive = driving.drive
    monkeypatch.setattr(driving, "drive", lambda *given: steps.append(drive(*given)))

    def run(seconds):
        for _ in range(seconds):
            hall.now += 1
            with hall.locked() as (connection, _):
                presence.heartbeat(connection, "node", 0, hall.now)
            director.step(hall.settings, relay_down=False)
        return hall.table.summary

    assert run(20).seconds_left == 40 and not steps
    hall.now += 300
    assert run(10).seconds_left > 28 and len(steps) == 1
    hall.ready(*TWO)
    assert run(1) and hall.games == [("Ada", "Bob", "playing")]
    assert hall.win("Ada") and run(35).state == "finished"


def test_an_arena_stops_its_clock_for_downtime_and_drops_games_that_outlast_it(database):
    hall = Hall(database, "arena", TWO, minutes=0.5).start().win("Ada").ready(*TWO).wait(20)
    assert hall.step(300).table.summary.seconds_left == 10
    hall.wait(12).win("Bob")
    assert hall.games == [("Ada", "Bob", "1-0"), ("Bob", "Ada", "void")]
    assert [line.name for line in hall.table.podium] == ["Ada", "Bob"]


def test_an_arena_waits_for_those_who_have_only_just_finished(database):
    hall = Hall(database, "arena", FOUR).start().win("Ada", "Cy").ready(*TWO).wait(8)
    assert len(hall.games) == 2
    assert hall.wait(8).games[2:] == [("Bob", "Ada", "playing")]


def test_the_top_of_a_swiss_goes_on_to_a_knockout_that_decides_the_podium(database):
    hall = Hall(database, "swiss", FOUR, Terms("ranked", best_of=3), rounds=1, knockout=2).start()
    hall.win("Ada", "Di")
    for winner in ("Di", "Ada", "Di"):
        hall.ready("Ada", "Di").step().win(winner)
    table = hall.step().table
    assert [(line.rank, line.name) for line in table.standings] == [
        *((1, "Di"), (2, "Ada"), (3, "Bob"), (3, "Cy"))
    ]
    assert table.summary.state == "finished"


@pytest.mark.parametrize(
    ("mode", "outcome", "score", "result"),
    [
        ("swarm", Outcome.shared(Result.LOSS, 2, "lives"), (40, 90), "0-1"),
        ("swarm", Outcome.shared(Result.WIN, 2, "waves"), (70, 70), "draw"),
        ("swarm", Outcome((Result.WIN, Result.LOSS), "quit"), (40, 90), "1-0"),
        ("ranked", Outcome.shared(Result.DRAW, 2, "time"), (4, 9), "draw"),
    ],
)
def test_between_partners_the_higher_score_takes_the_game(database, mode, outcome, score, result):
    hall = Hall(database, "arena", TWO, Terms(mode)).start().rule("Ada", outcome, score)
    assert hall.games == [("Ada", "Bob", result)]


def test_the_removed_the_deleted_and_the_withdrawn_forfeit_at_once(database):
    hall = Hall(database, "knockout", [*FOUR, "Eve", "Flo", "Gus", "Hal"]).leave("Flo").start()
    moderation.delete(database, "Gus")
    with hall.locked() as (connection, tournament):
        organising.remove(connection, tournament, "hal")
        entering.withdraw(connection, tournament, hall.accounts["Flo"].id)
    assert hall.step().games == [
        ("Ada", "(removed)", "1-0 forfeit"),
        ("Di", "Eve", "playing"),
        ("Bob", "(removed)", "1-0 forfeit"),
        ("Cy", "Flo", "1-0 forfeit"),
    ]
    assert len(hall.points) == hall.table.summary.entrants == 6
    with pytest.raises(Refusal, match="removed you"):
        hall.ready("Hal")


def test_a_correction_redraws_a_knockout_unless_later_games_rest_on_it(database):
    hall = Hall(database, "knockout", FOUR).start().win("Ada", "Bob").step()
    hall.correct("Di", "Ada", "1-0").step()
    assert [sorted(game[:2]) for game in hall.games if game[2] == "waiting"] == [
        *(["Ada", "Cy"], ["Bob", "Di"])
    ]
    hall.correct("Bob", "Di", "1-0")
    with pytest.raises(Refusal, match="Later games rest on that result"):
        hall.correct("Ada", "Di", "1-0")
    hall.correct("Cy", "Ada", "0-1").step()
    assert [line.name for line in hall.table.standings] == ["Bob", "Di", "Ada", "Cy"]


def test_a_void_match_leaves_the_table_unless_a_knockout_has_gone_on_from_it(database):
    hall = Hall(database, "knockout", FOUR).start().win("Ada", "Bob").ready(*FOUR).step().win("Ada")
    for game in hall.table.games[::3]:
        moderation.void_match(database, bytes.fromhex(game.match))
    assert [game[2] for game in hall.step().games] == ["1-0", "1-0", "playing", "void", "waiting"]
