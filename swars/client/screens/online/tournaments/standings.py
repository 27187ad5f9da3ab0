"""One tournament: its standings, from which my games start by themselves, and its podium."""

from concurrent.futures import Future
from functools import partial
from math import ceil

from lobby.client import tournaments
from lobby.messages import Refusal
from lobby.messages.tournaments import (
    TournamentFormat,
    TournamentState,
    TournamentSummary,
    TournamentTable,
)
from swars.client.drivers.runner import Runner
from swars.client.launch import launch
from swars.client.match.request import CannotPlay, Request
from swars.client.match.snapshot import Phase
from swars.client.online import account
from swars.client.online.tournament_words import place_words, waiting_words
from swars.client.screens.online.live import LiveScreen
from swars.client.screens.online.tournaments.game import TournamentGameScreen
from swars.client.screens.online.tournaments.organising import OrganiserScreen
from swars.client.screens.online.tournaments.table import StandingsTable, podium
from swars.client.screens.practice import PracticeScreen
from swars.client.screens.visit import Visit
from swars.client.ui.page import Button, Page, Text, Tone, Widget
from swars.client.ui.screen import Screen, complaint
from swars.client.ui.second_thought import SecondThought
from swars.client.ui.stack import Stack

PODIUM_SECONDS = 8


class TournamentScreen(Screen):
    """I am ready for games only while it is on the stack, and has a runner."""

    def __init__(self, stack: Stack, visit: Visit, code: str) -> None:
        super().__init__(stack)
        self._visit, self._code = visit, code
        self._request = visit.request(tournament=code)
        self._table = visit.poll(partial(tournaments.table, code=code))
        self._standings = StandingsTable()
        self._second_thought = SecondThought(stack)
        self._runner: Runner | None = None
        self._shown_match = b""
        self._command: Future[TournamentSummary] | None = None
        self._problem = ""
        self._was_in_place = False

    @staticmethod
    def joined(stack: Stack, visit: Visit, code: str) -> "TournamentScreen":
        screen = TournamentScreen(stack, visit, code)
        screen.join()
        return screen

    def join(self) -> None:
        self._problem = ""
        try:
            self._runner = launch(self._request, self._visit.connection)
        except CannotPlay as error:
            self._problem = str(error)

    def update(self) -> None:
        self._table.update()
        if self._command and self._command.done():
            self._problem, self._command = str(self._command.exception() or ""), None
            self._table.refresh()
        if not (runner := self._runner):
            return
        snapshot = runner.snapshot
        if self._was_in_place != (in_place := self._visit.connection.is_queued):
            self._was_in_place = in_place
            self._table.refresh()
        if snapshot.phase is Phase.FAILED or (snapshot.report and not snapshot.match):
            self._problem = " ".join(snapshot.lines) * (snapshot.phase is Phase.FAILED)
            self._stop()
        elif not runner.running:
            self._after_quitting()
        else:
            self.update_beneath()

    def update_beneath(self) -> None:
        match = self._runner and self._runner.snapshot.match
        if match:
            self._table.update(times_as_slow=3)
        if self._runner and match and match.header.match_id != self._shown_match:
            self._shown_match = match.header.match_id
            self.stack.return_to(self)
            game = TournamentGameScreen(self.stack, self._request, self._runner, self._table)
            self.stack.push(game)
            self._table.refresh()

    def back(self) -> None:
        warning = "No game can reach you once you leave. Press again to leave."
        if not self._runner or self._second_thought.is_sure(warning):
            if self._runner:
                self._after_quitting()
            if self.stack.top is self:
                self.stack.pop()

    def close(self) -> None:
        self._stop()

    def page(self) -> Page:
        if not (table := self._table.answer):
            problem = self._problem or self._table.problem
            return self.panel("TOURNAMENT", complaint(problem), busy=not problem)
        summary, problem = table.summary, self._problem or self._visit.outage or self._table.problem
        about = f"Code {summary.code} · {summary.kind} · {summary.progress}"
        widgets: list[Widget] = [
            Text(about, Tone.STRONG),
            *podium(table),
            *(complaint(problem) or [self._news(table)]),
            *self._standings.widgets(table, self._visit.name),
        ]
        return self.panel(summary.plan.name.upper(), widgets, self._actions(table), "join")

    def _news(self, table: TournamentTable) -> Text:
        me = self._visit.name
        if table.summary.state == TournamentState.FINISHED:
            return Text(" ".join(place_words(table, me)) or "The tournament is over.", Tone.DIM)
        if self._runner:
            notice = table.open_game_of(me) and self._runner.snapshot.notice
            hindrance = self._visit.connection.hold or notice
            return Text(hindrance or waiting_words(table, me), Tone.DIM)
        if (game := table.open_game_of(me)) and game.seconds_to_show_up is not None:
            call = f"Your game against {game.opponent_of(me)} is waiting. Choose Play on"
            return Text(f"{call} within {game.seconds_to_show_up} s.", Tone.GOOD)
        return Text(f"Each game: {table.summary.plan.terms}.", Tone.DIM)

    def _actions(self, table: TournamentTable) -> list[Button]:
        summary, actions = table.summary, []
        is_open, is_mine = (
            summary.state == TournamentState.OPEN,
            summary.organiser == self._visit.name,
        )
        if is_mine and is_open:
            start = partial(self._send, "start")
            actions.append(Button("start", "Start", start, enabled=summary.entrants > 1))
        if summary.state != TournamentState.FINISHED:
            if runner := self._runner:
                practise = partial(self._push_practice, runner)
                pausing = _can_sit_out(summary) and not is_open
                actions.append(Button("practise", "Practise", practise))
                actions.append(
                    Button("withdraw", "Sit out" if pausing else "Withdraw", self._withdraw)
                )
            else:
                label = "Play on" if table.line_of(self._visit.name) else "Join"
                actions.append(Button("join", label, self.join, enabled=not self._command))
            if not is_open:
                actions.append(Button("watch", "Watch", self._watch))
        return [*actions, *[Button("organise", "Organise", self._organise)] * is_mine]

    def _withdraw(self) -> None:
        warning = "You forfeit each game until you play on. Press again to withdraw."
        table = self._table.answer
        if (table and _can_sit_out(table.summary)) or self._second_thought.is_sure(warning):
            self._stop()
            self._send("withdraw")

    def _after_quitting(self) -> None:
        """Where sitting out costs nothing, no opponent is left to wait for me."""
        self._stop()
        if self._table.answer and _can_sit_out(self._table.answer.summary):
            self._send("withdraw")

    def _stop(self) -> None:
        if self._runner:
            self.stack.match_closed(self._runner.finish())
            self._runner = None
            self._table.refresh()

    def _send(self, act: str) -> None:
        self._command = self._visit.call(partial(tournaments.command, code=self._code, act=act))

    def _push_practice(self, runner: Runner) -> None:
        self.stack.push(PracticeScreen(self.stack, runner))

    def _watch(self) -> None:
        self.stack.push(LiveScreen(self.stack, self._visit))

    def _organise(self) -> None:
        self.stack.push(OrganiserScreen(self.stack, self._visit, self._code))
        self._table.refresh()


class LoneTournamentScreen(TournamentScreen):
    """For `--tournament`, with no menu beneath. May raise CannotPlay."""

    def __init__(self, stack: Stack, request: Request) -> None:
        try:
            login = account.current_login(request.lobby)
        except Refusal as refusal:
            raise CannotPlay(str(refusal)) from refusal
        super().__init__(stack, Visit(stack, login), request.tournament)
        self._request = request
        self._exit_at: float | None = None
        self.join()
        if not self._runner:
            raise CannotPlay(self._problem)

    def update(self) -> None:
        self._visit.keep_up()
        super().update()
        last, table = self.stack.last_match, self._table.answer
        over = table and table.summary.state == TournamentState.FINISHED
        if self._runner or not (over or (last and last.phase is Phase.FAILED)):
            self._exit_at = None
        elif self._exit_at is None:
            self._exit_at = self.stack.clock() + PODIUM_SECONDS
        elif self.stack.clock() >= self._exit_at:
            self.stack.pop()

    def close(self) -> None:
        super().close()
        self._visit.close()

    def _news(self, table: TournamentTable) -> Text:
        left = self._exit_at and f" Closing in {ceil(self._exit_at - self.stack.clock())} s."
        news = super()._news(table)
        return Text(news.text + (left or ""), news.tone)

    def _after_quitting(self) -> None:
        """A restart finds my place as I left it."""
        self._stop()
        self.stack.pop()


def _can_sit_out(summary: TournamentSummary) -> bool:
    flexible = summary.plan.format in (TournamentFormat.ARENA, TournamentFormat.SWISS)
    return summary.state == TournamentState.OPEN or (flexible and not summary.in_knockout)
