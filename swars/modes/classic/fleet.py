"""The classic controls at work: ships fly and fire. The duel, orbit and swarm all begin here."""

from collections.abc import Sequence

from netcode.game import Command, Commands
from swars.modes.classic.options import DuelOptions
from swars.modes.classic.ship import POSITION, Gun, Ship, clamped, clicked_point, is_click
from swars.modes.classic.torpedoes import Torpedoes
from swars.modes.fixed import UNIT, Vector, per_tick
from swars.modes.recent_events import RecentEvent
from swars.scene import Effect


class Fleet:
    """Its methods append what happens to the list `happened`, which belongs to one step."""

    def __init__(self, options: DuelOptions) -> None:
        self.options = options
        self.ship_speed = per_tick(options.ship_speed)
        self.torpedo_speed = per_tick(options.torpedo_speed)
        self.kill_radius = options.kill_radius * UNIT

    def validate(self, command: Command) -> bool:
        return is_click(command)

    def new_ship(self, place: Vector, heading: Vector) -> Ship:
        return Ship(place, place, heading, Gun(rounds=self.options.magazine))

    def piloted(
        self,
        ships: Sequence[Ship],
        torpedoes: Torpedoes,
        commands: Commands,
        tick: int,
        happened: list[RecentEvent],
        inset: Vector = (0, 0),
    ) -> tuple[list[Ship], Torpedoes]:
        """Every living ship obeys, fires and flies. Its new torpedoes have not moved yet."""
        piloted = []
        for slot, ship in enumerate(ships):
            if not ship.respawn_at:
                if commands[slot] or ship.gun.rounds < self.options.magazine:
                    ship = self._obey(ship, commands[slot], tick)
                if ship.gun.queue:
                    ship, torpedoes = self._fire(ship, slot, torpedoes, tick, happened)
                if inset[0]:
                    ship = ship.confined(inset)
                ship = ship.flown(self.ship_speed)
            piloted.append(ship)
        return piloted, torpedoes

    def destroyed(self, ship: Ship, slot: int, tick: int, happened: list[RecentEvent]) -> Ship:
        happened.append(RecentEvent(tick, Effect.KILL, slot, ship.deaths, ship.place))
        return ship._replace(
            destination=ship.place,
            gun=Gun(shots=ship.gun.shots, rounds=self.options.magazine),
            deaths=ship.deaths + 1,
            respawn_at=tick + self.options.respawn_ticks,
        )

    def respawned(
        self, ship: Ship, slot: int, place: Vector, tick: int, happened: list[RecentEvent]
    ) -> Ship:
        happened.append(RecentEvent(tick, Effect.WARP, slot, ship.deaths, place))
        return ship._replace(place=place, destination=place, respawn_at=0)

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
        self, ship: Ship, slot: int, torpedoes: Torpedoes, tick: int, happened: list[RecentEvent]
    ) -> tuple[Ship, Torpedoes]:
        while (gun := ship.gun).queue and gun.ready_at <= tick:
            velocity = ship.aim(gun.queue[0], self.torpedo_speed)
            torpedoes = torpedoes.with_shot(ship.place, velocity, slot)
            happened.append(RecentEvent(tick, Effect.SHOT, slot, gun.shots, ship.place, velocity))
            ready_at = tick + self.options.shot_gap_ticks
            gun = gun._replace(queue=gun.queue[1:], shots=gun.shots + 1, ready_at=ready_at)
            ship = ship._replace(gun=gun)
        return ship, torpedoes
