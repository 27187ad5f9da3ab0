"""A game on netcode alone, wired by hand as release 69eeeea required: SLOT ROOM REPLAY."""

import json
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from netcode.agreement import Player
from netcode.discovery import Discovery
from netcode.game import TICK_RATE, Command, Outcome, Rules
from netcode.keys import room_key
from netcode.links.bundle import Bundle
from netcode.links.link import Kind
from netcode.links.pubsub import PubSubLink
from netcode.replay import Recorder, load_replay
from netcode.session import Session

HOST = "127.0.0.1"
RULES = Rules("tug", 1, 2, {"pulls": 5})
PULL = Command("pull")


class Rope(NamedTuple):
    wear: int
    pulls: tuple[int, ...] = (0, 0)


class TugOfWar:
    players = 2

    def __init__(self, rules):
        self.goal = rules.options["pulls"]

    def start(self, seed):
        return Rope(seed % 1000)

    def validate(self, command):
        return command == PULL

    def step(self, state, commands):
        pulls = tuple(n + len(ordered) for n, ordered in zip(state.pulls, commands, strict=True))
        return Rope((state.wear * 31 + pulls[0] + 7 * pulls[1]) % 2**31, pulls)

    def digest(self, state):
        return repr(state).encode()

    def score(self, state):
        return state.pulls

    def outcome(self, state):
        # Both must have pulled, so that the result shows commands going each way.
        if min(state.pulls) > 0 and max(state.pulls) >= self.goal:
            return Outcome.highest_wins(state.pulls, "score")
        return None


def play(slot, room):
    key = room_key(room)
    session = Session(Player(slot, f"Side {slot + 1}", RULES, 0), key, TugOfWar)
    link = PubSubLink(key, HOST, 0)
    session.rendezvous.me = replace(session.rendezvous.me, zmq_port=link.port)
    pulls_left = (5, 2)[slot]
    with closing(Bundle(session, [link], Discovery(HOST))) as bundle:
        while not (session.peer and session.peer.settled):
            assert session.failure is None, session.failure
            bundle.pump(time.perf_counter())
            peer = session.peer
            if peer and pulls_left and peer.timeline.tick > 60 - 10 * pulls_left:
                # Side 1 saves its last pull until it has seen both of side 2's.
                waits = slot == 0 and pulls_left == 1 and peer.timeline.state.pulls[1] < 2
                if not waits:
                    peer.order(PULL)
                    pulls_left -= 1
            bundle.wait(1 / TICK_RATE)
    assert session.connection.first_arrivals[Kind.ZMQ] > 0
    return session.peer


def ending(played, outcome):
    return {"tick": played.tick, "state": played.state, "results": outcome.results}


def main(slot, room, path):
    peer = play(int(slot), room)
    with Path(path).open("wb") as file:
        Recorder(peer.header, peer.slot, peer.histories, "1", file.write).finish(peer.outcome)
    replay = load_replay(Path(path))
    again = replay.playback(TugOfWar)
    again.run()
    played = ending(peer.timeline.confirmed, peer.outcome)
    print(json.dumps({"played": played, "replayed": ending(again, replay.outcome(again))}))


main(*sys.argv[1:])
