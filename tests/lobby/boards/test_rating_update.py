from lobby.server.boards.rating_update import NEWCOMER, after_duel
from netcode.game import Result


def points(*results):
    return [line.points for line in after_duel([NEWCOMER] * 2, results)]


def test_a_draw_between_newcomers_leaves_both_where_they_began():
    assert points(Result.DRAW, Result.DRAW) == [1500, 1500]


def test_a_win_between_newcomers_moves_both_alike_in_either_slot():
    assert points(Result.WIN, Result.LOSS) == [1658, 1342]
    assert points(Result.LOSS, Result.WIN) == [1342, 1658]
