"""Bat and ball for two computers, on netcode alone. The mouse moves your bat; five points win.

python paddles.py left      # on one computer...
python paddles.py right     # ...and on another, or the same
python paddles.py check     # test that the rules are deterministic
"""

import argparse
import sys
from random import Random
from typing import NamedTuple

import netcode
from netcode import Command, Commands, Outcome, Status

WIDTH, HEIGHT = 800, 500
BAT_X, BAT_REACH, BAT_SPEED = (30, WIDTH - 30), 45, 9
SERVE_SPEED, TOP_SPEED, GOAL = 6, 14, 5


class Court(NamedTuple):
    """The whole state, in integers. It is never changed: each tick makes a new one."""

    seed: int
    bats: tuple[int, ...] = (HEIGHT // 2, HEIGHT // 2)
    aims: tuple[int, ...] = (HEIGHT // 2, HEIGHT // 2)
    ball: tuple[int, int, int, int] = (0, 0, 0, 0)  # Its x and y, and their speeds.
    points: tuple[int, ...] = (0, 0)


class Paddles:
    """The rules. They know nothing of windows or networks."""

    players = 2

    def start(self, seed: int) -> Court:
        return serve(Court(seed))

    def validate(self, command: Command) -> bool:
        return command.kind == "aim" and len(command.args) == 1 and 0 <= command.args[0] <= HEIGHT

    def step(self, state: Court, commands: Commands) -> Court:
        # An aim holds until the next, so "no new command" is nearly always the right guess.
        aims = tuple(commands[s][-1].args[0] if commands[s] else state.aims[s] for s in (0, 1))
        bats = tuple(state.bats[s] + within(aims[s] - state.bats[s], BAT_SPEED) for s in (0, 1))
        x, y, dx, dy = state.ball
        side = int(dx > 0)
        if min(x, x + dx) <= BAT_X[side] <= max(x, x + dx) and abs(y - bats[side]) <= BAT_REACH:
            dx, dy = within(-dx - (1 if side else -1), TOP_SPEED), (y - bats[side]) // 6
        if not 0 <= y + dy <= HEIGHT:
            dy = -dy
        state = state._replace(bats=bats, aims=aims, ball=(x + dx, y + dy, dx, dy))
        if 0 <= x + dx <= WIDTH:
            return state
        return serve(state._replace(points=(state.points[0] + side, state.points[1] + 1 - side)))

    def digest(self, state: Court) -> bytes:
        return repr(state).encode()

    def score(self, state: Court) -> tuple[int, ...]:
        return state.points

    def outcome(self, state: Court) -> Outcome | None:
        return Outcome.highest_wins(state.points, "score") if GOAL in state.points else None


def serve(court: Court) -> Court:
    rally = sum(court.points)
    dx = SERVE_SPEED if rally % 2 else -SERVE_SPEED
    dy = (-4, -3, -2, 2, 3, 4)[netcode.draw(6, court.seed, "serve", rally)]
    return court._replace(ball=(WIDTH // 2, HEIGHT // 2, dx, dy))


def within(number: int, limit: int) -> int:
    return max(-limit, min(number, limit))


def any_command(chance: Random) -> Command:
    return Command("aim", (chance.randint(0, HEIGHT),))


def headline(match: netcode.Match[Court]) -> str:
    if match.status is Status.WAITING:
        return match.problem or "Waiting for the other player"
    if match.status is Status.COUNTDOWN:
        return f"Your bat is the green one. {-match.tick // netcode.TICK_RATE + 1}"
    if match.status is Status.PAUSED:
        return "The other player is out of reach"
    score = "{} - {}".format(*match.score)
    return f"{score}: {match.outcome.results[match.slot]}" if match.outcome else score


def show(match: netcode.Match[Court]) -> None:
    import arcade  # Here, so that `check` needs no display.

    class Window(arcade.Window):
        aim, seconds_over = HEIGHT // 2, 0.0

        def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
            self.aim = max(0, min(int(y), HEIGHT))

        def on_update(self, delta_time: float) -> None:
            match.update()
            if match.state and match.state.aims[match.slot] != self.aim:
                match.order(Command("aim", (self.aim,)))
            self.seconds_over += delta_time if match.outcome else 0
            if self.seconds_over > 3:
                arcade.exit()

        def on_draw(self) -> None:
            self.clear()
            label.text = headline(match)
            label.draw()
            if court := match.state:
                arcade.draw_circle_filled(*court.ball[:2], 8, arcade.color.WHITE)
                for slot, (x, y) in enumerate(zip(BAT_X, court.bats, strict=True)):
                    colour = arcade.color.SPRING_GREEN if slot == match.slot else arcade.color.GRAY
                    arcade.draw_rect_filled(arcade.XYWH(x, y, 12, 2 * BAT_REACH), colour)

    window = Window(WIDTH, HEIGHT, "Paddles", antialiasing=False)
    label = arcade.Text("", WIDTH // 2, HEIGHT - 40, font_size=16, anchor_x="center")
    window.run()


def main() -> None:
    parser = argparse.ArgumentParser(description="Bat and ball for two computers.")
    parser.add_argument("side", choices=["left", "right", "check"])
    parser.add_argument("--room", default="", help="meet only somebody with the same code")
    parser.add_argument("--peer", help="HOST[:PORT] to dial, where broadcast does not reach")
    parser.add_argument("--bind", help="the address of the one interface to use")
    asked = parser.parse_args()
    if asked.side == "check":
        netcode.check(Paddles(), any_command, ticks=3000)
        print("The rules are deterministic.")
        return
    where = {"room": asked.room, "peer": asked.peer, "bind": asked.bind}
    slot = ["left", "right"].index(asked.side)
    with netcode.connect(Paddles(), name="paddles", slot=slot, **where) as match:
        show(match)
    if match.outcome:
        print(f"{headline(match)} after {match.tick} ticks ({match.outcome.reason})")


if __name__ == "__main__":
    try:
        main()
    except (netcode.ConnectError, ValueError) as error:
        sys.exit(str(error))
