"""The benchmarks have the figures. These few matches show a level that has lost its wits."""

from dataclasses import replace
from itertools import pairwise

import pytest

from swars.modes import Skill, plays_expert
from swars.modes.classic import CLASSIC
from tests.support.bot_files import SAMPLES, ZIGZAG, duel, new_match


@pytest.mark.parametrize(
    ("other", "mode"), [("hard", "classic"), ("hard", "orbit"), (ZIGZAG, "ranked")], ids=str
)
def test_the_expert_wins_clearly(other, mode):
    _, kills, deaths = duel("expert", other, 1, mode, score_to=4)
    assert (kills, deaths <= 1) == (4, True)


def test_the_zigzag_still_beats_hard():
    assert duel(ZIGZAG, "hard", 0)[0] == "win"


@pytest.mark.parametrize(("worse", "better"), [*pairwise(SAMPLES)], ids=lambda file: file.stem)
def test_each_sample_beats_the_one_before(worse, better):
    assert duel(better, worse, 0, time_limit=45)[0] == "win"


def test_a_mode_is_asked_for_the_expert_only_if_its_own_bot_knows_that_level():
    def three_levels(game, slot, skill, seed):
        return {Skill.EASY: "easy", Skill.NORMAL: "normal", Skill.HARD: "hard"}[skill]

    game = new_match().game
    assert replace(CLASSIC, bot=three_levels).new_bot(game, 0, Skill.EXPERT, 0) == "hard"
    four_levels = plays_expert(lambda game, slot, skill, seed: skill)
    assert replace(CLASSIC, bot=four_levels).new_bot(game, 0, Skill.EXPERT, 0) == "expert"
