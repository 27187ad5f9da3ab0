"""The rules of the duel. A ship flies 4 pixels a tick and a torpedo 9."""

from math import dist

import pytest

from netcode.game import Command, RulesError
from swars.modes.classic import CLASSIC
from swars.modes.mode import Setup
from swars.scene import Effect, Look
from tests.support.table import Table, fire, fly

HAIR = 1 / 256


def yellow_hit(**setup):
    """A table on which yellow dies in the next tick."""
    table = Table(**setup)
    x, y = table.place(1)
    table.launch(0, (x - 25, y), (9, 0))
    return table


def test_ships_start_at_mirrored_places_facing_each_other():
    table = Table()
    assert (table.place(0), table.place(1)) == ((240, 360), (1040, 360))
    assert [ship.heading for ship in table.state.ships] == [(256, 0), (-256, 0)]
    assert (table.score, table.outcome, table.torpedoes) == ((0, 0), None, [])


def test_a_ship_flies_straight_at_240_pixels_a_second_and_halts_exactly():
    table = Table(red=(100, 100)).tick([fly(400, 500)]).wait(59)
    assert table.place(0) == pytest.approx((100 + 144, 100 + 192), abs=0.1)
    assert table.wait(64).place(0) != (400, 500)
    assert table.wait(2).place(0) == (400, 500)
    assert table.wait(30).place(0) == (400, 500)


def test_a_move_shorter_than_a_step_does_not_overshoot():
    assert Table().tick([fly(241, 361)]).place(0) == (241, 361)


def test_a_torpedo_flies_on_past_the_click_and_is_deleted_at_the_edge():
    table = Table().tick([fire(240, 370)])
    assert table.torpedoes == [(240, 369)]
    assert table.wait(39).torpedoes == [(240, 720)]
    assert table.tick().torpedoes == []
    assert [array.nbytes for array in table.state.torpedoes] == [0, 0, 0]


@pytest.mark.parametrize("way", [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_torpedoes_leave_by_every_edge(way):
    table = Table(red=(640, 360), yellow=(50, 50)).tick([fire(640 + way[0], 360 + way[1])])
    assert len(table.wait((71 if way[0] else 40) - 1).torpedoes) == 1
    assert table.tick().torpedoes == []


def test_a_hit_scores_one_point_and_the_victim_is_gone_for_45_ticks():
    table = Table().tick([fire(1040, 360)]).wait(85)
    assert (table.score, table.torpedoes) == ((0, 0), [(1014, 360)])
    assert (table.tick().score, table.alive, table.torpedoes) == ((1, 0), (True, False), [])
    assert [body.side for body in table.scene().bodies] == [0]
    assert table.wait(44).alive == (True, False)
    assert (table.tick().alive, table.score) == ((True, True), (1, 0))


def test_the_killer_keeps_its_place_course_and_guns():
    table = yellow_hit().tick([fly(240, 700)]).tick([fire(0, 364)])
    assert (table.score, table.place(0), table.torpedoes) == ((1, 0), (240, 368), [(231, 364)])
    assert table.wait(48).place(0) == (240, 560)


def test_both_players_see_both_ships_and_every_torpedo_but_only_their_own_destination():
    table = Table().tick([fly(9, 9), fire(0, 0)], [fly(900, 9), fire(0, 0)])
    for slot in (0, 1):
        scene = table.scene(slot)
        assert [body.side for body in scene.bodies if body.look is Look.SHIP] == [0, 1]
        assert [body.side for body in scene.bodies if body.look is Look.MARKER] == [slot]
        assert scene.crowds[0].sides.tolist() == [0, 1]


@pytest.mark.parametrize(("deaths", "outcome"), [(8, None), (9, ("win", "loss", "score"))])
def test_ten_kills_win(deaths, outcome):
    table = yellow_hit()
    table.alter(1, deaths=deaths)
    assert table.tick().outcome == outcome


def test_a_ship_that_sees_a_shot_from_mid_range_can_dodge_it():
    def survives(reaction_ticks):
        table = Table(red=(400, 360), yellow=(800, 360)).tick([fire(800, 360)])
        return table.wait(reaction_ticks).tick(yellow=[fly(800, 500)]).wait(60).score == (0, 0)

    assert survives(36)
    assert not survives(40)


def test_a_shot_leaves_from_where_the_ship_was_and_can_hit_in_its_first_tick():
    assert Table().tick([fly(240, 0), fire(999, 360)]).torpedoes == [(249, 360)]
    assert Table(yellow=(271, 360)).tick([fire(999, 360)]).score == (1, 0)


def test_a_torpedo_hits_before_it_is_removed_for_leaving():
    table = Table(yellow=(1280, 360))
    table.launch(0, (1279, 385), (6, -6))
    assert table.tick().score == (1, 0)


def test_a_ship_cannot_be_hit_in_the_tick_of_its_respawn():
    table = yellow_hit().wait(45)
    table.launch(0, table.place(1), (9, 0))
    assert (table.tick().alive, table.score) == ((True, True), (1, 0))


@pytest.mark.parametrize(("offset", "score"), [(22, 1), (-22, 1), (22 + HAIR, 0), (-22 - HAIR, 0)])
def test_a_graze_between_two_ticks_counts_up_to_the_boundary(offset, score):
    table = Table()
    table.launch(0, (1035.5, 360 + offset), (9, 0))
    assert table.wait(3).score == (score, 0)


@pytest.mark.parametrize(("start", "score"), [(1040 - 31, 1), (1040 - 31 - HAIR, 0)])
def test_a_torpedo_that_just_reaches_the_boundary_hits(start, score):
    table = Table()
    table.launch(0, (start, 360), (9, 0))
    assert table.tick().score == (score, 0)


def test_the_hit_test_follows_the_ship_as_well_as_the_torpedo():
    crossing = Table(ship_speed=1200, kill_radius=4)
    crossing.launch(0, (1035.5, 370), (9, 0))
    assert crossing.tick(yellow=[fly(1040, 700)]).score == (1, 0)
    # This torpedo passes where the ship was, but only after the ship has left.
    leaving = Table(ship_speed=1200, kill_radius=4)
    leaving.launch(0, (1031, 360), (9, 0))
    assert leaving.tick(yellow=[fly(1040, 700)]).score == (0, 0)


def test_the_fastest_torpedo_does_not_jump_over_the_smallest_ship():
    table = Table(torpedo_speed=3000, kill_radius=4, yellow=(1015, 360))
    assert table.tick([fire(1015, 360)]).wait(20).score == (1, 0)


def test_when_both_die_in_one_tick_both_score_and_ten_all_is_a_draw():
    table = Table()
    for slot in (0, 1):
        table.alter(slot, deaths=9)
    table.tick([fire(1040, 360)], [fire(240, 360)]).wait(86)
    assert (table.score, table.outcome) == ((10, 10), ("draw", "draw", "score"))


def test_several_torpedoes_at_once_score_one_point_and_are_all_spent():
    table = yellow_hit()
    table.launch(0, (1040, 385), (0, -9))
    table.launch(0, (500, 500), (9, 0))
    assert (table.tick().score, table.torpedoes) == ((1, 0), [(509, 500)])


def test_a_ship_passes_through_its_own_torpedo():
    table = Table()
    table.launch(0, (200, 360), (9, 0))
    assert (table.wait(10).alive, table.torpedoes) == ((True, True), [(290, 360)])


def test_torpedoes_pass_through_each_other():
    table = Table().tick([fire(1040, 360)], [fire(240, 360)]).wait(49)
    assert table.torpedoes == [(690, 360), (590, 360)]


def test_ships_pass_through_each_other():
    table = Table().tick([fly(1040, 360)], [fly(240, 360)]).wait(199)
    assert (table.place(0), table.place(1), table.score) == ((1040, 360), (240, 360), (0, 0))


def test_a_dead_ships_torpedoes_fly_on_and_score():
    table = yellow_hit()
    table.launch(1, (400, 360), (-9, 0))
    assert (table.wait(16).score, table.alive) == ((1, 1), (False, False))


def test_a_dead_ships_clicks_are_dropped_and_its_course_forgotten():
    table = yellow_hit().tick(yellow=[fly(1040, 0)])
    for _ in range(45):
        table.tick(yellow=[fly(0, 0), fire(0, 0)])
    reborn = table.place(1)
    assert (table.wait(5).alive, table.place(1), table.torpedoes) == ((True, True), reborn, [])


def test_a_wreck_stops_no_torpedo():
    table = yellow_hit().tick()
    table.launch(0, (1000, 360), (9, 0))
    assert (table.wait(10).score, table.torpedoes) == ((1, 0), [(1090, 360)])


def test_firing_at_your_own_centre_goes_along_the_last_heading():
    assert Table().tick([fire(240, 360)], [fire(1040, 360)]).torpedoes == [(249, 360), (1031, 360)]
    halted = Table().tick([fly(240, 350)]).wait(9)
    assert halted.tick([fly(240, 350)]).tick([fire(240, 350)]).torpedoes == [(240, 341)]


def test_a_move_outside_the_field_is_clamped_and_a_shot_keeps_its_direction():
    table = Table().tick([fly(-500, 9000)], [fly(9000, -500)]).wait(120)
    assert (table.place(0), table.place(1)) == ((0, 720), (1280, 0))
    shot = Table().tick([fire(240 + 3000, 360 + 4000)])
    assert shot.state.torpedoes.velocities.T.tolist() == [[1382, 1843]]


def test_of_several_clicks_in_a_tick_every_shot_fires_and_the_last_move_wins():
    table = Table().tick([fly(0, 360), fire(240, 0), fly(240, 700), fire(0, 360), fire(0, 360)])
    assert table.place(0) == (240, 364)
    assert table.torpedoes == [(240, 351), (231, 360), (231, 360)]


def test_there_is_no_cooldown():
    table = Table()
    for _ in range(15):
        table.tick([fire(240, 720)] * 8)
    assert len(table.torpedoes) == 120


def test_respawns_cover_the_field_but_keep_300_pixels_from_the_opponent():
    places = [yellow_hit(red=(640, 360), seed=seed).wait(46).place(1) for seed in range(150)]
    assert 300 <= min(dist(place, (640, 360)) for place in places) < 320
    assert all(22 <= x <= 1258 and 22 <= y <= 698 for x, y in places)
    assert len({(x // 320, y // 360) for x, y in places}) == 8
    assert len(set(places)) == 150


def test_ships_that_respawn_together_keep_300_pixels_apart():
    for seed in range(40):
        table = yellow_hit(seed=seed)
        table.launch(1, (265, 360), (-9, 0))
        assert table.wait(46).alive == (True, True)
        assert dist(table.place(0), table.place(1)) >= 300


def test_a_respawn_avoids_the_path_of_a_torpedo():
    for seed in range(10):
        x, y = yellow_hit(seed=seed).wait(46).place(1)
        table = yellow_hit(seed=seed).wait(45)
        way = 1 if x > 640 else -1
        table.launch(0, (x - 200 * way, y), (9 * way, 0))
        assert table.tick().place(1) != (x, y)
        assert table.wait(30).score == (1, 0)


def test_a_ship_respawns_even_where_no_place_is_safe():
    table = yellow_hit().wait(45)
    for x in range(0, 1280, 200):
        for y in range(0, 721, 40):
            table.launch(0, (x, y), (9, 0))
    assert table.tick().alive == (True, True)
    assert dist(table.place(0), table.place(1)) >= 300


def test_at_the_time_limit_the_leader_wins_and_a_tie_draws():
    assert Table(time_limit=2).wait(119).outcome is None
    assert Table(time_limit=2).wait(120).outcome == ("draw", "draw", "time")
    assert yellow_hit(time_limit=2).wait(120).outcome == ("win", "loss", "time")


def test_events_are_named_by_side_and_ordinal_whenever_they_happen():
    early = Table(yellow=(300, 360)).tick([fire(999, 360)]).wait(50)
    late = Table(yellow=(300, 360)).wait(7).tick([fire(999, 360)]).wait(50)
    names = [(Effect.SHOT, 0, 0), (Effect.KILL, 1, 0), (Effect.WARP, 1, 1)]
    assert [event.name for event in early.scene().events] == names
    assert [event.name for event in late.scene().events] == names
    assert early.place(1) == late.place(1)


@pytest.mark.parametrize(
    "command",
    [fly(32_001, 0), fire(0, -32_001), Command("torpedo", (1,)), Command("teleport", (1, 1))],
)
def test_a_command_out_of_bounds_is_refused(command):
    assert not Table().game.validate(command)
    assert Table().game.validate(fire(-32_000, 32_000))


@pytest.mark.parametrize("setup", [Setup(score_to=0), Setup(time_limit=-1), Setup(players=1)])
def test_rules_that_cannot_be_played_are_refused(setup):
    with pytest.raises(RulesError):
        CLASSIC.rules(setup)
