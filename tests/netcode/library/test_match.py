"""The library's matches, on simulated links and a simulated clock."""

import pytest

import netcode
from netcode import Outcome, Result, Status
from netcode.lan import Lan
from netcode.library.connecting import new_session
from netcode.library.guard import GuardedGame
from netcode.library.recordings import RecordingFile
from netcode.links.simulated import Faults, SimulatedLink, Wire
from netcode.transport import Transport
from netcode.wire.endpoints import LinkKind
from tests.support.tug import PULL, Rope, Tug

SLOT_0_WINS = (Result.WIN, Result.LOSS)


class Table:
    """Two matches. While one sleeps, the clock moves and the other runs."""

    def __init__(self, monkeypatch, games=None, slots=(0, 1), versions=(1, 1), **first):
        self.now = 0.0
        self.wires = [Wire(Faults(delay=0.05, loss=0.1), seed) for seed in (0, 1)]
        self.errors = {}
        self.matches = []
        for side, game in enumerate(map(GuardedGame, games or (Tug(), Tug()))):
            session = new_session(game, bytes(32), "tug", slots[side], versions[side])
            lan = Lan([SimulatedLink(LinkKind.UDP, self.wires[side], self.wires[1 - side])])
            more = {} if side else first
            self.matches.append(netcode.Match(game, session, lan, clock=lambda: self.now, **more))
        monkeypatch.setattr(Transport, "wait", lambda *_: self.advance(sides=[1]))

    def advance(self, sides=(0, 1)):
        self.now = self.wires[0].now = self.wires[1].now = self.now + 1 / 120
        assert self.now < 60, "the match hangs"
        for side in sides:
            try:
                self.matches[side].update()
            except (netcode.GameError, netcode.ConnectError) as error:
                self.errors.setdefault(side, error)

    def until(self, condition):
        while not condition():
            self.advance()

    def until_playing(self):
        self.until(lambda: all(match.tick > 0 for match in self.matches))
        return self.matches


@pytest.fixture
def table(monkeypatch):
    return lambda *games, **options: Table(monkeypatch, games, **options)


def test_frames_give_a_state_a_tick_from_the_start_to_the_confirmed_end(table):
    mine, theirs = table().matches
    states = []
    with mine:
        for state in mine.frames():
            states.append(state)
            mine.order(PULL)
    assert states[:21] == [Rope(tick, (tick, 0)) for tick in range(21)]
    assert states[-1] == mine.state == theirs.state == Rope(20, (20, 0))
    assert (mine.outcome, mine.score, mine.tick) == (Outcome(SLOT_0_WINS, "score"), (20, 0), 20)


def test_a_loop_of_ones_own_sees_every_status_and_its_order_on_the_next_tick(table):
    seated = table()
    mine, _ = seated.matches
    assert (mine.status, mine.state, mine.round_trip) == (Status.WAITING, None, None)
    mine.order(PULL)
    seated.until(lambda: mine.status is Status.COUNTDOWN)
    mine.order(PULL)
    seated.until_playing()
    assert (mine.status, mine.state.pulls) == (Status.PLAYING, (0, 0))
    assert mine.round_trip == pytest.approx(0.1, abs=0.02)
    tick = mine.tick
    mine.order(PULL)
    seated.until(lambda: mine.tick > tick)
    assert (mine.state, mine.score) == (Rope(tick + 1, (1, 0)), (0, 0))
    seated.wires[1].faults.cut = True
    seated.until(lambda: mine.status is Status.PAUSED)
    assert mine.outcome is None
    seated.until(lambda: mine.status is Status.OVER)
    assert mine.outcome == Outcome((Result.ABORTED,) * 2, "timeout")


@pytest.mark.parametrize("when", [Status.COUNTDOWN, Status.PLAYING])
def test_leaving_the_with_block_forfeits_and_tells_the_opponent(table, when):
    seated = table()
    mine, theirs = seated.matches
    with mine:
        seated.until(lambda: mine.status is when)
    seated.until(lambda: theirs.outcome)
    assert mine.outcome == theirs.outcome == Outcome((Result.LOSS, Result.WIN), "quit")


@pytest.mark.parametrize("raised", [IndexError, KeyboardInterrupt])
def test_a_step_that_raises_on_one_side_is_a_forfeit_that_both_agree_on(table, raised):
    class Brittle(Tug):
        def step(self, state, commands):
            if state.tick == 119:
                raise raised
            return super().step(state, commands)

    seated = table(Brittle(goal=999), Tug(goal=999))
    mine, theirs = seated.matches
    with pytest.raises((netcode.GameError, KeyboardInterrupt)) as stopped, mine:
        for _ in mine.frames():
            theirs.order(PULL)
    if raised is IndexError:
        assert str(stopped.value) == "Brittle.step raised IndexError() at tick 120."
    left_at = seated.now
    seated.until(lambda: theirs.outcome)
    assert seated.now - left_at < 2
    assert mine.outcome == theirs.outcome == Outcome((Result.LOSS, Result.WIN), "quit")
    assert (seated.errors, mine.score[1] > 100) == ({}, True)


def test_two_games_that_part_ways_both_name_the_tick(table):
    class Drifting(Tug):
        def step(self, state, commands):
            state = super().step(state, commands)
            return state._replace(pulls=(1, 0)) if state.tick == 70 else state

    seated = table(Tug(), Drifting())
    seated.until(lambda: len(seated.errors) == 2)
    for error in seated.errors.values():
        assert isinstance(error, netcode.GameError)
        assert "disagree about tick 120" in str(error)


def test_two_versions_refuse_each_other_and_name_both(table):
    seated = table(versions=(1, 2))
    seated.until(lambda: len(seated.errors) == 2)
    for error in seated.errors.values():
        assert isinstance(error, netcode.ConnectError)
        assert "The versions differ: 1 in slot 0, 2 in slot 1." in str(error)


def test_two_with_one_slot_are_told_so_while_they_wait_and_when_they_give_up(table, caplog):
    seated = table(slots=(0, 0), wait=5)
    seated.until(lambda: seated.errors)
    advice = "Somebody in this room has the same slot. One of you needs the other."
    assert str(seated.errors[0]) == f"No opponent came within 5 s. {advice}"
    assert seated.now == pytest.approx(5, abs=0.01)
    assert seated.matches[1].problem == advice
    assert caplog.messages == [advice] * 2


def test_a_recording_plays_back_and_exposes_a_game_that_has_changed(table, tmp_path):
    path = tmp_path / "tug.replay"
    mine, _ = table(record=RecordingFile(path, 0)).matches
    with mine:
        for _ in mine.frames():
            mine.order(PULL)
    assert list(netcode.play_back(Tug(), path)) == [Rope(tick, (tick, 0)) for tick in range(21)]
    with pytest.raises(netcode.GameError, match="Tick 20 does not come out as it was recorded"):
        list(netcode.play_back(Tug(goal=19), path))
    with pytest.raises(netcode.ReplayError, match="Cannot read"):
        netcode.play_back(Tug(), tmp_path / "missing")
    path.write_bytes(path.read_bytes()[:-150])
    with pytest.raises(netcode.ReplayError, match="cut short after tick 0"):
        list(netcode.play_back(Tug(), path))


def test_an_earlier_recording_is_kept_if_nobody_comes(table, tmp_path):
    path = tmp_path / "games" / "tug.replay"
    path.parent.mkdir()
    path.write_bytes(b"yesterday")
    mine, _ = table(record=RecordingFile(path, 0)).matches
    mine.close()
    assert mine.status is Status.OVER
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"yesterday"]


def test_commands_are_tuples_however_they_came(table):
    class Keeping(Tug):
        def step(self, state, commands):
            assert [type(each) for each in (commands, *commands)] == [tuple] * 3
            return super().step(state, commands)

    seated = table(Keeping(), Keeping())
    mine, _ = seated.until_playing()
    mine.order(PULL)
    seated.until(lambda: mine.tick > 130)
    assert (seated.errors, mine.score) == ({}, (1, 0))
