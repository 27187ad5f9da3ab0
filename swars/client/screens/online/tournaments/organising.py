"""The organiser's controls."""

from collections.abc import Callable, Sequence
from functools import partial

from lobby.client import tournaments
from lobby.messages.tournaments import GameLine, GameResult, TournamentState, TournamentTable
from swars.client.screens.online.form import LobbyForm
from swars.client.screens.visit import Visit
from swars.client.ui.form_state import Pager, TextInput
from swars.client.ui.page import Button, Page, Row, Text, Tone, Widget
from swars.client.ui.screen import complaint
from swars.client.ui.second_thought import SecondThought
from swars.client.ui.stack import Stack

ROWS = 6


class _OrganiserForm(LobbyForm):
    """It stays open after each command, with the table as it then is."""

    def __init__(self, stack: Stack, visit: Visit, code: str, *entries: TextInput) -> None:
        super().__init__(stack, *entries)
        self._visit, self._code = visit, code
        self._table = visit.poll(partial(tournaments.table, code=code, all_games=True))
        self._second_thought = SecondThought(stack)
        self._pager = Pager(ROWS)

    def update(self) -> None:
        super().update()
        self._table.update()

    def accepted(self, answer: object) -> None:
        self._table.refresh()

    def _command(self, act: str, warning: str = "", **details: object) -> None:
        if not warning or self._second_thought.is_sure(warning):
            self.send(partial(tournaments.command, self._visit.client, self._code, act, **details))

    def _choices(self, title: str, about: str, buttons: Sequence[Button]) -> Page:
        shown, turner = self._pager.show(buttons)
        widgets = [Text(about, Tone.DIM), *self.fields(), *shown, *turner]
        return self.panel(title, widgets, busy=self._table.answer is None or bool(self.sending))

    def _is_sought(self, *names: str) -> bool:
        return any(name.lower().startswith(self.text("search").lower()) for name in names)


class OrganiserScreen(_OrganiserForm):
    def page(self) -> Page:
        if not (table := self._table.answer):
            return self.panel("ORGANISE", complaint(self._table.problem), busy=True)
        summary, state = table.summary, table.summary.state
        steps, start = [], partial(self._command, "start")
        if state == TournamentState.RUNNING:
            steps.append(Button("step", "Pause", partial(self._command, "pause")))
        elif state == TournamentState.OPEN:
            steps.append(Button("step", "Start", start, enabled=summary.entrants > 1))
        elif state != TournamentState.FINISHED:
            steps.append(Button("step", "Go on", start))
        if steps:
            warning = "Games that are on will not count. Press again to finish."
            steps.append(Button("finish", "Finish now", partial(self._command, "finish", warning)))
        projector = f"{table.website or self._visit.lobby.url()}/t/{summary.code}/screen"
        widgets: list[Widget] = [
            Text(f"{summary.plan.name}: {summary.progress.lower()}.", Tone.STRONG),
            Text(f"For a projector: {projector}", Tone.DIM),
            *[Row(tuple(steps))] * bool(steps),
            Button("remove", "Remove a player", self._opens(RemovalScreen)),
            Button("correct", "Correct a result", self._opens(GameListScreen)),
            *complaint(self.problem),
        ]
        copy = Button("copy", "Copy the address", lambda: self.stack.copy(projector))
        return self.panel("ORGANISE", widgets, [copy], busy=bool(self.sending))

    def _opens(self, screen: "type[RemovalScreen | GameListScreen]") -> Callable[[], None]:
        search = TextInput("search", "Search", "", "How a name starts")
        return lambda: self.stack.push(screen(self.stack, self._visit, self._code, search))


class RemovalScreen(_OrganiserForm):
    def page(self) -> Page:
        lines = self._table.answer.standings if self._table.answer else ()
        buttons = [
            Button(f"remove {line.name}", line.name, partial(self._remove, line.name), "Remove")
            for line in lines
            if self._is_sought(line.name)
        ]
        return self._choices("REMOVE A PLAYER", "Opponents keep their points.", buttons)

    def _remove(self, name: str) -> None:
        self._command("remove", f"{name} cannot come back. Press again to remove.", name=name)


class GameListScreen(_OrganiserForm):
    def update_beneath(self) -> None:
        self._table.refresh()

    def page(self) -> Page:
        buttons = [
            Button(f"game {g.number}", f"{g.first} v {g.second}", partial(self._open, g), g.outcome)
            for g in _between_entrants(self._table.answer)
            if self._is_sought(g.first, g.second)
        ]
        return self._choices("CORRECT A RESULT", "The latest game comes first.", buttons)

    def _open(self, game: GameLine) -> None:
        self.stack.push(CorrectionScreen(self.stack, self._visit, self._code, game))


class CorrectionScreen(LobbyForm):
    def __init__(self, stack: Stack, visit: Visit, code: str, game: GameLine) -> None:
        super().__init__(stack)
        self._game = game
        command = partial(tournaments.command, visit.client, code, "result")
        self._set = partial(command, first=game.first, second=game.second, game=game.number)

    def page(self) -> Page:
        game = self._game
        labels = {
            GameResult.FIRST_WINS: f"{game.first} wins",
            GameResult.SECOND_WINS: f"{game.second} wins",
            GameResult.DRAW: "A draw",
            GameResult.VOID: "It does not count",
        }
        widgets: list[Widget] = [
            Text(f"{game.first} v {game.second}: {game.outcome}. Ratings stay as they are."),
            *(
                Button(result, label, partial(self.send, partial(self._set, result=result)))
                for result, label in labels.items()
            ),
            *complaint(self.problem),
        ]
        return self.panel(f"GAME {game.number}", widgets, focus="back", busy=bool(self.sending))


def _between_entrants(table: TournamentTable | None) -> list[GameLine]:
    """The latest first."""
    if table is None:
        return []
    names = {line.name for line in table.standings}
    return [game for game in reversed(table.games) if {game.first, game.second} <= names]
