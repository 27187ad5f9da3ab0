"""A tournament on a bare database, with a clock that moves only when a test says so."""

import os
from contextlib import contextmanager

import sqlalchemy as sa

from lobby.messages.terms import Terms
from lobby.messages.tournaments import ReadyToPlay, TournamentPlan
from lobby.server.accounts import accounts
from lobby.server.db.database import Lock
from lobby.server.db.tables import matches, seats
from lobby.server.match_state import MatchState
from lobby.server.matchmaking import presence, queueing
from lobby.server.matchmaking.requests import QueueEntry
from lobby.server.tournaments import creating, driving, entering, organising, rulings, store, views
from netcode.game import Outcome, Result
from netcode.wire.datagrams import PROTOCOL_VERSION
from tests.support.lobbies import settings

OPENING_TIME = 1e9
NO_RESULT = Outcome.shared(Result.ABORTED, 2, "abandoned")


class Hall:
    def __init__(self, database, kind, names, terms=None, name="Cup", **plan):
        self.database, self.now, self.relay_down = database, OPENING_TIME, False
        self.settings = settings(clock=lambda: self.now)
        self.accounts, self.entries = {}, {}
        plan = TournamentPlan(name, kind, terms or Terms("ranked", rated=True), **plan)
        with database.write() as connection:
            checked = creating.checked(plan, self.settings)
            self.code = creating.create(connection, None, *checked, self.now)
        self.ready(*names)

    @contextmanager
    def locked(self):
        with self.database.write(Lock.QUEUE) as connection:
            yield connection, store.find(connection, self.code)

    def ready(self, *names, giving_up=False):
        with self.database.write() as connection:
            for name in (name for name in names if name not in self.accounts):
                self.accounts[name] = accounts.create(connection, name, "AAA", "", self.now)
        for name in names:
            earlier = self.entries[name].asked.key if giving_up else b""
            asked = ReadyToPlay(os.urandom(32), PROTOCOL_VERSION, self.code, earlier_key=earlier)
            self.now += 0.001
            proposal = entering.admit(self.database, self.accounts[name].id, asked, self.now)
            self.entries[name] = QueueEntry(self.accounts[name], 1, asked, True, proposal)
        with self.locked() as (connection, _):
            entries = [self.entries[name] for name in names]
            assert not queueing.join(connection, self.settings, "node", entries, self.now)
        return self

    def leave(self, *names):
        with self.locked() as (connection, _):
            queueing.leave(connection, [self.entries[name] for name in names])
        return self

    def organise(self, step):
        with self.locked() as (connection, tournament):
            organising.STEPS[step](connection, tournament, self.now)
        return self

    def start(self):
        return self.organise("start").step()

    def correct(self, first, second, result):
        with self.locked() as (connection, tournament):
            organising.set_result(connection, tournament, (first, second), result, None, self.now)
        return self

    def step(self, seconds=0):
        self.now += seconds
        with self.locked() as (connection, _):
            presence.heartbeat(connection, "node", 0, self.now)
            driving.drive(connection, self.settings, self.code, self.relay_down)
        return self

    def wait(self, seconds):
        """With the lobby up all the while."""
        for start in range(0, seconds, 4):
            self.step(min(seconds - start, 4))
        return self

    def rule(self, name, outcome=None, score=(0, 0), **seat):
        """Close that player's latest match: as a win, unless there is an `outcome`."""
        with self.locked() as (connection, _):
            mine = seats.c.key == self.entries[name].asked.key
            match = connection.execute(
                sa.select(matches, seats.c.slot).join(seats).where(mine)
            ).one()
            outcome = outcome or Outcome.highest_wins([slot == match.slot for slot in (0, 1)], "")
            closed = matches.update().filter_by(id=match.id).values(state=MatchState.UNCOUNTED)
            connection.execute(closed)
            connection.execute(seats.update().filter_by(match_id=match.id).values(settled=self.now))
            if seat:
                connection.execute(seats.update().where(mine).values(seat))
            rulings.note_ruling(connection, self.settings, match, outcome, score)
        return self

    def win(self, *names):
        for name in names:
            self.rule(name)
        return self

    @property
    def table(self):
        with self.database.snapshot() as connection:
            return views.view(connection, self.code, self.now).table

    @property
    def games(self):
        return [(game.first, game.second, game.outcome) for game in self.table.games]

    @property
    def points(self):
        return [(line.name, line.points) for line in self.table.standings]
