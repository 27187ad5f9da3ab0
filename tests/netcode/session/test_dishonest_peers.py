"""Strangers and liars, against a session on a simulated link."""

from dataclasses import replace
from random import Random

import pytest

from netcode.crypto.handshake import MAX_PENDING, Caller, Listener
from netcode.crypto.proof import Signer
from netcode.game import Command, Outcome, Result, Rules
from netcode.history import QUIT, Entry, Span
from netcode.session.agreement import Agreement, Player
from netcode.session.introductions import Introductions
from netcode.session.machine import Session
from netcode.session.reliable import MAX_MESSAGE_BYTES, ReliableStream
from netcode.wire.control import Abort, Reach, Reveal
from netcode.wire.datagrams import parse_datagram
from netcode.wire.endpoints import Endpoint, LinkKind
from netcode.wire.packets import Chunk, Packet
from netcode.wire.packing import Malformed
from tests.support.counting import BLOCK, POINT, Counting, counting_header, counting_rules, stir
from tests.support.simulation import KEY, Simulation


def overhear(simulation, slot):
    wire, heard = simulation.wires[LinkKind.UDP][slot], []
    wire.put = lambda datagram, put=wire.put: (heard.append(datagram), put(datagram))
    return heard


def send_span(simulation, span):
    """From player 2 to player 1, properly sealed."""
    connection = simulation.sides[1].session.connection
    for send in connection.send(Packet(span, 0, 0), simulation.now):
        simulation.sides[0].session.receive(send.datagram, LinkKind.UDP, simulation.now)


def rated_simulation(**options):
    signers = Signer(), Signer()
    header = counting_header(signers, **options)
    simulation = Simulation({LinkKind.UDP: {"delay": 0.02}}, step=0.012)
    for slot in (0, 1):
        simulation.start(slot, session=Session.ticketed(header, slot, KEY, signers[slot], Counting))
    return simulation


def test_forged_replayed_reflected_cut_and_oversized_datagrams_change_nothing():
    def play(meddle):
        simulation = Simulation(rules=counting_rules(ticks=120))
        heard = overhear(simulation, 0), overhear(simulation, 1)
        simulation.clicking(10)
        simulation.until_playing()
        simulation.run(1)
        chance = Random(1)
        for datagram in [*heard[0], *heard[1]] if meddle else []:
            at = chance.randrange(len(datagram))
            flipped = datagram[:at] + bytes([datagram[at] ^ 1]) + datagram[at + 1 :]
            for bad in (datagram, datagram[:at], flipped, datagram + bytes(1200)):
                for side in simulation.sides:
                    side.session.receive(bad, LinkKind.UDP, simulation.now)
        simulation.until_settled()
        return simulation.sides

    undisturbed, disturbed = play(False), play(True)
    assert [side.ending for side in disturbed] == [side.ending for side in undisturbed]
    assert [side.session.dropped for side in undisturbed] == [0, 0]
    assert min(side.session.dropped for side in disturbed) > 1000


def test_nothing_of_a_match_travels_in_clear():
    simulation = Simulation(rules=counting_rules(ticks=60))
    heard = overhear(simulation, 0)
    simulation.clicking(20)
    simulation.until_settled()
    assert simulation.sides[1].commands_of(0)
    assert not [d for d in heard for word in (b"stir", b"score", b"offer") if word in d]


def test_another_room_code_makes_no_match():
    simulation = Simulation()
    simulation.start(1, key=bytes(32))
    simulation.run(3)
    assert [side.session.connection for side in simulation.sides] == [None, None]


def test_a_recorded_hello_occupies_nobody():
    earlier = Simulation(seed=1)
    recorded = overhear(earlier, 1)
    earlier.until_playing()
    simulation = Simulation(seed=2)
    simulation.sides[1].running = False
    simulation.run(0.1)
    for datagram in recorded:
        simulation.sides[0].session.receive(datagram, LinkKind.UDP, simulation.now)
    assert simulation.sides[0].session.connection is None
    simulation.sides[1].running = True
    simulation.until_playing()


def test_somebody_who_shakes_hands_and_never_answers_the_offer_is_dropped():
    simulation = Simulation(step=0.03)
    red, yellow = simulation.sides
    yellow.session._read = lambda *_: None
    first = simulation.until(lambda: red.session.connection) and red.session.connection
    assert simulation.until(lambda: red.session.connection is not first) < 31


def test_a_listener_gives_one_answer_a_hello_no_larger_and_remembers_few():
    entropy = Random(0).randbytes
    listener = Listener(KEY, bytes(8), entropy)
    hellos = [Caller(KEY, b"abcd", bytes(8), entropy).hello(0) for _ in range(MAX_PENDING + 1)]
    first = listener.welcome(parse_datagram(hellos[0]))
    assert listener.welcome(parse_datagram(hellos[0])) == first
    assert len(first) <= len(hellos[0])
    for hello in hellos[1:]:
        listener.welcome(parse_datagram(hello))
    assert listener.welcome(parse_datagram(hellos[0])) != first


def spans_after(frontier):
    def span(commands, length=1):
        entries = tuple(Entry(frontier + offset, command) for offset, command in commands)
        return Span(frontier, frontier + length, entries)

    return {
        "sent an impossible command": [
            span([(1, Command("teleport", (1, 2)))]),
            span([(1, stir(-1))]),
            span([(1, Command("quit", (1,)))]),
            span([(1, QUIT), (1, QUIT)]),
        ],
        "sent commands faster than the limit": [
            span([(1, POINT)] * 9),
            span([(1 + n // 8, POINT) for n in range(121)], 16),
        ],
        "sent commands out of order": [span([(2, POINT), (1, POINT)], 2), span([(5, POINT)])],
        "rewrote its past commands": [replace(span([(0, POINT)]), start=frontier - 5)],
        "left a gap in its commands": [Span(frontier + 1, frontier + 2)],
        "ran far ahead of the match": [span([], 70)],
    }


FOULS = [(foul, index) for foul, spans in spans_after(0).items() for index in range(len(spans))]


@pytest.mark.parametrize(("foul", "index"), FOULS)
def test_a_foul_stops_an_unrated_match_and_wins_nothing(foul, index):
    simulation = Simulation(step=0.015)
    red, yellow = simulation.until_playing()
    simulation.run(0.2)
    send_span(simulation, spans_after(red.peer.histories[1].frontier)[foul][index])
    simulation.until_settled()
    assert red.peer.foul == foul
    assert red.peer.outcome == yellow.peer.outcome == Outcome((Result.ABORTED,) * 2, "foul")
    assert red.confirmed.score == (0, 0)


def test_a_quit_far_ahead_takes_no_tick_of_play_from_me():
    simulation = Simulation()
    red, yellow = simulation.until_playing()
    simulation.run(0.2)
    yellow.running = False
    start, mine = red.peer.histories[1].frontier, red.peer.timeline.tick
    send_span(simulation, Span(start, mine + 60, (Entry(mine + 5, POINT), Entry(mine + 60, QUIT))))
    red.click(BLOCK)
    assert simulation.until(lambda: red.peer.outcome) == pytest.approx(1, abs=0.1)
    assert red.confirmed.score == (0, 0)


def test_a_claimed_score_is_not_a_score():
    simulation = Simulation()
    red, _ = simulation.until_playing()
    frontier = red.peer.histories[1].frontier
    send_span(
        simulation,
        Span(frontier, frontier + 1, (Entry(frontier + 1, Command("score", (0, 0, 0, 10))),)),
    )
    simulation.sides[1].running = False
    simulation.until(lambda: red.peer.settled)
    assert (red.peer.outcome.reason, red.confirmed.score) == ("desync", (0, 0))
    assert red.confirmed.false_claimants == {1}


def test_a_rated_match_ignores_unsigned_commands_and_pleas_to_abort():
    simulation = rated_simulation(ticks=120)
    red, yellow = simulation.until_playing()
    simulation.run(0.1)
    frontier = red.peer.histories[1].frontier
    send_span(simulation, Span(frontier, frontier + 1, (Entry(frontier + 1, POINT),), bytes(64)))
    yellow.session.connection.post(Abort("desync"))
    for number in range(200):  # A backlog, which goes in shortened spans with their own signatures.
        red.click(stir(2**39 + number))
    red.click(POINT)
    simulation.until_settled()
    assert red.peer.foul == "sent commands without a valid signature"
    assert red.ending == yellow.ending
    assert red.confirmed.score == (1, 0)


def test_a_rated_match_goes_on_by_testimony_and_waits_for_a_verdict():
    simulation = rated_simulation()
    red, yellow = simulation.until_playing()
    simulation.cut(LinkKind.UDP)
    yellow.click(POINT)
    simulation.run(32)
    assert red.peer.outcome is None
    red.peer.accept(yellow.peer.histories[1].span(red.peer.histories[1].frontier))
    simulation.run(0.1)
    assert red.confirmed.score == (0, 1)


def test_player_1_cannot_choose_the_seed_after_seeing_the_other_share():
    red, yellow = (
        Agreement(Player(slot, "", counting_rules(), 0), Counting, Random(slot).randbytes)
        for slot in (0, 1)
    )
    honest = red.answer(yellow.answer(red.offer(0)))
    with pytest.raises(Malformed):
        yellow.answer(Reveal(bytes(32)))
    yellow.answer(honest)
    assert yellow.header == red.header is not None


def test_both_are_told_of_a_mode_that_player_2_lacks():
    simulation = Simulation(rules=Rules("chess", 1, 2, {}))
    simulation.until(lambda: all(side.session.failure for side in simulation.sides))
    assert [side.session.failure for side in simulation.sides] == [
        "The opponent cannot play chess. It says: The mode chess is not installed.",
        "Player 1 chose chess. The mode chess is not installed.",
    ]


def test_the_largest_rules_cross_a_lossy_link():
    level = Random(0).randbytes(32_000).hex()
    faults = {"delay": 0.05, "jitter": 0.04, "loss": 0.3, "duplication": 0.2}
    simulation = Simulation({LinkKind.UDP: faults}, counting_rules(level=level), step=0.01)
    _, yellow = simulation.until_playing()
    assert yellow.peer.header.rules.options["level"] == level


def test_an_oversized_message_is_refused_at_its_first_chunk():
    with pytest.raises(Malformed):
        ReliableStream().take_chunk(Chunk(0, (MAX_MESSAGE_BYTES + 1).to_bytes(4)))


def test_an_address_that_the_opponent_names_is_tried_ever_more_rarely():
    introductions = Introductions()
    hosts = "10.0.0.9", "224.0.0.1", "255.255.255.255", "169.254.1.1", "0.0.0.0"
    introductions.learn(Reach(tuple(Endpoint(LinkKind.UDP, host, 9) for host in hosts)), 0)
    dials = [
        (t, d.endpoint.host) for t in range(200) for d in introductions.dials(LinkKind.RELAY, t)
    ]
    assert dials == [(t, "10.0.0.9") for t in (0, 4, 12, 28, 60, 124)]
