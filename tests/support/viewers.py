"""Streaming a test's duel to a real lobby, and watching it with the real driver."""

from contextlib import closing
from random import Random

import sqlalchemy as sa

from lobby import messages
from lobby.client.http import Client
from lobby.client.live import live_matches
from lobby.client.threaded import ThreadedAccess, viewer_socket
from lobby.invitation import Invitation
from lobby.messages.live import LiveRecords, StreamFrom
from lobby.server.db.tables import live_records, live_streams
from swars.client.match.request import WatchChoice
from swars.client.online.viewing import ViewerSocket
from swars.client.online.watch import LiveWatchDriver
from tests.support.lobbies import Duel
from tests.support.needs import until


def challenge(lobby, first="Ada", second="Bob", **terms):
    """A duel between two games of this release."""
    one, other = (lobby.person(p) if isinstance(p, str) else p for p in (first, second))
    one.challenge(other.name, **terms)
    other.accept()
    return Duel([one, other])


def stream(duel, slot, last=False):
    """All that the lobby lacks, once time enough has passed to have played it."""
    player, match_id = duel.players[slot], duel.header.match_id
    clock = player.lobby.clock
    clock.skipped += max(duel.header.date + duel.played.tick / 60 - clock(), 0)
    frontiers = player.say(LiveRecords(match_id)).expect(StreamFrom).frontiers
    spans = tuple(duel.span(each, start) for each, start in enumerate(frontiers))
    player.say(LiveRecords(match_id, spans, last)).say(LiveRecords(match_id))
    return player.expect(StreamFrom).frontiers


def on_now(lobby):
    lobby.clock.skipped += 1  # Past the cache.
    return live_matches(Client(Invitation.parse(lobby.url)))


def kept_rows(lobby):
    with lobby.database.read() as connection:
        tables = live_streams, live_records
        return sum(connection.scalar(sa.select(sa.func.count()).select_from(t)) for t in tables)


def bare_viewer(lobby, **query):
    return lobby.sockets.enter_context(viewer_socket(Client(Invitation.parse(lobby.url)), query))


def heard(socket, kind):
    while not isinstance(message := messages.decode(socket.recv(60)), kind):
        pass
    return message


class Watcher:
    """Its clock runs many times as fast as the real one. `lobby` may be changed."""

    def __init__(self, lobby, wait=None, **choice):
        self.lobby, self.now = lobby, 0.0
        self.seen = []
        """Every snapshot that showed a match."""
        socket = ViewerSocket(self._open, WatchChoice(**choice), Random(1))
        self.driver = LiveWatchDriver(WatchChoice(**choice), wait, socket)
        lobby.sockets.enter_context(closing(self.driver))
        self.snapshot = self.driver.update(self.now)

    def until(self, condition, what="the viewer"):
        def met():
            for _ in range(10):
                self.now += 1 / 60
                self.snapshot = self.driver.update(self.now)
                self.seen += [self.snapshot] * bool(self.snapshot.match)
                if condition(self.snapshot):
                    return True
            return False

        until(met, what, 30)
        return self.snapshot

    def reaches(self, tick):
        return self.until(lambda shown: shown.match and shown.match.tick >= tick, f"tick {tick}")

    def ends(self):
        return self.until(lambda shown: shown.report, "the end")

    def _open(self, query):
        return ThreadedAccess(Client(Invitation.parse(self.lobby.url))).open_viewer_socket(query)


def is_true(shown, duel):
    """Whether a snapshot shows the state that the duel is in."""
    return shown.match.game.digest(shown.match.state) == duel.played.game.digest(duel.played.state)
