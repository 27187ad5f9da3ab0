"""A session's states and events, and the diagrams of them in the manual."""

import logging
import re
from pathlib import Path

from netcode.game import Outcome, Result, Rules
from netcode.history import Entry
from netcode.peer import PeerState
from netcode.session import Session
from netcode.session.events import (
    CommandTraced,
    LinksChanged,
    MatchBegan,
    MatchSettled,
    SessionFailed,
)
from netcode.session.state import SessionState
from netcode.wire.endpoints import LinkKind
from tests.support.counting import POINT, Counting, counting_header, counting_rules
from tests.support.simulation import KEY, Simulation

MANUAL = Path(__file__).parents[3] / "docs" / "architecture.md"
DRAW = Outcome((Result.DRAW,) * 2, "time")


def short_match(**more):
    return Simulation(rules=counting_rules(ticks=30), step=0.02, **more)


def ask_rematch(simulation):
    simulation.until_settled()
    for side in simulation.sides:
        side.session.ask_rematch()


def test_a_match_and_its_rematch_are_each_told_once():
    simulation = short_match()
    red = simulation.sides[0]
    ask_rematch(simulation)
    first, first_key = red.peer, red.session.resume_key
    simulation.until(lambda: red.peer is not first)
    simulation.until_settled()
    simulation.run(1)
    assert red.events == [
        MatchBegan(first, first_key),
        LinksChanged(LinkKind.UDP),
        MatchSettled(DRAW),
        MatchBegan(red.peer, red.session.resume_key),
        MatchSettled(DRAW),
    ]
    assert red.session.events() == []


def test_a_change_of_link_is_an_event():
    simulation = Simulation({LinkKind.ZMQ: {}, LinkKind.FOLDER: {"delay": 0.05}}, step=0.02)
    red, _ = simulation.until_playing()
    for cut in (True, False):
        simulation.cut(LinkKind.ZMQ, cut)
        simulation.run(3)
    changes = [event.links for event in red.events if isinstance(event, LinksChanged)]
    assert changes == [LinkKind.ZMQ, LinkKind.FOLDER, LinkKind.ZMQ]


def test_a_refusal_is_an_event_and_a_state():
    simulation = Simulation(rules=Rules("chess", 1, 2, {}), step=0.02)
    simulation.run(3)
    yellow = simulation.sides[1]
    assert yellow.session.state is SessionState.FAILED
    reason = "Player 1 chose chess. The mode chess is not installed."
    assert [e for e in yellow.events if isinstance(e, SessionFailed)] == [SessionFailed(reason)]


def test_commands_are_traced_only_on_request():
    simulation = Simulation(step=0.02)
    simulation.start(0, trace=True)
    red, yellow = simulation.until_playing()
    tick = yellow.peer.timeline.tick + 1
    yellow.click(POINT)
    simulation.run(0.1)
    assert CommandTraced(1, Entry(tick, POINT)) in red.events
    assert not [event for event in yellow.events if isinstance(event, CommandTraced)]


def test_a_session_that_has_failed_meets_nobody():
    simulation = Simulation(step=0.02)
    simulation.sides[0].session.fail("The folder is too slow.")
    simulation.run(3)
    assert [side.session.connection for side in simulation.sides] == [None, None]


def test_my_own_caller_is_never_taken_for_a_match_that_is_already_on():
    for seed in range(10):
        simulation = Simulation({LinkKind.UDP: {"delay": 0.06, "jitter": 0.03}}, seed=seed)
        red = simulation.sides[0].session
        simulation.until(lambda s=simulation, red=red: red.connection or red.obstacles(s.now))
        assert red.obstacles(simulation.now) == []


def live_through_every_change_of_state():
    Simulation(rules=Rules("chess", 1, 2, {}), step=0.02).run(3)
    Simulation().sides[0].session.fail("The folder is too slow.")

    abandoned = Simulation(step=0.05)
    abandoned.until(lambda: abandoned.sides[0].session.state is SessionState.AGREEING)
    abandoned.cut(LinkKind.UDP)
    abandoned.run(31)

    rematch = short_match()
    ask_rematch(rematch)
    rematch.until(lambda: rematch.sides[0].session.state is SessionState.PLAYING)

    ticketed = Simulation(step=0.02)
    for slot in (0, 1):
        ticketed.start(slot, session=Session.ticketed(counting_header(), slot, KEY, None, Counting))
    ticketed.until_playing()[0].session.leave()
    ticketed.until_settled()

    record = [history.span() for history in ticketed.sides[0].peer.histories]
    Session.ticketed(counting_header(), 0, KEY, None, Counting, record=record).update(0)

    broken = Simulation(step=0.02)
    broken.until_playing()[0].session.abandon()
    broken.until_settled()

    leaving = short_match()
    red, _ = leaving.until_playing()
    leaving.until(lambda: red.peer.state is PeerState.CLOSING)
    red.session.leave()
    leaving.until_settled()

    _, yellow = Simulation(step=0.02).until_playing()
    yellow.peer.quit()
    yellow.peer.abort("foul")


def test_the_diagrams_show_every_change_of_state_and_no_other(caplog):
    with caplog.at_level(logging.INFO, "netcode"):
        live_through_every_change_of_state()
    lived = set(re.findall(r"(?:session|peer): (\w+) -> (\w+)", caplog.text))
    drawn = set(re.findall(r"^ +(\w+) --> (\w+)", MANUAL.read_text(encoding="utf-8"), re.MULTILINE))
    assert lived == drawn
    assert {name for change in drawn for name in change} == {
        state.name for state in (*SessionState, *PeerState)
    }
