"""A player's computer: the real online driver, with its disk, which outlives a crash."""

from random import Random
from unittest import mock

from netcode.links.simulated import SimulatedLink
from netcode.wire.endpoints import LinkKind
from swars.client.match.request import Request, Venue
from swars.client.online import duel
from swars.client.online.backlog import ReportBacklog
from swars.client.online.context import OnlineContext, TicketLinks
from swars.client.online.driver import OnlineDriver
from swars.client.online.journal import MatchJournal
from swars.client.online.rated_pause import RatedPause
from swars.client.online.saved_reports import SavedReports
from tests.rulings.paths import PathAccess

QUEUE_SECONDS = 12


class WatchedJournal(MatchJournal):
    """Shows the simulation all that the program signs and holds."""

    histories = None

    def write(self, histories, now):
        self.histories = histories
        super().write(histories, now)


class ReleasedPause(RatedPause):
    """Release 1.0 waits for ever, and always signs its quit."""

    is_over = is_long = False


class Computer:
    def __init__(self, name, token, folder, outward, inward, seed, released):
        self.name, self.access = name, PathAccess(token)
        self.saved = SavedReports(folder / "reports")
        self.driver = self.snapshot = self.journal = None
        self._folder, self._wires = folder, (outward, inward)
        self._chance = Random(f"{seed} {name}")
        self._booted, self._released = 0, released

    def start(self, rebooted=False):
        self._booted += 1000 * (rebooted or self._released)
        self.journal = WatchedJournal(self._folder / "journal", self._booted)
        context = OnlineContext(
            self.name, self.access, self.saved, self._open_links, self._chance, self.journal
        )
        replay = self._folder / "last.swars"
        request = Request(Venue.ONLINE, mode="counting", wait=QUEUE_SECONDS, record=replay)
        self.driver = OnlineDriver(request, context)

    def update(self, now):
        with mock.patch.object(duel, "RatedPause", ReleasedPause if self._released else RatedPause):
            self.snapshot = self.driver.update(now)

    def stop(self):
        """A crash is the same: closing a driver only releases files, as the system would."""
        self.driver.close()
        self.access.drop_everything()
        self.driver = self.snapshot = None

    def backlog(self):
        return ReportBacklog(self.access, self.saved)

    def _open_links(self, ticket):
        self._wires[1].take()
        return TicketLinks([SimulatedLink(LinkKind.RELAY, *self._wires)])
