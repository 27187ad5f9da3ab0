"""Real online drivers and sessions on a simulated link and clock, at a scripted lobby."""

from dataclasses import replace
from random import Random

from lobby.messages import Queue, Queued, Ticket, Verdict, Welcome
from netcode.header import Header
from netcode.links.simulated import Faults, SimulatedLink, Wire
from netcode.wire.endpoints import LinkKind
from swars.client.match.request import Request, Venue
from swars.client.match.snapshot import Phase
from swars.client.online.context import OnlineContext, TicketLinks
from swars.client.online.driver import OnlineDriver
from swars.client.online.journal import MatchJournal
from swars.client.online.saved_reports import SavedReports
from swars.modes import Setup
from swars.modes.classic import RANKED
from tests.support.scripted_lobby import INVITATION, ScriptedAccess
from tests.support.stepper import Stepper

NAMES = "Ada", "Bob"
MATCH_ID = bytes(range(16))


def verdict(results=("win", "loss"), reason="score", before=1500, after=1658, **changes):
    return replace(Verdict(MATCH_ID.hex(), results, reason, 0, before, after, ""), **changes)


def online_context(name="Ada", open_links=None, booted=0):
    saved = SavedReports.of(str(INVITATION), name)
    journal = MatchJournal.of(str(INVITATION), name, booted)
    return OnlineContext(name, ScriptedAccess(), saved, open_links, Random(name), journal)


class OnlinePlayer:
    def __init__(self, name, request, open_links, now=0.0, booted=0):
        context = online_context(name, open_links, booted)
        self.journal = context.journal
        self.name, self.access, self.saved = name, context.access, context.saved
        self.driver = OnlineDriver(request, context)
        self.snapshot = self.driver.update(now)

    @property
    def socket(self):
        return self.access.socket

    @property
    def asked(self):
        return self.socket.sent_of(Queue)[-1]

    @property
    def ending(self):
        report = self.snapshot.report
        return report and (report.outcome, report.reason)


class OnlinePlayers(Stepper):
    """Ada has slot 0. With `count=1` she is alone, and Bob never turns up."""

    def __init__(self, count=2, open_links=None, **asked):
        super().__init__(self._update_all)
        self.wires = [Wire(Faults(), seed) for seed in (0, 1)]
        self.request = request = Request(Venue.ONLINE, **asked)
        self.crashed = set()
        self.players = [
            OnlinePlayer(name, request, open_links or self._open_links) for name in NAMES[:count]
        ]
        self.tickets = []

    def queue(self):
        for player in self.players:
            player.socket.say(Welcome(player.name), Queued())
        self.step()
        return self

    def pair(self, rules=None, note="", **more):
        """A `note` makes the match unrated."""
        keys = (*(player.asked.key for player in self.players), bytes(32))[:2]
        rules = rules or RANKED.rules(Setup())
        header = Header(MATCH_ID, rules, 7, NAMES, 0, () if note else keys)
        self.tickets = [
            Ticket(keys[n], header, n, bytes(32), ":9", b"pass", note, **more) for n in (0, 1)
        ]
        for player, ticket in zip(self.players, self.tickets, strict=False):
            player.socket.say(ticket)
        self.step()
        return self

    def until_all(self, phase):
        self.until(lambda: all(player.snapshot.phase is phase for player in self.players))
        return self

    def play(self, **terms):
        self.queue().pair(**terms).until_all(Phase.PLAYING).run(0.25)
        return self

    def crash(self, slot):
        """Nothing is closed but the lock, which the system would release."""
        self.crashed.add(slot)
        self.players[slot].journal.close()

    def restart(self, slot, booted=0, welcomed=True):
        self.crashed.discard(slot)
        self.wires[1 - slot].take()
        self.players[slot] = OnlinePlayer(
            NAMES[slot], self.request, self._open_links, self.now, booted
        )
        if welcomed:
            self.players[slot].socket.say(Welcome(NAMES[slot]))
        return self.players[slot]

    def cut(self, cut=True):
        for wire in self.wires:
            wire.faults.cut = cut

    def _open_links(self, ticket):
        outward, inward = self.wires[ticket.slot], self.wires[1 - ticket.slot]
        return TicketLinks([SimulatedLink(LinkKind.RELAY, outward, inward)])

    def _update_all(self, now):
        for wire in self.wires:
            wire.now = now
        for slot, player in enumerate(self.players):
            if slot not in self.crashed:
                player.snapshot = player.driver.update(now)
