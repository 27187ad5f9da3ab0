"""Two whole sessions on simulated links and simulated clocks."""

from random import Random

from netcode.history import RESERVED
from netcode.links.simulated import Faults, SimulatedLink, Wire
from netcode.replay import Recorder, parse_replay
from netcode.session.agreement import Player
from netcode.session.events import MatchBegan
from netcode.session.machine import Session
from netcode.session.rejoin import Rejoin
from netcode.transport import Transport
from netcode.wire.endpoints import LinkKind
from tests.support.counting import POINT, Counting, counting_rules, stir

KEY = bytes(range(32))


class Side:
    def __init__(self, session, links, seed):
        self.session = session
        self.transport = Transport(session, links)
        self.clock_rate = 1.0
        self.clock_lag = 0.0
        self.running = True
        self.suspended = False
        self.clicks_a_second = 0
        self.clicked = []
        self.random = Random(seed)
        self.events = []
        self._recorder = None
        self._replay_file = bytearray()

    @property
    def peer(self):
        return self.session.peer

    @property
    def confirmed(self):
        return self.peer.timeline.confirmed

    @property
    def ending(self):
        return (
            self.peer.outcome,
            self.confirmed.tick,
            self.confirmed.score,
            self.confirmed.state_hash,
        )

    @property
    def mean_rollback(self):
        return self.peer.timeline.ticks_rolled_back / self.peer.timeline.rollbacks

    def pump(self, now):
        """Run, and write the replay when and as a real program does."""
        self.transport.pump(now)
        for event in self.session.events():
            self.events.append(event)
            if isinstance(event, MatchBegan):
                peer, self._replay_file = event.peer, bytearray()
                write = self._replay_file.extend
                self._recorder = Recorder(peer.header, peer.slot, peer.histories, "test", write)
        if self._recorder:
            self._recorder.update()

    def crash(self):
        """Stop, and return what a restarted program would find on disk.

        That lacks the ticks since the last record, and the last record may be torn.
        """
        self.running = False
        written = bytes(self._replay_file)
        torn = self.random.choice([0, 0, 1, 7]) if parse_replay(written).spans else 0
        return Rejoin(self.session.resume_key, parse_replay(written[: len(written) - torn]))

    def forget_records(self):
        """Drop what only the simulation holds in memory."""
        self.clicked.clear()
        self._replay_file.clear()

    def commands_of(self, slot):
        entries = self.peer.histories[slot].span().entries
        return [entry.command for entry in entries if entry.command.kind not in RESERVED]

    def click(self, command):
        self.clicked.append(command)
        self.peer.order(command)


class Simulation:
    """`links` gives each kind's faults, which both directions start with."""

    def __init__(self, links=None, rules=None, seed=0, games=(Counting, Counting), step=0.004):
        self.now = 0.0
        self.step = step
        self.rules = rules or counting_rules()
        self.new_command = lambda chance: (
            POINT if chance.random() < 0.1 else stir(chance.randrange(2**20))
        )
        self._games = games
        self._random = Random(seed)
        self.wires = {
            kind: [Wire(Faults(**faults), self._random.random()) for _ in range(2)]
            for kind, faults in (links or {LinkKind.UDP: {}}).items()
        }
        self.sides = [None, None]
        for slot in (0, 1):
            self.start(slot)

    def start(self, slot, rejoin=None, key=KEY, session=None, trace=False):
        me = Player(slot, f"Player {slot + 1}", self.rules, 0)
        entropy = Random(self._random.random()).randbytes
        session = session or Session(me, key, self._games[slot], rejoin, entropy, trace=trace)
        links = [SimulatedLink(k, w[slot], w[1 - slot]) for k, w in self.wires.items()]
        self.sides[slot] = Side(session, links, self._random.random())
        return self.sides[slot]

    def cut(self, kind, cut=True, senders=(0, 1)):
        for slot in senders:
            self.wires[kind][slot].faults.cut = cut

    def suspend(self, slot, seconds, asleep=False):
        """A stopped program finds what came meanwhile. A computer `asleep` finds nothing, and its
        clock has stood still."""
        side = self.sides[slot]
        side.suspended, side.running = True, not asleep
        self.run(seconds)
        side.suspended, side.running = False, True
        side.clock_lag += seconds if asleep else 0

    def clicking(self, a_second=4):
        for side in self.sides:
            side.clicks_a_second = a_second

    def run(self, seconds):
        end = self.now + seconds
        self.until(lambda: self.now >= end, seconds + 1)

    def until(self, condition, limit=60):
        """Returns the seconds that it took."""
        began = self.now
        while not condition():
            assert self.now - began < limit, "the simulation hangs"
            self._advance()
        return self.now - began

    def until_playing(self):
        self.until(lambda: all(side.peer and side.peer.timeline.tick > 0 for side in self.sides))
        return self.sides

    def until_settled(self, limit=60):
        return self.until(lambda: all(s.peer and s.peer.settled for s in self.sides), limit)

    def _advance(self):
        self.now += self.step
        for pair in self.wires.values():
            pair[0].now = pair[1].now = self.now
        for slot, side in enumerate(self.sides):
            if not side.running:
                for pair in self.wires.values():
                    pair[1 - slot].take()
                continue
            if side.suspended:
                continue
            peer = side.peer
            playing = peer and not peer.outcome and peer.timeline.tick >= 0
            if playing and side.random.random() < side.clicks_a_second * self.step:
                side.click(self.new_command(side.random))
            side.pump((self.now - side.clock_lag) * side.clock_rate)


def straight_run(game, seed, histories, ticks):
    """The state that these commands give with no network and no rollback."""
    state = game.start(seed)
    for tick in range(1, ticks + 1):
        commands = [[c for c in h.at(tick) if c.kind not in RESERVED] for h in histories]
        state = game.step(state, commands)
    return state
