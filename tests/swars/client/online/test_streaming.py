"""What a real online driver streams."""

from dataclasses import replace

from lobby.messages import CAPABILITIES, Welcome
from lobby.messages.live import LiveRecords, StreamFrom, StreamPace
from netcode.history import FIRST_TICK, QUIT
from tests.support.online_players import MATCH_ID, OnlinePlayers
from tests.support.scripted_lobby import DOWN

START = StreamFrom(MATCH_ID, (FIRST_TICK, FIRST_TICK))


def at_a_live_lobby():
    world = OnlinePlayers().play()
    ada = world.players[0]
    ada.socket.say(Welcome("Ada", CAPABILITIES), world.tickets[0])
    world.run(1)
    return world, ada


def streamed(player):
    return player.socket.sent_of(LiveRecords)


def test_no_command_leaves_until_a_lobby_that_knows_of_streams_asks():
    world, ada = at_a_live_lobby()
    assert (streamed(ada), streamed(world.players[1])) == ([LiveRecords(MATCH_ID)], [])
    ada.socket.say(replace(START, match=bytes(16)), StreamPace(MATCH_ID, 0.0))
    world.run(6)
    assert streamed(ada) == [LiveRecords(MATCH_ID)]


def test_a_stream_has_no_gap_keeps_its_pace_and_ends_with_the_match():
    world, ada = at_a_live_lobby()
    ada.socket.say(START)
    world.run(1.9)
    assert len(streamed(ada)) == 1 + 4
    ada.socket.say(StreamPace(MATCH_ID, 4.0))
    world.run(3)
    assert len(streamed(ada)) == 1 + 4 + 1
    world.players[1].driver.quit()
    world.run(0.5)
    records = streamed(ada)[1:]
    assert [each.last for each in records] == [False] * 5 + [True]
    for slot in (0, 1):
        spans = [each.spans[slot] for each in records]
        assert [s.start for s in spans] == [FIRST_TICK, *(s.frontier for s in spans[:-1])]
        assert all(span.signature for span in spans)
    assert QUIT in [entry.command for entry in records[-1].spans[1].entries]


def test_after_a_reconnection_or_a_crash_it_goes_on_from_where_the_lobby_says():
    world, ada = at_a_live_lobby()
    ada.socket.say(START, DOWN)
    world.run(1.5)
    for restart in (False, True):
        if restart:
            world.crash(0)
            ada = world.restart(0)
        ada.socket.say(Welcome("Ada", CAPABILITIES), world.tickets[0])
        world.run(1)
        assert streamed(ada) == [LiveRecords(MATCH_ID)]
        ada.socket.say(StreamFrom(MATCH_ID, (30, 31)))
        world.run(0.1)
        assert [(s.start, bool(s.signature)) for s in streamed(ada)[1].spans] == [
            (30, True),
            (31, True),
        ]
