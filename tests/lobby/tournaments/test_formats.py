"""Every format, for every field of 2 to 64, with results drawn by lot."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from lobby.messages.tournaments import GameResult
from lobby.server.tournaments.formats import arena, knockout, matching, round_robin, swiss
from lobby.server.tournaments.formats.scoring import Entrant, Pairing, ranks

WON, LOST, DRAWN = GameResult.FIRST_WINS, GameResult.SECOND_WINS, GameResult.DRAW
RESULTS = [WON, LOST] * 4 + [DRAWN, DRAWN, GameResult.FIRST_BY_FORFEIT, GameResult.BOTH_FORFEIT]
SIZES = range(2, 65)


def field_of(size):
    return [Entrant(n, 2000 - 10 * n) for n in range(1, size + 1)]


def played(pairings, chance, results=RESULTS):
    return [each._replace(result=each.result or chance.choice(results)) for each in pairings]


def players_in(pairings):
    return [p for each in pairings for p in (each.first, each.second) if p is not None]


def pairs_of(games):
    return [frozenset((g.first, g.second)) for g in games if g.second is not None]


def worst_side_excess(games):
    excess = Counter(g.first for g in games if g.second)
    excess.subtract(g.second for g in games if g.second)
    return max(map(abs, excess.values()))


def table(placings):
    return [(p.id, p.points, p.tie_break) for p in placings]


def test_in_a_round_robin_everybody_meets_once_on_even_sides():
    for size in SIZES:
        field, games, round_ = field_of(size), [], 0
        while pairings := round_robin.pairings(field, round_ := round_ + 1):
            assert len(set(players_in(pairings))) == 2 * len(pairings) == size - size % 2
            games += pairings
        assert round_ - 1 == size - 1 + size % 2
        everybody = combinations(range(1, size + 1), 2)
        assert Counter(pairs_of(games)) == Counter(map(frozenset, everybody))
        assert worst_side_excess(games) == 1 - size % 2


def test_a_swiss_has_no_rematch_fair_byes_and_even_sides_while_players_come_and_go():
    for size in SIZES:
        chance, games = Random(size), []
        for round_ in range(1, 8):
            field = [
                e._replace(available=size < 9 or chance.random() > 0.1) for e in field_of(size)
            ]
            here = {each.id for each in field if each.available}
            if not (pairings := swiss.pairings(field, games, round_)):
                assert round_ > len(here) // 2  # Until then a pairing is sure to exist.
                break
            assert sorted(players_in(pairings)) == sorted(here)
            byes = Counter(g.first for g in games if g.second is None)
            resting = [each.first for each in pairings if each.second is None]
            assert [byes[p] for p in resting] == [min(byes[p] for p in here)] * (len(here) % 2)
            games += played(pairings, chance)
        assert len(set(pairs_of(games))) == len(pairs_of(games))
        assert worst_side_excess(games) <= 3


def test_a_swiss_with_more_rounds_than_opponents_runs_out_of_pairings():
    for size in range(2, 13):
        chance, games, round_ = Random(size), [], 0
        while pairings := swiss.pairings(field_of(size), games, round_ := round_ + 1):
            games += played(pairings, chance)
            assert round_ <= size


def test_a_swiss_opens_with_top_half_against_bottom_half_and_then_pairs_equal_scores():
    first = swiss.pairings(field_of(9), [], 1)
    assert [(g.first, g.second) for g in first] == [(1, 5), (6, 2), (3, 7), (8, 4), (9, None)]
    field, games = field_of(64), []
    for round_ in range(1, 7):
        points = {p.id: p.points for p in swiss.standings(field, games)}
        pairings = swiss.pairings(field, games, round_)
        assert all(points[g.first] == points[g.second] for g in pairings)
        games += played(pairings, Random(round_), [WON, LOST])


def test_the_library_for_windows_on_arm_pairs_alike(monkeypatch):
    games = played(swiss.pairings(field_of(15), [], 1), Random(1))
    expected = swiss.pairings(field_of(15), games, 2)
    monkeypatch.setattr(matching, "find_spec", lambda name: None)
    monkeypatch.delattr(matching, "_by_rustworkx")
    assert swiss.pairings(field_of(15), games, 2) == expected


def test_the_bye_goes_to_the_lowest_who_has_had_none():
    games = [Pairing(1, 1, 2, WON), Pairing(1, 3, 4, WON), Pairing(1, 5, None, GameResult.BYE)]
    assert swiss.pairings(field_of(5), games, 2)[-1] == Pairing(2, 4, None, GameResult.BYE)


def test_sonneborn_berger_parts_equal_scores():
    games = [Pairing(1, 1, 2, WON), Pairing(1, 3, 4, DRAWN), Pairing(2, 2, 3, WON)]
    games += [Pairing(2, 4, 1, DRAWN), Pairing(2, 5, None, GameResult.HALF_BYE)]
    placings = swiss.standings(field_of(5), games)
    assert table(placings) == [(1, 1.5, 1.5), (4, 1, 1), (2, 1, 0.5), (3, 0.5, 0.5), (5, 0.5, 0)]
    assert ranks(swiss.standings(field_of(3), [Pairing(1, 2, 3, DRAWN)])) == [1, 1, 3]


@pytest.mark.parametrize(
    ("results", "points"),
    [("WWW", 8), ("WWD", 6), ("WWLWD", 7), ("WWWWDW", 16), ("WDW", 5), ("WWVW", 8)],
)
def test_an_arena_doubles_points_after_two_wins_until_a_game_is_not_won(results, points):
    meaning = {"W": WON, "D": DRAWN, "L": LOST, "V": GameResult.VOID}
    games = [Pairing(0, 1, 2, meaning[each]) for each in results]
    assert next(p.points for p in arena.standings(field_of(2), games) if p.id == 1) == points


def test_performance_parts_equal_scores_in_an_arena():
    games = [Pairing(0, 1, 4, WON), Pairing(0, 3, 2, WON)]
    expected = [(3, 2, 2480), (1, 2, 2460), (4, 0, 1490), (2, 0, 1470)]
    assert table(arena.standings(field_of(4), games)) == expected


def test_an_arena_pairs_all_that_it_may_and_never_the_last_opponent_while_there_is_another():
    for size in SIZES:
        chance, field, games, last = Random(size), field_of(size), [], {}
        waiting, in_play = list(range(1, size + 1)), []
        for _ in range(12):
            pairings = arena.pairings(field, games + in_play, waiting, bool(in_play))
            paired = players_in(pairings)
            assert len(set(paired)) == len(paired) and set(paired) <= set(waiting)
            assert size == 2 or all(last.get(g.first) != g.second for g in pairings)
            assert size == 2 or all(last.get(g.second) != g.first for g in pairings)
            waiting = [p for p in waiting if p not in paired]
            assert all(last.get(a) == b or last.get(b) == a for a, b in combinations(waiting, 2))
            in_play += pairings
            assert in_play
            for game in chance.sample(in_play, chance.randint(1, len(in_play))):
                in_play.remove(game)
                games += played([game], chance)
                waiting += [game.first, game.second]
                last |= {game.first: game.second, game.second: game.first}
        assert worst_side_excess(games) <= 3


def test_an_arena_pairs_neighbours_in_rank_and_lets_the_newest_waiter_wait():
    pairings = arena.pairings(field_of(5), [], [5, 1, 4, 2, 3], others=False)
    assert pairs_of(pairings) == [{1, 2}, {4, 5}]


def run_knockout(field, best_of, result_of):
    games = []
    while pairings := knockout.pairings(knockout.bracket(field, games, best_of), games):
        assert len(set(players_in(pairings))) == 2 * len(pairings)
        assert (
            knockout.pairings(knockout.bracket(field, games + pairings, best_of), games + pairings)
            == []
        )
        games += [each._replace(result=result_of(each)) for each in pairings]
        assert len(games) <= len(field) * (best_of + knockout.MOST_DRAWS)
    return games


def test_a_knockout_ends_with_one_winner_and_gives_its_byes_to_the_top_seeds():
    for size in SIZES:
        chance, field, best_of = Random(size), field_of(size), 1 + 2 * (size % 3)
        games = run_knockout(field, best_of, lambda _, chance=chance: chance.choice(RESULTS))
        ties = knockout.bracket(field, games, best_of)
        assert all(tie.decided for tie in ties) and not knockout.strays(ties, games)
        byes = (1 << (size - 1).bit_length()) - size
        first_round = set(players_in([game for game in games if game.round == 1]))
        assert first_round == set(range(byes + 1, size + 1))
        assert len(set(pairs_of(games))) == size - 1 + (size > 3)
        assert ranks(knockout.standings(field, games, best_of))[:4] == [1, 2, 3, 4][:size]
        assert worst_side_excess(games) <= 3


def test_if_the_favourites_always_win_a_knockout_they_stand_in_the_order_of_seeding():
    field = field_of(11)
    games = run_knockout(field, 3, lambda game: WON if game.first < game.second else LOST)
    placings = knockout.standings(field, games, 3)
    assert [p.id for p in placings] == list(range(1, 12))
    assert ranks(placings) == [1, 2, 3, 4, 5, 5, 5, 5, 9, 9, 9]
    assert set(Counter(pairs_of(games)).values()) == {2}


def test_a_drawn_game_is_played_again_with_sides_changed_but_not_for_ever():
    games = run_knockout(field_of(2), 1, lambda _: DRAWN)
    assert [game.first for game in games] == [1, 2, 1, 2, 1]
    assert knockout.bracket(field_of(2), games, 1)[-1].winner == 1
