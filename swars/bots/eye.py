"""From a mode's scene to what a bot sees. So a bot knows only what a player does."""

from math import inf
from typing import Any

from netcode.game import TICK_RATE, Game, Rules, RulesError
from swars.bots.view import ALIVE, Glance, Seen
from swars.modes.classic.bot_sight import TERRAIN, corners_of
from swars.modes.mode import AnyMode
from swars.scene import AMMUNITION, FIELD_HEIGHT, FIELD_WIDTH, Look, View

SPEEDS = "ship_speed", "torpedo_speed"
NOBODY: Seen = ("ship", FIELD_WIDTH / 2, FIELD_HEIGHT / 2, 0.0, 0.0, 0.0, False)


def check_suits_bots(mode: AnyMode, rules: Rules) -> None:
    if not (mode.flies_and_fires and all(name in rules.options for name in SPEEDS)):
        raise RulesError(f"Your own bots fly and fire, so they cannot play the mode {mode.name}.")


class Eye:
    """May raise RulesError."""

    def __init__(self, mode: AnyMode, rules: Rules, game: Game[Any], slot: int) -> None:
        check_suits_bots(mode, rules)
        self._mode, self._game, self._slot, self._view = mode, game, slot, View(slot)
        self._speeds = [rules.options[name] for name in SPEEDS]
        self._ships = [NOBODY] * rules.players

    def glance(self, state: object, tick: int, hand_is_free: bool) -> Glance:
        slot, scene = self._slot, self._mode.scene(self._game, state, self._view)
        ships = [("ship", x, y, 0.0, 0.0, size, False) for _, x, y, _, _, size, _ in self._ships]
        terrain, gravity, destination = [], [], None
        for body in scene.bodies:
            (x, y), (dx, dy), look = body.place, body.velocity, body.look
            seen = look.value, x, y, dx * TICK_RATE, dy * TICK_RATE, body.radius, True
            if look is Look.SHIP:
                ships[body.side] = seen
            elif look is Look.MARKER:
                destination = body.place
            elif look is Look.HALO:
                gravity.append(("gravity", *seen[1:]))
            elif look in TERRAIN:
                terrain.append(seen)
        self._ships = ships
        me, other = ships[slot], ships[1 - slot] if len(ships) > 1 else None
        are_rivals = other is not None and not self._mode.cooperative
        enemies = [other] if other and are_rivals and other[ALIVE] else []
        mine: list[Seen] = []
        theirs: list[Seen] = []
        for crowd in scene.crowds:
            kind, radius, are_torpedoes = crowd.look.value, crowd.radius, crowd.look is Look.TORPEDO
            rows = crowd.places.tolist(), crowd.velocities.tolist(), crowd.sides.tolist()
            for (x, y), (dx, dy), side in zip(*rows, strict=True):
                seen = kind, x, y, dx * TICK_RATE, dy * TICK_RATE, radius, True
                if not are_torpedoes:
                    enemies.append(seen)
                elif side == slot:
                    mine.append(seen)
                elif are_rivals:
                    theirs.append(seen)
        for things in (enemies, theirs, terrain):
            things.sort(key=lambda seen: (seen[1] - me[1]) ** 2 + (seen[2] - me[2]) ** 2)
        gauges = {gauge.name: gauge.value for gauge in scene.gauges if gauge.side == slot}
        rounds, score = gauges.get(AMMUNITION, inf), (*self._game.score(state), 0)
        low, high = corners_of(scene)
        ship_speed, torpedo_speed = self._speeds
        return Glance(
            tick=tick,
            me=me,
            opponent=other if other and are_rivals else enemies[0] if enemies else NOBODY,
            partner=None if are_rivals else other,
            enemies=enemies,
            torpedoes=theirs,
            my_torpedoes=mine,
            terrain=terrain,
            gravity=gravity,
            destination=destination or me[1:3],
            rounds=rounds,
            lives=gauges.get("lives", inf),
            can_fire=hand_is_free and me[ALIVE] and rounds > 0,
            score=(score[slot], score[1 - slot]),
            edges=(low.real, low.imag, high.real, high.imag),
            seconds_left=inf if scene.seconds_left is None else scene.seconds_left,
            ship_speed=ship_speed,
            torpedo_speed=torpedo_speed,
        )
