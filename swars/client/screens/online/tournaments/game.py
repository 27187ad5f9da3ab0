"""One game of a tournament, on a runner that outlasts it."""

from dataclasses import replace

from lobby.messages.tournaments import GameLine, TournamentTable
from swars.client.drivers.runner import Runner
from swars.client.match.request import Request
from swars.client.match.snapshot import Phase
from swars.client.screens.lobby_call import Poll
from swars.client.screens.waiting import AwaitedMatchScreen
from swars.client.ui.page import Page
from swars.client.ui.stack import Stack


class TournamentGameScreen(AwaitedMatchScreen):
    """Its maker keeps `table` up to date."""

    def __init__(
        self, stack: Stack, request: Request, runner: Runner, table: Poll[TournamentTable]
    ) -> None:
        super().__init__(stack, request, runner=runner)
        self._table = table
        self._game: GameLine | None = None
        self._has_read_result = False
        self._is_done = False

    def update(self) -> None:
        mine, latest = self._snapshot.match, self.runner.snapshot.match
        moved_on = not (mine and latest and mine.header == latest.header)
        self._is_done = moved_on or (self._has_read_result and self._recorded is not None)
        if self._is_done:
            self.stack.pop()
        else:
            super().update()
            self._snapshot = replace(self._snapshot, continues=False)  # It may be my last.
        if mine and self._table.answer and not self._game:
            match_id = mine.header.match_id.hex()
            self._game = next((g for g in self._table.answer.games if g.match == match_id), None)

    def page(self) -> Page:
        page, table = super().page(), self._table.answer
        if table and page.banner and self._snapshot.phase is Phase.COUNTDOWN:
            stage = self._game.stage if self._game else ""
            parts = filter(None, (stage or table.summary.plan.name, page.banner.detail))
            return replace(page, banner=replace(page.banner, detail="  ·  ".join(parts)))
        if self._is_decided_without_me() and not self._snapshot.outcome:
            cost = "but it is still rated" if self._is_rated() else "so you may leave"
            news = f"This game no longer counts in the tournament, {cost}."
            return replace(page, notice=news)
        return page

    def back(self) -> None:
        if self._snapshot.outcome:
            self._has_read_result = True
        else:
            super().back()

    def close(self) -> None:
        if not self._is_done:
            super().close()

    def _cost_of_leaving(self) -> str:
        is_free = self._is_decided_without_me() and not self._is_rated()
        return "" if is_free else "Leaving loses this game."

    def _leave_label(self) -> str:
        return "Standings"

    def _is_decided_without_me(self) -> bool:
        """By the organiser, a removal or an arena's end. No organiser can escape a rated loss."""
        table, game = self._table.answer, self._game
        return bool(table and game and all(each.number != game.number for each in table.games))

    def _is_rated(self) -> bool:
        table = self._table.answer
        return bool(table and table.summary.plan.terms.rated and all(self._snapshot.ratings))
