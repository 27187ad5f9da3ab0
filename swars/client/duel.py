"""A match against another computer, over any links."""

import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from netcode.connection import Connection
from netcode.discovery import Discovery
from netcode.game import TICK_RATE, Command, Result
from netcode.history import Entry
from netcode.letters import Endpoint, Letter
from netcode.links.bundle import Bundle
from netcode.links.link import Kind, Link
from netcode.pause import PAUSE_LIMIT
from netcode.peer import LINGER_SECONDS, Peer
from netcode.session import Session
from swars.client.report import NetReport, Report
from swars.client.request import Request
from swars.client.runner import Driver
from swars.client.seat import Seat, replay_path
from swars.client.snapshot import NetStatus, Phase, Quality, Rematch, Snapshot

NOTICE_SECONDS = 5.0
SHOW_PAUSE_AFTER = 0.25
"""A shorter hold is a stutter, which a message would only make worse."""


class DuelDriver(Driver):
    def __init__(
        self,
        request: Request,
        session: Session,
        links: Sequence[Link],
        discovery: Discovery | None = None,
        standing: Sequence[Endpoint] = (),
    ) -> None:
        self.request = request
        self.session = session
        self.bundle = Bundle(session, links, discovery, standing)
        self.seat: Seat | None = None
        self._seated: Peer[Any] | None = None
        self._began_at: float | None = None
        self._piloted_tick = 0
        self._quitting = False
        self._leave_at: float | None = None
        self._report: Report | None = None
        self._endnotes: tuple[str, ...] = ()
        self._notices: list[str] = []
        self._notice_until: float | None = None
        self._path: str | None = None
        if request.trace:
            session.on_letter = _trace_letter

    def notify(self, notice: str) -> None:
        """Notices are shown one after another."""
        if notice not in self._notices:
            self._notices.append(notice)

    def update(self, now: float) -> Snapshot:
        self.bundle.pump(now)
        peer = self.session.peer
        if peer is None:
            return self._waiting(now)
        if self.seat is None or peer is not self._seated:
            self.seat = self._sit(peer)
        return self._playing(peer, self.seat, now)

    def wait(self, now: float) -> None:
        peer = self.session.peer
        self.bundle.wait(peer.ticker.next_at - now if peer else 1 / TICK_RATE)

    def order(self, command: Command) -> None:
        if self.session.peer and not self.session.peer.outcome:
            self.session.peer.order(command)

    def quit(self) -> None:
        if not self._quitting:
            self._quitting = True
            self.session.leave()

    def rematch(self) -> None:
        self.session.ask_rematch()

    def close(self) -> None:
        if self.session.connection:
            time.sleep(2 / TICK_RATE)  # For the last words to leave the sockets.
        if self.seat:
            self.seat.close()
        self.bundle.close()

    def waiting_lines(self, waited: float, now: float) -> tuple[str, ...]:
        return ("Connecting to the opponent.",)

    def new_seat(self, peer: Peer[Any], replay: Path) -> Seat:
        return Seat(self.request, peer.header, peer.slot, peer.timeline.confirmed, replay)

    def _sit(self, peer: Peer[Any]) -> Seat:
        self._seated, self._report, self._piloted_tick = peer, None, -1
        if self.request.trace:
            peer.on_entry = partial(_trace_entry, peer.slot)
        replay = replay_path(self.request, peer.header, peer.slot, rematch=self.seat is not None)
        seat = self.new_seat(peer, replay)
        if seat.problem:
            self.notify(seat.problem)
        return seat

    def _waiting(self, now: float) -> Snapshot:
        if self._began_at is None:
            self._began_at = now
        waited, limit = now - self._began_at, self.request.wait
        lines = self.waiting_lines(waited, now)
        if self.session.failure:
            return Snapshot(
                Phase.FAILED, lines=(self.session.failure,), report=self._unplayed("refused")
            )
        if limit is not None and waited >= limit and not self.session.connection:
            lines = f"No opponent came within {limit:g} s.", *lines[1:]
            return Snapshot(Phase.FAILED, lines=lines, report=self._unplayed("timeout"))
        if self._quitting and self._leave_at is None:
            # An agreement under way is seen through and forfeited, or the opponent would wait.
            self._leave_at = now + (LINGER_SECONDS if self.session.connection else 0)
        report = (
            self._unplayed("quit") if self._leave_at is not None and now >= self._leave_at else None
        )
        return Snapshot(Phase.WAITING, lines=lines, notice=self._notice(now), report=report)

    def _unplayed(self, reason: str) -> Report:
        me = self.session.me
        return Report.aborted(me.slot + 1, me.rules.mode, reason)

    def _playing(self, peer: Peer[Any], seat: Seat, now: float) -> Snapshot:
        timeline, connection = peer.timeline, self.session.connection
        if timeline.tick > self._piloted_tick and not peer.outcome:
            self._piloted_tick = timeline.tick
            for command in seat.autopilot(timeline.state):
                peer.order(command)
        stage = seat.stage(timeline.state, timeline.tick, peer.ticker.ticked_at)
        net = self._net_status(connection) if connection else None
        if peer.outcome is None:
            phase, pause_left = Phase.COUNTDOWN if timeline.tick < 0 else Phase.PLAYING, None
            if peer.pause.held and peer.pause.seconds >= SHOW_PAUSE_AFTER:
                phase, pause_left = Phase.PAUSED, max(PAUSE_LIMIT - peer.pause.seconds, 0)
            return Snapshot(phase, stage, notice=self._notice(now), net=net, pause_left=pause_left)
        if peer.settled and self._report is None:
            self._report = seat.finish(peer.outcome, self._net_report(peer))
            self._endnotes = (*_explain_abort(peer, seat), *filter(None, [seat.problem]))
        session = self.session
        rematch = Rematch(session.i_want_rematch, bool(session.they_want_rematch))
        return Snapshot(
            Phase.ENDED,
            stage,
            lines=self._endnotes if self._report else (),
            net=net,
            outcome=peer.outcome,
            rematch=rematch if session.can_rematch(now) else None,
            report=self._report,
        )

    def _notice(self, now: float) -> str | None:
        if self._notice_until is not None and now >= self._notice_until:
            del self._notices[0]
            self._notice_until = None
        if not self._notices:
            return None
        self._notice_until = self._notice_until or now + NOTICE_SECONDS
        return self._notices[0]

    def _net_status(self, connection: Connection) -> NetStatus:
        in_use = connection.failover.in_use
        if in_use and connection.failover.steady:
            path = {Kind.RELAY: "the relay", Kind.FOLDER: "the shared folder"}.get(
                in_use, "the network"
            )
            if self._path not in (None, path):
                self._notices, self._notice_until = [f"Now playing through {path}."], None
            self._path = path
        ping = round(connection.rtt * 1000)
        return NetStatus(ping, _quality(ping, connection.loss), in_use.label or "none")

    def _net_report(self, peer: Peer[Any]) -> NetReport:
        timeline, connection = peer.timeline, self.session.connection
        arrivals = connection.first_arrivals if connection else {}
        return NetReport(
            rtt_ms=round(connection.rtt * 1000, 1) if connection else 0.0,
            frozen_ms=round(peer.pause.total_seconds * 1000),
            rollbacks=timeline.rollbacks,
            mean_rollback=round(timeline.ticks_rolled_back / max(timeline.rollbacks, 1), 2),
            max_rollback=timeline.deepest_rollback,
            first_arrivals={link.label: count for link, count in arrivals.items()},
            dropped=self.session.dropped,
        )


def _quality(ping_ms: int, loss: float) -> Quality:
    if ping_ms <= 120 and loss <= 0.03:
        return Quality.GOOD
    return Quality.FAIR if ping_ms <= 300 and loss <= 0.15 else Quality.POOR


def _explain_abort(peer: Peer[Any], seat: Seat) -> tuple[str, ...]:
    match peer.outcome.reason if peer.outcome and Result.ABORTED in peer.outcome.results else None:
        case "timeout":
            return (f"The connection was lost for {PAUSE_LIMIT:.0f} s, so the match was given up.",)
        case "foul" if peer.foul:
            return (f"The match was stopped: the opponent's program {peer.foul}.",)
        case "foul":
            return ("The opponent's program refused this one's commands. Compare your versions.",)
        case "desync":
            saved = seat.save_state()
            advice = f" Please report this, with {saved} and the replay beside it." if saved else ""
            return (f"The two computers disagree about the match, so it was stopped.{advice}",)
    return ()


def _trace_entry(my_slot: int, slot: int, entry: Entry) -> None:
    direction = "sent" if slot == my_slot else "received"
    print(direction, entry.command.kind, f"tick={entry.tick}", *entry.command.args, file=sys.stderr)


def _trace_letter(letter: Letter) -> None:
    print(f"received {letter!r:.300}", file=sys.stderr)
