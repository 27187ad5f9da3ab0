"""A real lobby on a thread, with a clock that tests move, and players who speak its protocol."""

import copy
import dataclasses
import socket
import threading
import time
from collections import Counter
from contextlib import ExitStack
from functools import cache

import httpx
import pytest
import sqlalchemy as sa
import uvicorn

from lobby import messages
from lobby.client import Client
from lobby.invitation import Invitation
from lobby.messages import Queue, Refused, Ticket
from lobby.server.app import create_app
from lobby.server.database import Database
from lobby.server.serving import configure
from lobby.server.settings import Offer, Settings
from lobby.server.tables import queue
from netcode.game import Command
from netcode.history import QUIT, History
from netcode.playback import Playback
from netcode.proof import Signer
from netcode.replay import Recorder
from swars.modes import Setup, Skill
from swars.modes.classic import CLASSIC, RANKED
from swars.modes.fixed import UNIT
from swars.modes.registry import find_mode
from tests.support.needs import until

PASSWORD = "correct horse"
mode_named = cache(find_mode)


def open_game(rules):
    return mode_named(rules.mode).open(rules)


def settings(**changes):
    offers = {
        "ranked": Offer((RANKED.rules(Setup(score_to=2)),)),
        "classic": Offer((CLASSIC.rules(Setup()),)),
        "swarm": Offer((mode_named("swarm").rules(Setup(1, time_limit=8)),)),
    }
    chosen = {"relays": (":9",), "workers": 0, "password_kib": 8} | changes
    return Settings(offers, open_game, "1.0", **chosen)


class Clock:
    """Real time, plus what a test has skipped."""

    def __init__(self):
        self.skipped = 0

    def __call__(self):
        return time.time() + self.skipped


class Lobby:
    def __init__(self, place, clock=None, **changes):
        self.place, self.clock = place, clock or Clock()
        self.database = Database(place)
        self.database.migrate()
        self.app = create_app(self.database, settings(clock=self.clock, **changes))
        listener = socket.socket(proto=socket.IPPROTO_TCP)
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, verify=False, timeout=60)
        self.sockets = ExitStack()
        self._server = uvicorn.Server(configure(self.app))
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def player(self, name):
        client = Client(Invitation.parse(self.url))
        client.register(name, PASSWORD)
        return Player(self, name, client)

    def duel(self, first="Ada", second="Bob", **asked):
        """Two players, new or old, who hold tickets for one match."""
        players = [self.player(p) if isinstance(p, str) else p for p in (first, second)]
        players[0].queue(**asked).expect(messages.Queued)
        players[1].queue(**asked)
        return Duel(players)

    def board(self, mode="ranked"):
        self.clock.skipped += 1  # Past the cache.
        lines = self.http.get("/leaderboard", params={"mode": mode}).json()
        return [(s["username"], s["rating"] or s["score"], s["wins"], s["losses"]) for s in lines]

    def close(self):
        self.sockets.close()
        self.http.close()
        self._server.should_exit = True
        self._thread.join()
        self.database.close()


class Player:
    def __init__(self, lobby, name, client):
        self.lobby, self.name, self.client = lobby, name, client
        self.socket = self.signer = self.asked = None

    def connect(self, lobby=None):
        self.lobby = lobby or self.lobby
        self.client.lobby = Invitation.parse(self.lobby.url)
        self.socket = self.lobby.sockets.enter_context(self.client.socket())
        return self

    def queue(self, mode="ranked", protocol=1, version=1, **asked):
        self.signer = Signer()
        self.asked = Queue(self.signer.public_key, protocol, mode, version, **asked)
        return (self if self.socket else self.connect()).say(self.asked)

    def say(self, message):
        self.socket.send(messages.encode(message))
        return self

    def expect(self, kind):
        while not isinstance(message := messages.decode(self.socket.recv(60)), kind):
            assert not isinstance(message, Refused), message
        return message


class Duel:
    """Both sides' true histories. Slot 0 shoots at a slot 1 that never moves."""

    def __init__(self, players):
        tickets = [player.expect(Ticket) for player in players]
        order = sorted((0, 1), key=lambda n: tickets[n].slot)
        self.players, self.tickets = [players[n] for n in order], [tickets[n] for n in order]
        self.signers = [player.signer for player in self.players]
        self.header = tickets[0].header
        game = open_game(self.header.rules)
        self.histories = [History(game.validate), History(game.validate)]
        self.played = Playback(game, self.header.seed, self.histories)

    def play(self, until_score=None, ticks=10_000):
        played = self.played
        for _ in range(ticks):
            if played.outcome or played.score[0] == until_score:
                break
            claims = [played.latest_claim] if played.latest_claim and played.tick % 60 == 0 else []
            x, y = played.state.ships[1].place
            firing = played.tick > 0 and played.tick % 30 == 0
            self.histories[0].append([Command("torpedo", (x // UNIT, y // UNIT))] * firing + claims)
            self.histories[1].append(claims)
            played.run()
        return self

    def idle(self, slot, ticks):
        for _ in range(ticks):
            self.histories[slot].append([])

    def quit(self, slot):
        self.histories[slot].append([QUIT])
        self.idle(1 - slot, 1)
        return self

    def fork(self):
        """The same match from here on, to be continued differently."""
        other = copy.copy(self)
        other.played = copy.copy(self.played)
        other.histories = other.played.histories = [_copied(h) for h in self.histories]
        return other

    def span(self, slot, start=-180):
        history = self.histories[slot]
        signature = self.signers[slot].sign(self.header, slot, history, history.frontier)
        history.signature = signature
        return dataclasses.replace(history.span(min(start, history.frontier)), signature=signature)

    def replay(self, slot, ending=None):
        for each in (0, 1):
            self.span(each)
        return recorded(self.header, slot, self.histories, ending or self.played.outcome)

    def report(self, slot, ending=None):
        return self.players[slot].client.report(self.replay(slot, ending))

    def finish(self):
        """Play to the end and report honestly. Returns the loser's verdict."""
        self.play().report(0)
        return self.report(1)

    def testify(self, slot, stalled=True):
        testimony = messages.Testimony((self.span(0), self.span(1)), stalled)
        return self.players[slot].say(testimony).expect(messages.Heard)

    def verdict(self, slot):
        """By a new socket, since the old one may have passed it by."""
        player = self.players[slot]
        return player.connect().say(player.asked).expect(messages.Verdict)


def _copied(history):
    twin = History(lambda command: True)
    twin.extend(history.span())
    return twin


def recorded(header, slot, histories, ending):
    data = bytearray()
    recorder = Recorder(header, slot, histories, "1.0", data.extend)
    recorder.finish(ending) if ending else recorder.update(interval=1)
    return bytes(data)


def solo_replay(header, skill=Skill.HARD):
    """A whole game, and its score."""
    game = open_game(header.rules)
    history, bot = History(game.validate), mode_named(header.rules.mode).bot(game, 0, skill, 1)
    played = Playback(game, header.seed, [history])
    while not played.outcome:
        history.append(bot.act(played.state) if played.tick >= 0 else [])
        played.run()
    history.append([played.latest_claim])
    return recorded(header, 0, [history], played.outcome), played.score[0]


def waiting(lobby):
    with lobby.database.read() as connection:
        return Counter(connection.scalars(sa.select(queue.c.mode)))


def until_waiting(lobby, counts):
    until(lambda: waiting(lobby) == counts, f"a queue of {counts}")


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.e2e)])
def place(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return tmp_path / "data" / "lobby.sqlite"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def lobbies():
    """Call it to start a node."""
    started = []

    def start(place, clock=None, **changes):
        started.append(Lobby(place, clock, **changes))
        return started[-1]

    yield start
    for lobby in started:
        lobby.close()


@pytest.fixture
def lobby(lobbies, place):
    return lobbies(place)
