"""What the modes' rules cost.

A rollback here is what a peer does: step again from an old state, asking each new one for its
outcome. Its time is the median of repeats. For a level, hard bots play it (ten seconds of orbit,
a whole flight of rodeo, every wave of swarm), and the figure is the worst of the rollbacks taken
through that match, in the worst level. Terrain's cache is emptied before each, which a real
rollback is spared. A replay is read, checked and run, as `swars replay --verify` does.
"""

import time
from random import Random

from netcode.game import TICK_RATE
from netcode.replay import parse_replay
from swars.modes import Setup, Skill
from swars.modes.fixed import HEIGHT, WIDTH, on_circle
from swars.modes.registry import find_mode, open_game
from swars.modes.swarm.enemies import DRONE, Enemies
from swars.scene import View
from tests.bench.figure import Figure, median_ms
from tests.support.levels import Staged
from tests.support.mode_samples import record

NO_COMMANDS = (), ()


def rollback_ms(game, state, ticks, repeats=30):
    def roll():
        if terrain := getattr(game, "terrain", None):
            terrain._next.cache_clear()
        current = state
        for commands in ticks:
            current = game.step(current, commands)
            game.outcome(current)

    return median_ms(roll, repeats)


def worst_rollback_ms(name, level, most_ticks, every):
    mode = find_mode(name)
    game = mode.open(mode.rules(Setup(level=level)))
    bots = [mode.new_bot(game, slot, Skill.HARD, 1) for slot in (0, 1)]
    states, ticks = [game.start(1)], []
    while len(ticks) < most_ticks and not game.outcome(states[-1]):
        ticks.append([bot.act(states[-1]) for bot in bots])
        states.append(game.step(states[-1], ticks[-1]))
    starts = range(0, len(ticks) - 10, every)
    return max(rollback_ms(game, states[n], ticks[n : n + 10], 5) for n in starts)


def with_torpedoes(duel, state, count):
    """In the left half and flying right, so that all last through the rollback."""
    random, torpedoes = Random(1), state.torpedoes
    for _ in range(count):
        place = random.randrange(WIDTH // 2), HEIGHT // 6 + random.randrange(HEIGHT * 2 // 3)
        velocity = on_circle(duel.torpedo_speed, random.randint(-20, 20), 360)
        torpedoes = torpedoes.with_shot(place, velocity, 0)
    return state._replace(torpedoes=torpedoes)


def swarm_ms(count):
    """Enemies that have had two seconds to crowd round two shielded ships, with shots in flight."""
    game, random = Staged("swarm", wave=[{"drones": 1}]), Random(1)
    places = [(random.randrange(WIDTH), random.randrange(HEIGHT)) for _ in range(count)]
    enemies = Enemies.new(DRONE, places, (0, 0), 0)
    game.state = game.state._replace(enemies=enemies, shields=(9999, 9999), wave_at=9999)
    state = with_torpedoes(game.game, game.wait(120).state, 4)
    return rollback_ms(game.game, state, [NO_COMMANDS] * 10)


def verification_speed(data):
    began = time.perf_counter()
    replay = parse_replay(data)
    played = replay.playback(open_game)
    played.run()
    replay.outcome(played)
    return played.tick / TICK_RATE / (time.perf_counter() - began)


def measure():
    classic = find_mode("classic")
    duel = classic.open(classic.rules(Setup()))
    crowded = with_torpedoes(duel, duel.start(1), 200)
    took = rollback_ms(duel, crowded, [NO_COMMANDS] * 30)
    yield Figure("classic: 30 ticks of the rules, 200 torpedoes", took, "ms", at_most=4)

    for skill in Skill.NORMAL, Skill.HARD:
        data = record("classic", Setup(), skill=skill)
        speed = sorted(verification_speed(data) for _ in range(7))[3]
        what = f"classic: verifying a replay of two {skill} bots"
        yield Figure(what, speed, "x real time", at_least=300)

    for name, ticks, every in ("orbit", 600, 20), ("rodeo", 900, 20), ("swarm", 20_000, 60):
        levels = find_mode(name).levels() or [None]
        took, level = max((worst_rollback_ms(name, n, ticks, every), n) for n in levels)
        what = f"{name}: worst 10-tick rollback" + (f" ({level})" if level else "")
        yield Figure(what, took, "ms", at_most=8)

    few, usual, many = map(swarm_ms, (15, 150, 1500))
    yield Figure("swarm: 10-tick rollback, 150 enemies", usual, "ms", at_most=8)
    yield Figure("swarm: cost of 150 enemies over 15", usual / few, "x", at_most=12)
    yield Figure("swarm: cost of 1,500 enemies over 150", many / usual, "x", at_most=12)

    for name, level in ("orbit", "solar-system"), ("rodeo", "grand-tour"):
        game = Staged(name, **find_mode(name).rules(Setup(level=level)).options["level"])
        view = View(0, (700, 700) if name == "orbit" else (900, 560), frozenset({"guideline"}))
        took = median_ms(lambda g=game, v=view: g.mode.scene(g.game, g.tick().state, v))
        yield Figure(f"{name}: a scene with its guideline", took, "ms", at_most=1000 / TICK_RATE)
