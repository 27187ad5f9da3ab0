"""The duel: commands, movement, hits, removal, respawn and victory, in that order."""

from collections.abc import Sequence
from typing import NamedTuple

from netcode.game import TICK_RATE, Command, Commands, Outcome, Rules
from netcode.packing import pack
from swars.modes.classic.options import DuelOptions
from swars.modes.classic.ship import POSITION, Gun, Ship, clamped, clicked_point, is_click
from swars.modes.classic.torpedoes import Torpedoes, no_torpedoes
from swars.modes.fixed import (
    HEIGHT,
    UNIT,
    WIDTH,
    Vector,
    distance_squared,
    draw,
    passes_within,
    per_tick,
)
from swars.modes.happenings import Happening, Happenings, remember
from swars.scene import Effect

START_MARGIN = 240 * UNIT
RESPAWN_DISTANCE = 300 * UNIT
RESPAWN_ATTEMPTS = 32
RESPAWN_LOOKAHEAD_TICKS = 45
CLOSING_TICKS = 30 * TICK_RATE
CLOSED_INSET = (560 * UNIT, 300 * UNIT)


class DuelState(NamedTuple):
    seed: int
    tick: int
    ships: tuple[Ship, ...]
    torpedoes: Torpedoes
    last_kill_at: int = 0
    happenings: Happenings = ()


class Duel:
    players = 2

    def __init__(self, rules: Rules) -> None:
        self.options = DuelOptions.checked(rules.options)
        self.ship_speed = per_tick(self.options.ship_speed)
        self.torpedo_speed = per_tick(self.options.torpedo_speed)
        self.kill_radius = self.options.kill_radius * UNIT

    def start(self, seed: int) -> DuelState:
        left, right = (START_MARGIN, HEIGHT // 2), (WIDTH - START_MARGIN, HEIGHT // 2)
        gun = Gun(rounds=self.options.magazine)
        ships = Ship(left, left, (UNIT, 0), gun), Ship(right, right, (-UNIT, 0), gun)
        return DuelState(seed, 0, ships, no_torpedoes())

    def validate(self, command: Command) -> bool:
        return is_click(command)

    def step(self, state: DuelState, commands: Commands) -> DuelState:
        tick, torpedoes, last_kill_at = state.tick + 1, state.torpedoes, state.last_kill_at
        happened: list[Happening] = []
        inset = self.inset(state)
        ships = []
        for slot, ship in enumerate(state.ships):
            if ship.alive:
                ship = self._obey(ship, commands[slot], tick)
                ship, torpedoes = self._fire(ship, slot, torpedoes, tick, happened)
                if inset[0]:
                    ship = ship.confined(inset)
                ship = ship.flown(self.ship_speed)
            ships.append(ship)

        if torpedoes.owners.size:
            torpedoes = torpedoes.moved()
            spent = []
            for slot, ship in enumerate(ships):
                if hits := self._hits(state.ships[slot], ship, slot, torpedoes):
                    spent += hits
                    ships[slot] = self._destroyed(ship, tick)
                    happened.append(Happening(tick, Effect.KILL, slot, ship.deaths, ship.place))
                    last_kill_at = tick
            torpedoes = torpedoes.still_flying(spent)

        for slot, ship in enumerate(ships):
            if ship.respawn_at == tick:
                place = self._respawn_place(state.seed, slot, ships, torpedoes)
                ships[slot] = ship._replace(place=place, destination=place, respawn_at=0)
                happened.append(Happening(tick, Effect.WARP, slot, ship.deaths, place))

        happenings = remember(state.happenings, happened, tick)
        return DuelState(state.seed, tick, tuple(ships), torpedoes, last_kill_at, happenings)

    def digest(self, state: DuelState) -> bytes:
        plain = state.seed, state.tick, state.ships, state.last_kill_at
        return pack(plain) + state.torpedoes.digest()

    def score(self, state: DuelState) -> tuple[int, ...]:
        return state.ships[1].deaths, state.ships[0].deaths

    def outcome(self, state: DuelState) -> Outcome | None:
        score = self.score(state)
        if max(score) >= self.options.score_to:
            return Outcome.highest_wins(score, "score")
        if 0 < self.options.time_limit * TICK_RATE <= state.tick:
            return Outcome.highest_wins(score, "time")
        return None

    def inset(self, state: DuelState) -> Vector:
        """How far the field's edges have closed in, for want of a kill."""
        patience = self.options.closing_after_seconds * TICK_RATE
        overdue = state.tick - state.last_kill_at - patience
        if not patience or overdue <= 0:
            return 0, 0
        closed = min(overdue, CLOSING_TICKS)
        return CLOSED_INSET[0] * closed // CLOSING_TICKS, CLOSED_INSET[1] * closed // CLOSING_TICKS

    def _obey(self, ship: Ship, commands: Sequence[Command], tick: int) -> Ship:
        gun, options = ship.gun, self.options
        if gun.rounds < options.magazine and tick >= gun.reloaded_at + options.reload_ticks:
            ship = ship._replace(gun=gun._replace(rounds=gun.rounds + 1, reloaded_at=tick))
        for command in commands:
            if command.kind == POSITION:
                ship = ship._replace(destination=clamped(clicked_point(command)))
            else:
                ship = ship._replace(gun=ship.gun.clicked(clicked_point(command), tick, options))
        return ship

    def _fire(
        self, ship: Ship, slot: int, torpedoes: Torpedoes, tick: int, happened: list[Happening]
    ) -> tuple[Ship, Torpedoes]:
        while (gun := ship.gun).queue and gun.ready_at <= tick:
            velocity = ship.aim(gun.queue[0], self.torpedo_speed)
            torpedoes = torpedoes.with_shot(ship.place, velocity, slot)
            happened.append(Happening(tick, Effect.SHOT, slot, gun.shots, ship.place, velocity))
            ready_at = tick + self.options.shot_gap_ticks
            gun = gun._replace(queue=gun.queue[1:], shots=gun.shots + 1, ready_at=ready_at)
            ship = ship._replace(gun=gun)
        return ship, torpedoes

    def _hits(self, before: Ship, after: Ship, slot: int, torpedoes: Torpedoes) -> list[int]:
        """The opponent's torpedoes that touched the ship at any moment of this tick."""
        if not after.alive:
            return []
        (x0, y0), (x1, y1) = before.place, after.place
        reach = self.kill_radius + self.torpedo_speed + abs(x1 - x0) + abs(y1 - y0) + UNIT
        hits = []
        for column in torpedoes.near(after.place, reach):
            if torpedoes.owners[column] != slot:
                start, end = torpedoes.last_move(column)
                relative = (start[0] - x0, start[1] - y0), (end[0] - x1, end[1] - y1)
                if passes_within(*relative, self.kill_radius):
                    hits.append(column)
        return hits

    def _destroyed(self, ship: Ship, tick: int) -> Ship:
        return ship._replace(
            destination=ship.place,
            gun=Gun(shots=ship.gun.shots, rounds=self.options.magazine),
            deaths=ship.deaths + 1,
            respawn_at=tick + self.options.respawn_ticks,
        )

    def _respawn_place(
        self, seed: int, slot: int, ships: Sequence[Ship], torpedoes: Torpedoes
    ) -> Vector:
        """Far from the opponent always; clear of its torpedoes unless many draws fail."""
        margin = self.kill_radius
        attempt = 0
        while True:
            attempt += 1
            purpose = "respawn", slot, ships[slot].deaths, attempt
            place = (
                margin + draw(WIDTH - 2 * margin, seed, *purpose, "x"),
                margin + draw(HEIGHT - 2 * margin, seed, *purpose, "y"),
            )
            if distance_squared(place, ships[1 - slot].place) >= RESPAWN_DISTANCE**2 and (
                attempt > RESPAWN_ATTEMPTS or not self._in_line_of_fire(place, slot, torpedoes)
            ):
                return place

    def _in_line_of_fire(self, place: Vector, slot: int, torpedoes: Torpedoes) -> bool:
        x, y = place[0] - torpedoes.places[0], place[1] - torpedoes.places[1]
        dx, dy = torpedoes.velocities
        closest_tick = ((x * dx + y * dy) // self.torpedo_speed**2).clip(0, RESPAWN_LOOKAHEAD_TICKS)
        miss_squared = (x - dx * closest_tick) ** 2 + (y - dy * closest_tick) ** 2
        threats = (miss_squared <= (2 * self.kill_radius) ** 2) & (torpedoes.owners != slot)
        return bool(threats.any())
