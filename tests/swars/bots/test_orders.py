"""Ordinary slips just work, and no bot clicks faster than a hand."""

from decimal import Decimal

import numpy as np
import pytest

from netcode.replay import parse_replay
from swars.bots import Order, fire, fly
from swars.bots.eye import Eye
from swars.bots.hand import Hand
from swars.bots.orders import chosen_places
from swars.modes.classic import CLASSIC
from tests.support.bot_files import acting, duel, new_match, pilot_here, write_bot


@pytest.mark.parametrize(
    ("returned", "places"),
    [
        (None, (None, None)),
        (fire(1.4, 2.6), (None, (1, 3))),
        ((fly((5, 6)), None, False, [fire([7, 8])]), ((5, 6), (7, 8))),
        ([fly(1, 1), fly(2, 2), fire(3, 3), fire(4, 4)], ((2, 2), (3, 3))),
        ((order for order in [fly(np.array([5.2, 6]))]), ((5, 6), None)),
        (fly(np.float32(5), Decimal(6)), ((5, 6), None)),
        (Order("fire", (1.2, 3.4)), (None, (1, 3))),
        (fire(1e12, -5e11), (None, (30_000, -15_000))),
    ],
)
def test_what_act_may_return(returned, places):
    assert chosen_places(returned) == places


def clicks(folder, *lines):
    match = new_match()
    bot = pilot_here(write_bot(folder, acting(*lines)), match, 0)
    match.play([bot, pilot_here("idle", match, 1)], 40)
    entries = parse_replay(match.replay()).history(0).entries
    return [(tick, kind, *place) for tick, (kind, place) in entries]


def test_each_button_is_pressed_five_times_a_second_at_most(tmp_path):
    made = clicks(tmp_path, "return [fire(0, 0), fly(view.tick, 9)] * 50")
    assert made[::2] == [(tick, "torpedo", 0, 0) for tick in (1, 13, 25, 37)]
    assert made[1::2] == [(tick, "position", tick - 1, 9) for tick in (1, 13, 25, 37)]


def test_a_flight_that_comes_too_soon_waits_and_a_shot_is_dropped(tmp_path):
    made = clicks(tmp_path, "if view.tick < 6: return fly(view.tick, 9), fire(view.tick, 9)")
    assert made == [(1, "torpedo", 0, 9), (1, "position", 0, 9), (13, "position", 3, 9)]


def test_repeating_a_flight_costs_no_click(tmp_path):
    made = clicks(tmp_path, "return fly(5000, 9) if view.tick < 15 else fly(7, 7)")
    assert made == [(1, "position", 5000, 9), (16, "position", 7, 7)]


def test_a_late_answer_buys_no_burst():
    match, hand = new_match(), Hand(CLASSIC)
    glance = Eye(CLASSIC, match.header.rules, match.game, 0).glance(match.state, 0, True)
    assert len(hand.clicks(glance, None, (1, 2), late=10)) == 1
    assert [hand.may_fire(tick) for tick in (21, 22)] == [False, True]


def test_a_thing_stands_for_its_place(tmp_path):
    made = clicks(
        tmp_path, "if distance(view.me, view.opponent) == 800: return fire(view.opponent)"
    )
    assert made[0] == (1, "torpedo", 1040, 360)


@pytest.mark.parametrize(("line", "hints"), [("fire(1, 2)", 1), ("return fire(1, 2)", 0)])
def test_a_bot_that_forgets_to_return_its_orders_is_told_once(line, hints, tmp_path, capsys):
    duel(write_bot(tmp_path, acting(line)), "idle", 0, time_limit=12)
    assert capsys.readouterr().out.count("count only when act returns them") == hints
