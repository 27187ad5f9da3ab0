"""The replay viewer."""

import pytest

from netcode.history import FIRST_TICK
from netcode.replay import Replay, load_replay
from swars.client.match.seekable_replay import SeekableReplay
from swars.client.screens.replay_viewer import LEAD_IN_TICKS, ViewerScreen
from swars.modes.registry import open_game
from tests.support.needs import until
from tests.support.screens import SAMPLES, Player, moment

DUEL = SAMPLES / "classic-1.swars"


@pytest.fixture
def player():
    """At the start, paused, with the whole match read."""
    player = Player(lambda stack: ViewerScreen(stack, load_replay(DUEL)))
    player.press("space", "end")
    until(lambda: player.page.banner, "the end")
    player.press("home")
    return player


def test_winding_in_any_order_gives_the_states_of_a_straight_run():
    replay = load_replay(DUEL)
    seekable, straight = SeekableReplay(replay), replay.playback(open_game)
    seekable.read_ahead(10**6)
    ticks = [300, 0, 121, 120, 119, seekable.length, 1]
    expected = {}
    for tick in sorted(ticks):
        straight.run(until=tick)
        expected[tick] = straight.game.digest(straight.state)
    for tick in ticks:
        seekable.wind_to(tick)
        assert straight.game.digest(seekable.view(0).state) == expected[tick]


def test_pause_speed_seek_and_step(player):
    def tick_after(seconds, *keys):
        player.press(*keys)
        return player.wait(seconds).arena.tick

    assert tick_after(1) == 0
    assert tick_after(1, "space") == 60
    assert tick_after(1, "up") == 180
    assert tick_after(1, *["down"] * 9) == 195
    assert tick_after(1, ".", ".", ",") == 196
    assert tick_after(1, "left") == 0
    assert tick_after(1, "right") == 300


def test_it_jumps_to_just_before_each_kill(player):
    kills = [tick for tick, _ in moment(DUEL).match.score_log]
    starts = sorted({tick - LEAD_IN_TICKS for tick in kills if tick > LEAD_IN_TICKS})
    for start in starts:
        player.click("next point")
        assert player.page.arena.tick == start
    player.press("end", "b")
    assert player.page.arena.tick == starts[-1]


def test_the_timeline_seeks_and_the_end_names_the_winner(player):
    ended = moment(DUEL).match
    jumps = player.page.arena.jumps
    player.stack.click("seek", 0.5)
    assert (player.page.arena.tick, player.page.arena.jumps) == (ended.tick // 2, jumps + 1)
    player.stack.click("seek", 7)
    assert player.page.arena.score == ended.score
    winner = ended.header.names[ended.score.index(max(ended.score))]
    assert player.page.banner.text == f"{winner} wins"


def test_a_replay_cut_short_in_the_countdown_opens():
    empty = Replay(load_replay(DUEL).header, 0)
    assert empty.history(0).frontier == FIRST_TICK
    player = Player(lambda stack: ViewerScreen(stack, empty))
    player.press("n", "b", ".", "end", "space")
    assert player.wait(1).banner.text == "MATCH ABORTED"
