from copy import copy
from itertools import pairwise
from math import dist

import pytest

from swars.modes.classic.bot import DuelBot, meeting_time
from swars.modes.classic.bot_sight import Mover
from swars.modes.classic.expert import duel_bot
from swars.modes.mode import Skill
from tests.support.bot_matches import bot_match
from tests.support.table import Table, fire, fly, units


def bot_on(table, skill="hard", seed=0):
    return duel_bot(table.game, 0, Skill(skill), seed)


def clicks(table, bot, ticks, keep=lambda command: True):
    """Lets the bot play red. Returns each click with its tick."""
    made = []
    for _ in range(ticks):
        commands = bot.act(table.state)
        made += [(table.state.tick, command) for command in commands]
        table.tick([command for command in commands if keep(command)])
    return made


@pytest.mark.parametrize(
    ("better", "worse", "mode"),
    [("easy", "idle", "classic"), ("normal", "easy", "classic"), ("hard", "normal", "ranked")],
)
def test_each_skill_beats_the_one_below_from_either_side(better, worse, mode):
    matches = [bot_match(better, worse, seed, mode) for seed in range(2)]
    assert [(match.won, match.finished) for match in matches] == [(True, True)] * 2


def test_hard_is_brisk_against_a_sitting_target_and_against_itself():
    assert bot_match("hard", "idle", 0).seconds < 30
    assert bot_match("hard", "hard", 0).seconds < 90


def test_a_seed_fixes_the_match():
    first, again, other = (bot_match("hard", "hard", seed, score_to=2) for seed in (2, 2, 4))
    assert first == again != other


@pytest.mark.parametrize(
    ("skill", "gap"), [("easy", 21), ("normal", 15), ("hard", 9), ("expert", 9)]
)
def test_it_clicks_no_faster_than_a_hand_and_only_valid_commands(skill, gap):
    table = Table()
    made = clicks(table, bot_on(table, skill), 900)
    assert min(later - earlier for (earlier, _), (later, _) in pairwise(made)) == gap
    assert all(table.game.validate(command) for _, command in made)


@pytest.mark.parametrize(
    ("skill", "reaction"), [("easy", 30), ("normal", 21), ("hard", 15), ("expert", 12)]
)
def test_nothing_the_opponent_does_changes_its_play_before_its_reaction_time(skill, reaction):
    for seed in range(4):
        calm, stormy = Table(), Table()
        bots = bot_on(calm, skill, seed), bot_on(stormy, skill, seed)
        assert clicks(calm, bots[0], 100) == clicks(stormy, bots[1], 100)
        x, y = stormy.place(0)
        stormy.launch(1, (x + 400, y), (-9, 0))
        stormy.alter(1, destination=units((1280, 0)))
        assert clicks(calm, bots[0], reaction) == clicks(stormy, bots[1], reaction)
        assert clicks(calm, bots[0], 200) != clicks(stormy, bots[1], 200)


def test_it_knows_neither_the_opponents_destination_nor_the_seed():
    near = Table(yellow=(1040, 0), seed=1).tick(yellow=[fly(1040, 400)])
    far = Table(yellow=(1040, 0), seed=2).tick(yellow=[fly(1040, 720)])
    seen = clicks(near, bot_on(near), 95)
    assert len(seen) > 3
    assert seen == clicks(far, bot_on(far), 95)


def test_it_leads_a_moving_target():
    leads = []
    for seed in range(10):
        table = Table(red=(600, 200), yellow=(1000, 0)).tick(yellow=[fly(1000, 720)])
        for tick, (kind, (x, y)) in clicks(table, bot_on(table, seed=seed), 90, lambda _: False):
            if kind == "torpedo":
                leads.append(200 + (y - 200) * 400 / (x - 600) - tick * 4)
    assert sum(leads) / len(leads) > 80


def test_a_shot_meets_a_target_where_both_arrive_together():
    assert meeting_time(0j, Mover(400 + 0j, 3j, 22), 5) == 100
    assert meeting_time(0j, Mover(400 + 0j, 6 + 0j, 22), 5) == 80


def test_it_dodges_well_aimed_shots_from_mid_range():
    def deaths(sees_them):
        total = 0
        for seed in range(12):
            table = Table(yellow=(1280, 720))
            bot = bot_on(table, seed=seed)
            clicks(table, bot, 30, lambda command: command.kind == "position")
            x, y = copy(table).wait(40).place(0)
            table.launch(1, (x + 360, y), (-9, 0))
            clicks(table, bot, 50, lambda command: sees_them and command.kind == "position")
            total += table.score[1]
        return total

    assert deaths(sees_them=False) == 12
    assert deaths(sees_them=True) <= 1


def test_it_bends_its_aim_by_a_forecast():
    table = Table(red=(600, 360), yellow=(1000, 360))

    def drifting(state, point):
        reach = dist(point, (600, 360))
        dx, dy = (point[0] - 600) / reach * 9, (point[1] - 360) / reach * 9
        return [(600 + dx * t, 360 + dy * t - 0.06 * t * t) for t in range(1, 70)]

    bot = DuelBot(table.game, 0, Skill.HARD, 0, forecast=drifting)
    aims = [c.args[1] for _, c in clicks(table, bot, 300, lambda _: False) if c.kind == "torpedo"]
    assert sum(aims) / len(aims) == pytest.approx(360 + 125, abs=30)


def test_it_plays_on_through_states_that_jump_as_after_a_rollback():
    table = Table()
    bot, past = bot_on(table), []
    for call in range(1500):
        past.append(table.state)
        if call % 50 == 49:
            table.state = past[-20]
            table.tick(yellow=[fire(*map(round, table.place(0)))])
        table.tick(bot.act(table.state))
    assert table.score[0] >= 3
