"""The connection to a lobby, on a simulated clock."""

import logging
from dataclasses import replace
from random import Random

import pytest

from lobby import messages
from lobby.client.access import Presence
from lobby.client.connection import LobbyConnection, LobbyState
from lobby.messages import EvidenceRequest, Hello, Queue, Queued, Refused, Ticket, Welcome
from netcode.wire.packing import pack
from tests.support.counting import counting_header
from tests.support.scripted_lobby import DOWN, TOKEN, ScriptedAccess
from tests.support.stepper import Stepper

ASKED = Queue(b"first key", 1, "ranked", 1, room="secret-room")
TICKET = Ticket(ASKED.key, counting_header(), 0, b"secret-secret", ":9", b"secret-pass", "")
HELLO = Hello(1, TOKEN, messages.CAPABILITIES)
TESTIMONY = messages.Testimony((), True)


class Visit(Stepper):
    def __init__(self, *said, seed=0):
        super().__init__(lambda now: self.news.extend(self.connection.update(now)))
        self.access, self.news = ScriptedAccess(), []
        self.connection = LobbyConnection(self.access, ASKED, Random(seed))
        self.step()
        self.hear(*said)

    def hear(self, *said):
        self.access.socket.say(*said)
        self.step()
        return self.connection.state

    def until_reconnected(self):
        sockets = len(self.access.sockets)
        return self.until(lambda: len(self.access.sockets) > sockets)


def test_it_says_hello_with_its_capabilities_and_asks_without_waiting():
    visit = Visit()
    assert visit.access.socket.sent == [HELLO, ASKED]
    assert visit.connection.state is LobbyState.CONNECTING
    states = [visit.hear(message) for message in (Welcome("Ada"), Queued(), TICKET, Queued())]
    assert [state.name for state in states] == ["WELCOMED", "QUEUED", "TICKETED", "TICKETED"]
    assert visit.news == [TICKET]


def test_an_unknown_message_is_skipped_and_its_neighbours_are_not():
    visit = Visit(Welcome("Ada"), TICKET, pack(("fanfare", {"loud": True})), EvidenceRequest())
    assert visit.news == [TICKET, EvidenceRequest()]
    assert (visit.connection.state, visit.access.socket.closed) == (LobbyState.TICKETED, False)


def test_junk_from_a_first_answer_means_that_it_is_no_lobby():
    connection = Visit(b"<html>").connection
    assert connection.state is LobbyState.FAILED
    assert "what answers there is not a lobby" in str(connection.trouble)


def test_an_address_that_has_never_answered_is_not_tried_again():
    visit = Visit(DOWN)
    visit.run(10)
    assert (visit.connection.state, visit.connection.trouble) == (LobbyState.FAILED, DOWN)
    assert [socket.closed for socket in visit.access.sockets] == [True]


def test_a_lasting_refusal_ends_even_a_connection_that_worked():
    visit = Visit(Welcome("Ada"), Refused("Log in again.", 401))
    visit.run(10)
    assert (visit.connection.state, len(visit.access.sockets)) == (LobbyState.FAILED, 1)
    assert (str(visit.connection.trouble), visit.connection.trouble.status) == (
        "Log in again.",
        401,
    )


def test_after_an_outage_it_asks_again_under_the_same_key():
    visit = Visit(Welcome("Ada"), TICKET, DOWN)
    assert (visit.connection.state, visit.news) == (LobbyState.DISCONNECTED, [TICKET])
    visit.until_reconnected()
    assert (visit.access.socket.sent, visit.connection.trouble) == ([HELLO, ASKED], DOWN)
    visit.hear(Welcome("Ada"), TICKET)
    assert (visit.connection.trouble, visit.news) == (None, [TICKET, TICKET])


@pytest.mark.parametrize(
    ("said", "patience"), [((Welcome("Ada"), DOWN), 1), ((Refused("Full.", 503),), 5)]
)
@pytest.mark.parametrize("seed", [0, 1])
def test_each_player_waits_a_time_of_its_own_and_a_newcomer_longer(said, patience, seed):
    drawn = patience * Random(seed).uniform(0.3, 1.0)
    assert 0 <= Visit(*said, seed=seed).until_reconnected() - drawn < 1 / 32


def test_a_ticket_for_a_request_that_was_given_up_is_ignored():
    visit, again = Visit(Welcome("Ada"), TICKET), replace(ASKED, key=b"second key")
    visit.connection.ask(again)
    assert visit.hear(TICKET) is LobbyState.WELCOMED
    assert visit.hear(replace(TICKET, key=again.key)) is LobbyState.TICKETED
    assert [ticket.key for ticket in visit.news] == [ASKED.key, again.key]
    assert visit.access.socket.sent == [HELLO, ASKED, again]


def test_a_request_made_in_an_outage_is_the_one_sent_after_it():
    visit, again = Visit(Welcome("Ada"), DOWN), replace(ASKED, key=b"second key")
    visit.connection.ask(again)
    visit.until_reconnected()
    assert [socket.sent for socket in visit.access.sockets] == [[HELLO, ASKED], [HELLO, again]]


def test_testimony_goes_only_to_a_socket_that_has_brought_the_ticket():
    visit = Visit(Welcome("Ada"), TICKET)
    visit.connection.testify(TESTIMONY)
    visit.hear(DOWN)
    visit.connection.testify(TESTIMONY)
    visit.until_reconnected()
    visit.hear(Welcome("Ada"))
    visit.connection.testify(TESTIMONY)
    assert [s.sent_of(messages.Testimony) for s in visit.access.sockets] == [[TESTIMONY], []]


def test_players_are_counted_only_while_queued_and_one_call_at_a_time():
    visit, presence = Visit(Welcome("Ada"), Queued()), Presence(3, {"ranked": 1}, ("ranked",))
    calls = visit.access.presences
    visit.until(lambda: calls)
    assert visit.now == 1.5 + 1 / 32
    visit.run(10)
    calls[0].answer(DOWN)
    assert visit.until(lambda: len(calls) == 2) == 1.5 + 1 / 32
    calls[1].answer(presence)
    assert visit.until(lambda: len(calls) == 3) == 5 + 1 / 32
    calls[2].answer(DOWN)
    visit.hear(TICKET)
    visit.run(10)
    assert (len(calls), visit.connection.presence) == (3, presence)


def test_a_closed_connection_stays_closed():
    visit = Visit(Welcome("Ada"))
    visit.connection.close()
    visit.run(10)
    assert visit.connection.state is LobbyState.CLOSED
    assert [socket.closed for socket in visit.access.sockets] == [True]


def test_the_log_has_each_change_of_state_and_no_secret(caplog):
    caplog.set_level(logging.INFO, "lobby.client")
    Visit(Welcome("Ada"), Queued(), TICKET, Refused(f"No room {ASKED.room}.", 422))
    assert caplog.messages == [
        "DISCONNECTED -> CONNECTING",
        "CONNECTING -> WELCOMED",
        "WELCOMED -> QUEUED",
        "QUEUED -> TICKETED",
        "lost: refused with 422",
        "TICKETED -> FAILED",
    ]
