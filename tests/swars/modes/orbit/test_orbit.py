import math

import pytest

from swars.modes import RulesError, Setup, Skill
from swars.modes.fixed import UNIT, on_circle, to_pixels
from swars.modes.orbit import ORBIT
from swars.modes.orbit.bot import Fan
from swars.modes.orbit.guideline import RANGE_TICKS, guideline
from swars.modes.orbit.rules import TORPEDO_LIFE
from swars.scene import Effect, Look
from tests.support.levels import Staged, spot
from tests.support.table import fire, fly


class Arena(Staged):
    """Red starts at 240, 360 and yellow at 1040, 360."""

    def __init__(self, **level):
        super().__init__("orbit", **level)

    def ship(self, slot=0):
        return self.state.duel.ships[slot]

    @property
    def torpedoes(self):
        return [tuple(place) for place in (self.state.duel.torpedoes.places.T / UNIT).tolist()]

    @property
    def velocities(self):
        return self.state.duel.torpedoes.velocities.T.tolist()


def hole(a, b):
    return [{"a": spot(*a), "b": spot(*b)}]


def rock(start, end, **more):
    return {"start": spot(*start), "end": spot(*end), "speed": 120, **more}


def test_the_integer_circle_is_true_to_a_hundredth_of_a_pixel():
    for degrees in range(-360, 361):
        x, y = to_pixels(on_circle(600 * UNIT, degrees, 360))
        angle = math.radians(degrees)
        assert math.dist((x, y), (600 * math.cos(angle), 600 * math.sin(angle))) < 0.01


def test_without_terrain_it_is_the_duel():
    arena = Arena()
    duel = arena.game.duel.start(1)
    for tick in range(300):
        commands = [fire(1040, 360)] * (tick % 40 == 0), [fly(900, tick)] * (tick == 150)
        duel = arena.game.duel.step(duel, commands)
        assert arena.tick(*commands).state.duel.ships == duel.ships
    assert arena.score == (1, 0)


@pytest.mark.parametrize("kind", ["planet", "sun"])
def test_touching_terrain_gives_the_opponent_the_point(kind):
    arena = Arena(**{kind: [spot(400, 360, radius=40)]}).tick([fly(600, 360)])
    arena.until(lambda: not arena.ship().alive)
    assert to_pixels(arena.ship().place) == (348, 360)
    assert arena.score == (0, 1)


def test_a_planet_absorbs_a_torpedo():
    arena = Arena(planet=[spot(640, 360)]).tick([fire(1040, 360)])
    assert arena.until(lambda: not arena.torpedoes) < 45
    assert arena.wait(100).score == (0, 0)


def test_gravity_bends_a_torpedo_only_within_the_field():
    arena = Arena(planet=[spot(640, 480, field=160)]).tick([fire(1040, 360)])
    arena.until(lambda: arena.velocities[0][1])
    assert 150 < math.dist(arena.torpedoes[0], (640, 480)) < 160
    arena.until(lambda: math.dist(arena.torpedoes[0], (640, 480)) > 160)
    leaving = arena.velocities
    assert leaving[0][1] > UNIT
    assert arena.wait(10).velocities == leaving


def test_a_planet_travels_its_circle():
    arena = Arena(planet=[spot(640, 360, circle=200, period=-4, phase=90)])
    places = [arena.wait(60).bodies(Look.PLANET)[0].place for _ in range(4)]
    assert places == [(840, 360), (640, 160), (440, 360), (640, 560)]


def test_an_asteroid_destroys_a_ship():
    arena = Arena(asteroid=[rock((240, 760), (240, -40))])
    arena.until(lambda: not arena.ship().alive)
    assert arena.score == (0, 1)


def test_asteroids_shatter_on_each_other_and_come_back():
    arena = Arena(asteroid=[rock((440, 600), (840, 600)), rock((840, 600), (440, 600))])
    assert arena.until(lambda: not arena.bodies(Look.ASTEROID)) == 89
    assert arena.effects == [Effect.POP, Effect.POP]
    assert arena.until(lambda: arena.bodies(Look.ASTEROID)) == 91
    assert [body.place for body in arena.bodies(Look.ASTEROID)] == [(440, 600), (840, 600)]


def test_an_asteroid_that_is_gone_comes_back():
    arena = Arena(asteroid=[rock((500, 600), (700, 600), rest_ms=500)])
    assert arena.until(lambda: not arena.bodies(Look.ASTEROID)) == 101
    assert arena.wait(31).bodies(Look.ASTEROID)[0].place == (500, 600)


def test_a_wormhole_keeps_a_torpedos_velocity():
    arena = Arena(wormhole=hole((400, 400), (700, 100))).tick([fire(400, 400)])
    before = arena.velocities
    arena.until(lambda: arena.torpedoes[0][1] < 200)
    assert math.dist(arena.torpedoes[0], (700, 100)) <= 36
    assert arena.velocities == before
    track = [arena.tick().torpedoes[0] for _ in range(30)]
    assert track == sorted(track) and track[-1][0] > 900


def test_a_ship_keeps_its_course_through_a_wormhole_and_may_rest_in_the_far_mouth():
    arena = Arena(wormhole=hole((400, 360), (700, 100))).tick([fly(410, 360)])
    heading = arena.ship().heading
    arena.wait(200)
    assert (to_pixels(arena.ship().place), arena.ship().heading) == ((710, 100), heading)
    assert arena.state.jumps == (1, 0)


def test_the_pair_opens_again_once_the_ship_has_left_the_far_mouth():
    arena = Arena(wormhole=hole((400, 360), (700, 100))).tick([fly(460, 360)]).wait(80)
    assert to_pixels(arena.tick([fly(700, 100)]).wait(80).ship().place) == (400, 360)
    assert arena.state.jumps == (2, 0)


def test_a_course_that_a_wormhole_carries_off_the_field_ends_at_the_edge_unbent():
    arena = Arena(wormhole=hole((340, 410), (1180, 200))).tick([fly(840, 660)]).wait(200)
    assert to_pixels(arena.ship().place) == pytest.approx((1280, 250), abs=0.1)


def test_a_torpedo_caught_between_two_mouths_burns_out():
    arena = Arena(wormhole=hole((600, 360), (100, 360))).tick([fire(1040, 360)])
    assert arena.until(lambda: not arena.torpedoes) == TORPEDO_LIFE


@pytest.mark.parametrize("level", ORBIT.levels())
def test_the_guideline_equals_the_flight(level):
    arena = Arena(**ORBIT.rules(Setup(level=level)).options["level"]).wait(200)
    arena.tick([fly(300, 300)], [fly(1270, 10)])
    pointers = (520, 400), (130, 130), (410, 540), (640, 480)
    for pointer in pointers:
        before, forecast = arena.state, guideline(arena.game, arena.state, 0, pointer)
        flight, commands = [], [fire(*pointer)]
        while len(flight) < RANGE_TICKS and arena.tick(commands).torpedoes:
            flight, commands = flight + arena.torpedoes, []
        assert forecast == flight and len(flight) > 5
        arena.state = before


def test_the_guideline_shows_only_while_its_key_is_held():
    arena = Arena()
    assert arena.scene(pointer=(900, 500)).lines == ()
    assert arena.scene(None, held=["guideline"]).lines == ()
    (line,) = arena.scene(pointer=(1040, 360), held=["guideline"]).lines
    assert line.dotted and line.points[-1] == (240 + 9 * RANGE_TICKS, 360)


def test_the_bots_fan_agrees_with_the_guideline():
    arena = Arena(planet=[spot(500, 480)], wormhole=hole((330, 360), (410, 350)))
    forecast = guideline(arena.game, arena.state, 0, (1040, 360))
    assert Fan(arena.game, 0).forecast(arena.state, (1040, 360)) == forecast


@pytest.mark.parametrize("level", ORBIT.levels())
def test_every_arena_is_fair(level):
    """Turned half round, one side's play gives the other's match."""
    arena = Arena(**ORBIT.rules(Setup(level=level)).options["level"])
    for tick in range(420):
        x, y = tick * 37 % 1280, tick * 53 % 720
        shots = ([fire(x, y)], [fire(1280 - x, 720 - y)]) if tick % 9 == 0 else ((), ())
        arena.tick(*shots)
        if any(arena.score):
            break
    places = sorted(arena.torpedoes)
    assert places and places == sorted((1280 - x, 720 - y) for x, y in places)
    assert arena.score[0] == arena.score[1]


def test_a_ship_never_respawns_in_terrain():
    planets = [spot(x, y, radius=110) for x in (60, 420, 640, 860, 1220) for y in (120, 600)]
    for seed in range(10):
        arena = Arena(seed=seed, planet=planets).tick([fly(420, 600)])
        arena.until(lambda arena=arena: not arena.ship().alive)
        assert arena.wait(60).ship().alive and arena.score == (0, 1)


def test_an_arena_that_buries_a_start_is_refused():
    with pytest.raises(RulesError, match="Player 2 starts at 1040, 360"):
        Arena(sun=[spot(1000, 360)])


def test_the_bot_beats_an_idle_opponent_behind_planets():
    game = ORBIT.open(ORBIT.rules(Setup(score_to=3, level="switchyard")))
    state, bot = game.start(3), ORBIT.new_bot(game, 0, Skill.HARD, 3)
    while not game.outcome(state) and state.terrain_state.tick < 3600:
        state = game.step(state, (bot.act(state), ()))
    assert game.score(state) == (3, 0)
