"""Two sessions, a simulated link and a simulated clock."""

from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from netcode.game import Outcome, Result
from netcode.history import MAX_PER_SECOND, MAX_PER_TICK, History
from netcode.playback import Playback
from netcode.timeline import Timeline
from netcode.wire.datagrams import MAX_DATAGRAM
from netcode.wire.endpoints import LinkKind
from swars.modes import Setup, Skill
from swars.modes.classic import CLASSIC
from swars.modes.classic.controls import click
from tests.support.counting import BLOCK, POINT, Counting, counting_rules, stir
from tests.support.faulty_matches import duel_simulation, play_faulty_match
from tests.support.simulation import Simulation, straight_run

RED_WINS = (Result.WIN, Result.LOSS)
YELLOW_WINS = (Result.LOSS, Result.WIN)

faults = st.fixed_dictionaries(
    {
        "delay": st.floats(0, 0.3),
        "jitter": st.floats(0, 0.1),
        "loss": st.floats(0, 0.4),
        "duplication": st.floats(0, 0.5),
    }
)


@settings(max_examples=20)
@given(faults, st.integers(0, 2**32), st.booleans())
def test_both_peers_end_as_a_straight_run_of_their_commands_does(faults, seed, real_duel):
    if real_duel:
        simulation = duel_simulation({LinkKind.UDP: faults}, seed, Setup(time_limit=3), step=0.01)
    else:
        simulation = Simulation({LinkKind.UDP: faults}, counting_rules(ticks=180), seed, step=0.01)
    simulation.clicking(15)
    simulation.until_settled()
    red, yellow = simulation.sides
    game, own_histories = red.confirmed.game, (red.peer.histories[0], yellow.peer.histories[1])
    expected = straight_run(game, red.peer.header.seed, own_histories, 180)
    assert red.ending == yellow.ending
    assert red.confirmed.tick == 180
    assert game.digest(red.confirmed.state) == game.digest(expected)


@pytest.mark.parametrize("seed", range(12))
def test_a_match_with_random_faults_neither_hangs_nor_splits(seed):
    assert play_faulty_match(seed) in ("score", "time", "quit", "timeout")


def test_rolling_back_on_every_tick_changes_nothing():
    game = CLASSIC.open(CLASSIC.rules(Setup()))
    histories = [History(game.validate), History(game.validate)]
    timeline = Timeline(Playback(game, 5, histories))
    bots = [CLASSIC.new_bot(game, slot, Skill.HARD, 5) for slot in (0, 1)]
    truth = game.start(5)
    for tick in range(-179, 600):
        commands = [bot.act(truth) if tick > 0 else [] for bot in bots]
        histories[0].append(commands[0])
        if tick > 0:
            truth = game.step(truth, commands)
        # The commands are all there, but the frontier trails, so eight ticks are predictions.
        histories[1].frontier = tick - 1
        histories[1].append(commands[1])
        histories[1].frontier = max(tick - 8, -180)
        timeline.roll_back(tick - 7)
        timeline.advance(tick)
        assert game.digest(timeline.state) == game.digest(truth)
    assert timeline.deepest_rollback == 7
    assert timeline.rollbacks == 778
    assert sum(game.score(truth)) > 0


@pytest.mark.parametrize("delay", [0, 0.05, 0.4])
def test_my_own_click_acts_on_the_next_tick_at_any_ping(delay):
    simulation = Simulation({LinkKind.UDP: {"delay": delay}})
    red, _ = simulation.until_playing()
    clicked_at = red.peer.timeline.tick
    red.click(POINT)
    simulation.until(lambda: red.peer.timeline.state.points == (1, 0))
    assert red.peer.timeline.tick == clicked_at + 1


def test_silence_that_confirms_the_prediction_costs_no_rollback():
    simulation = Simulation({LinkKind.UDP: {"delay": 0.1}}, counting_rules(ticks=120))
    simulation.until_settled()
    assert [side.peer.timeline.rollbacks for side in simulation.sides] == [0, 0]


def test_a_predicted_win_that_a_late_block_undoes_is_no_win():
    simulation = Simulation({LinkKind.UDP: {"delay": 0.2}}, counting_rules(goal=1))
    red, yellow = simulation.until_playing()
    yellow.click(BLOCK)
    simulation.run(0.08)
    red.click(POINT)
    simulation.until(lambda: red.peer.timeline.state.points == (1, 0))
    assert (red.peer.outcome, red.confirmed.score) == (None, (0, 0))
    simulation.run(2)
    assert (red.peer.outcome, red.peer.timeline.state.points) == (None, (0, 0))


def test_a_predicted_last_kill_that_a_late_dodge_undoes_is_no_victory():
    simulation = duel_simulation({LinkKind.UDP: {"delay": 0.35}}, 0, Setup(score_to=1))
    red, yellow = simulation.until_playing()
    red.click(click("torpedo", 1040, 360))
    simulation.until(lambda: yellow.peer.timeline.state.torpedoes.owners.size)
    simulation.until(lambda: yellow.peer.timeline.state.torpedoes.places[0, 0] > 900 * 256)
    yellow.click(click("position", 1040, 700))
    game = red.confirmed.game
    simulation.until(lambda: game.outcome(red.peer.timeline.state), limit=1)
    simulation.run(3)
    assert [(side.peer.outcome, side.confirmed.score) for side in (red, yellow)] == [
        (None, (0, 0))
    ] * 2


@pytest.mark.parametrize("rules", [counting_rules(), counting_rules(ticks=50)])
def test_a_corrupted_state_stops_the_match_on_both_sides(rules):
    class Corrupted(Counting):
        def step(self, state, commands):
            state = super().step(state, commands)
            return state._replace(mixture=state.mixture ^ (state.tick == 30))

    simulation = Simulation({LinkKind.UDP: {"delay": 0.03}}, rules, games=(Counting, Corrupted))
    simulation.until_settled(limit=7)
    desync = Outcome((Result.ABORTED,) * 2, "desync")
    assert [side.peer.outcome for side in simulation.sides] == [desync, desync]


def test_a_burst_of_clicks_queues_and_arrives_whole_in_packets_that_fit():
    simulation = Simulation({LinkKind.UDP: {"delay": 0.2}})
    red, yellow = simulation.until_playing()
    wire, sizes = simulation.wires[LinkKind.UDP][0], []
    wire.put = lambda datagram, put=wire.put: (sizes.append(len(datagram)), put(datagram))
    for number in range(400):
        red.click(stir(2**39 + number))
    simulation.run(8)
    assert yellow.commands_of(0) == red.clicked
    assert 1000 < max(sizes) <= MAX_DATAGRAM
    ticks = [e.tick for e in yellow.peer.histories[0].span().entries if e.command.kind == "stir"]
    assert ticks.count(ticks[0]) == MAX_PER_TICK
    assert ticks[MAX_PER_SECOND] - ticks[0] == 60


@pytest.mark.parametrize(("quitter", "results"), [(0, YELLOW_WINS), (1, RED_WINS)])
@pytest.mark.parametrize("in_countdown", [False, True])
def test_a_quit_is_a_forfeit_at_the_same_tick_for_both(quitter, results, in_countdown):
    simulation = Simulation({LinkKind.UDP: {"delay": 0.08, "loss": 0.2}})
    simulation.clicking()
    simulation.run(2 if in_countdown else 6)
    simulation.sides[quitter].session.leave()
    assert simulation.until_settled() < 1
    red, yellow = simulation.sides
    assert red.ending == yellow.ending
    assert red.peer.outcome == Outcome(results, "quit")


def test_two_quits_in_one_tick_draw():
    simulation = Simulation({LinkKind.UDP: {"delay": 0.05}})
    red, yellow = simulation.until_playing()
    simulation.until(lambda: red.peer.timeline.tick == yellow.peer.timeline.tick)
    red.session.leave()
    yellow.session.leave()
    simulation.until_settled()
    assert red.peer.outcome == yellow.peer.outcome == Outcome((Result.DRAW,) * 2, "quit")


def test_a_victory_before_the_winner_quits_stands():
    simulation = Simulation({LinkKind.UDP: {"delay": 0.2}}, counting_rules(goal=1))
    red, yellow = simulation.until_playing()
    red.click(POINT)
    simulation.run(0.05)
    red.session.leave()
    simulation.until_settled()
    assert red.peer.outcome == yellow.peer.outcome == Outcome(RED_WINS, "score")


def test_quitting_takes_about_a_second_when_the_opponent_cannot_answer():
    simulation = Simulation()
    red, _ = simulation.until_playing()
    simulation.cut(LinkKind.UDP)
    simulation.run(3)
    red.session.leave()
    assert simulation.until(lambda: red.peer.settled) == pytest.approx(1, abs=0.05)
    assert red.peer.outcome == Outcome(YELLOW_WINS, "quit")


@pytest.mark.parametrize("clock_rate", [0.98, 1.02])
@pytest.mark.parametrize("delay", [0.01, 0.15])
def test_rollback_stays_even_when_the_clocks_differ(clock_rate, delay):
    simulation = Simulation({LinkKind.UDP: {"delay": delay}})
    simulation.sides[1].clock_rate = clock_rate
    simulation.clicking(10)
    simulation.run(25)
    red, yellow = simulation.sides
    assert red.mean_rollback == pytest.approx(yellow.mean_rollback, abs=1)
    assert red.peer.pause.total_seconds == yellow.peer.pause.total_seconds == 0


def test_rollback_stays_even_after_a_late_start():
    simulation = Simulation({LinkKind.UDP: {"delay": 0.05}})
    red, yellow = simulation.sides
    simulation.until(lambda: yellow.peer)
    yellow.peer.ticker.ticked_at += 0.5
    simulation.clicking(10)
    simulation.run(15)
    assert red.mean_rollback == pytest.approx(yellow.mean_rollback, abs=1)


def test_rollback_stays_even_when_one_side_draws_slowly():
    """The match has its own thread, which a busy interpreter lets run every 5 ms."""
    simulation = Simulation({LinkKind.UDP: {"delay": 0.05}}, step=0.001)
    red, yellow = simulation.sides
    pump, steps = yellow.pump, count()
    yellow.pump = lambda now: next(steps) % 5 or pump(now)
    simulation.clicking(10)
    simulation.run(10)
    assert red.mean_rollback == pytest.approx(yellow.mean_rollback, abs=1)
    assert red.peer.pause.total_seconds == yellow.peer.pause.total_seconds == 0
