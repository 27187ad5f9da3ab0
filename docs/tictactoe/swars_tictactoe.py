"""Tic-tac-toe for SWARS. A mode is four things: rules, controls, a scene and a bot."""

from random import Random
from typing import NamedTuple

from swars.modes import TICK_RATE, Command, Control, Mode, Outcome, Skill, checked_integers, draw
from swars.scene import Body, Effect, Event, Label, Line, Look, Scene

ROWS = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)
LEFT, BOTTOM, CELL = 415, 130, 150
EMPTY = -1


class State(NamedTuple):
    turn: int
    cells: tuple[int, ...] = (EMPTY,) * 9
    waited: int = 0


def has_row(cells, slot):
    return any(all(cells[cell] == slot for cell in row) for row in ROWS)


def marked(cells, cell, slot):
    return (*cells[:cell], slot, *cells[cell + 1 :])


class TicTacToe:
    players = 2

    def __init__(self, rules):
        self.patience = checked_integers(rules.options, {"turn": (1, 600)})["turn"] * TICK_RATE

    def start(self, seed):
        return State(turn=draw(2, seed, "first turn"))

    def validate(self, command):
        return command.kind == "mark" and len(command.args) == 1 and 0 <= command.args[0] < 9

    def step(self, state, commands):
        for _, (cell,) in commands[state.turn]:
            if state.cells[cell] == EMPTY:
                return State(1 - state.turn, marked(state.cells, cell, state.turn))
        return state._replace(waited=state.waited + 1)

    def digest(self, state):
        return repr(state).encode()

    def score(self, state):
        return int(has_row(state.cells, 0)), int(has_row(state.cells, 1))

    def outcome(self, state):
        if any(self.score(state)) or EMPTY not in state.cells:
            return Outcome.highest_wins(self.score(state), "score")
        if state.waited >= self.patience:
            return Outcome.highest_wins([slot != state.turn for slot in (0, 1)], "time")
        return None


def mark_at(x, y):
    column, row = (x - LEFT) // CELL, (y - BOTTOM) // CELL
    return Command("mark", (3 * row + column,)) if 0 <= column < 3 and 0 <= row < 3 else None


def scene(game, state, view):
    def point(column, row):
        return LEFT + column * CELL, BOTTOM + row * CELL

    grid = [Line((point(n, 0), point(n, 3))) for n in (1, 2)]
    grid += [Line((point(0, n), point(3, n))) for n in (1, 2)]
    bodies, events = [], []
    for cell, slot in enumerate(state.cells):
        if slot != EMPTY:
            centre = point(cell % 3 + 0.5, cell // 3 + 0.5)
            bodies.append(
                Body(f"cell {cell}", (Look.CROSS, Look.RING)[slot], centre, 50, side=slot)
            )
            events.append(Event(Effect.PICKUP, slot, cell, centre))
    whose = "Your turn" if view.slot == state.turn else f"Player {state.turn + 1}'s turn"
    return Scene(
        bodies=tuple(bodies),
        lines=tuple(grid),
        labels=() if game.outcome(state) else (Label(whose, (640, 90), side=state.turn),),
        events=tuple(events),
        seconds_left=(game.patience - state.waited) // TICK_RATE,
    )


class Bot:
    def __init__(self, game, slot, skill, seed):
        self.slot, self.careful = slot, skill is not Skill.EASY
        self.random = Random(f"{seed} {slot}")  # A bot is outside the state, so it may use this.

    def act(self, state):
        if state.turn != self.slot or state.waited < TICK_RATE // 2:
            return []
        free = [cell for cell in range(9) if state.cells[cell] == EMPTY]
        for slot in (self.slot, 1 - self.slot) if self.careful else ():  # Win, or else block.
            if winning := [cell for cell in free if has_row(marked(state.cells, cell, slot), slot)]:
                return [Command("mark", (winning[0],))]
        return [Command("mark", (self.random.choice(free),))] if free else []


TICTACTOE = Mode(
    name="tictactoe",
    version=1,
    summary="Three in a row.",
    options=lambda setup: {"turn": setup.time_limit or 30},
    game=TicTacToe,
    controls=(Control("mark", "Mark a square", ("left_click", "space"), mark_at),),
    scene=scene,
    bot=Bot,
)
