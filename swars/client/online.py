"""Playing through a lobby: the queue, and then the duel that it leads to."""

import threading
import time
from dataclasses import replace

from lobby.attendance import Attendance
from lobby.messages import Queue, Queued, Refusal, Ticket
from netcode.game import TICK_RATE, Command, RulesError
from netcode.header import rules_to_wire
from netcode.links.link import LinkError
from netcode.packing import pack
from netcode.preamble import PROTOCOL_VERSION
from netcode.proof import Signer
from swars.client.online_account import Login, client_of, current_login
from swars.client.online_duel import TicketedDuel
from swars.client.online_reports import send_saved_reports
from swars.client.online_solo import OnlineSolo
from swars.client.ports import bind_host
from swars.client.report import Report
from swars.client.request import CannotPlay, Request
from swars.client.runner import Driver
from swars.client.snapshot import Phase, Snapshot
from swars.modes.mode import Board
from swars.modes.registry import find_mode

MAX_NO_SHOWS = 4


def online_driver(request: Request) -> Driver:
    """Returns at once. May raise CannotPlay, LinkError or RulesError."""
    request = replace(request, room=request.room.strip())
    try:
        login = current_login(request.lobby)
    except Refusal as refusal:
        raise CannotPlay(str(refusal)) from refusal
    mode = find_mode(request.mode or request.rules().mode)
    bind_host(request)
    threading.Thread(target=send_saved_reports, args=(login,), name="reports", daemon=True).start()
    if mode.board is Board.SCORE and not request.room:
        return OnlineSolo(request, login, mode)
    return OnlineDriver(request, login)


class OnlineDriver(Driver):
    def __init__(self, request: Request, login: Login) -> None:
        rules, self._signer = request.rules(), Signer()
        self._request = request
        self._login = login
        self._asked = Queue(
            self._signer.public_key,
            PROTOCOL_VERSION,
            rules.mode,
            rules.version,
            bot=request.autopilot is not None,
            room=request.room,
            rules=pack(rules_to_wire(rules)) if request.room else b"",
        )
        self._line = Attendance(client_of(login), self._asked)
        self._duel: TicketedDuel | None = None
        self._began = time.perf_counter()
        self._queued = self._quitting = False
        self._no_shows = 0
        self._notice: str | None = None
        if (
            not request.room
            and (request.score_to, request.time_limit, request.level) != (None,) * 3
        ):
            self._notice = "The lobby sets the rules of a rated match. For your own, use a room."

    def update(self, now: float) -> Snapshot:
        try:
            self._read_news(now)
        except (LinkError, RulesError) as error:
            return self._failed(str(error), "refused")
        if self._duel and self._duel.never_began(now):
            self._queue_again(self._duel, now)
        return self._duel.update(now) if self._duel else self._waiting(now)

    def wait(self, now: float) -> None:
        if self._duel:
            self._duel.wait(now)
        else:
            time.sleep(1 / TICK_RATE)

    def order(self, command: Command) -> None:
        if self._duel:
            self._duel.order(command)

    def quit(self) -> None:
        self._quitting = True
        if self._duel:
            self._duel.quit()

    def close(self) -> None:
        if self._duel:
            self._duel.close()
        self._line.close()

    def _read_news(self, now: float) -> None:
        for message in self._line.news():
            if self._duel:
                self._duel.hear(message, now)
            elif isinstance(message, Queued):
                self._queued = True
            elif (
                isinstance(message, Ticket)
                and message.key == self._asked.key
                and not self._quitting
            ):
                self._duel = TicketedDuel(
                    self._request, self._login, message, self._signer, self._line
                )

    def _queue_again(self, duel: TicketedDuel, now: float) -> None:
        absent = duel.ticket.header.names[1 - duel.ticket.slot]
        duel.close()
        self._duel, self._signer, self._began = None, Signer(), now
        self._no_shows += 1
        self._notice = f"{absent} did not turn up, so you are back in the queue."
        self._asked = replace(self._asked, key=self._signer.public_key, earlier_key=self._asked.key)
        self._line.ask(self._asked)

    def _waiting(self, now: float) -> Snapshot:
        limit = self._request.wait
        if self._line.failure:
            return self._failed(str(self._line.failure), "refused")
        if self._no_shows >= MAX_NO_SHOWS:
            advice = "A firewall may block the relay, which is on the port above the lobby's."
            return self._failed(f"No opponent could be reached. {advice}", "timeout")
        if limit is not None and now - self._began >= limit:
            return self._failed(f"No opponent came within {limit:g} s.", "timeout")
        report = self._unplayed("quit") if self._quitting else None
        return Snapshot(Phase.WAITING, lines=self._lines(), notice=self._notice, report=report)

    def _lines(self) -> tuple[str, ...]:
        if trouble := self._line.trouble:
            return "Reconnecting to the lobby.", str(trouble)
        if not self._queued:
            return ("Connecting to the lobby.",)
        if self._request.room:
            return ("Waiting for a friend who gives the same room code. The match is unrated.",)
        mode = self._asked.mode
        lines = [f"Waiting for an opponent at {mode}, as {self._login.username}."]
        if presence := self._line.presence:
            lines.append(
                f"{presence.online} online, {presence.waiting.get(mode, 0)} in this queue."
            )
        return tuple(lines)

    def _failed(self, line: str, reason: str) -> Snapshot:
        return Snapshot(Phase.FAILED, lines=(line,), report=self._unplayed(reason))

    def _unplayed(self, reason: str) -> Report:
        return Report.aborted(1, self._asked.mode, reason)
