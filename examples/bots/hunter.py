"""The fifth sample: it dodges, keeps its distance, and remembers how the opponent moves."""

from collections import deque

from swars.bots import BotView, Order, Vector, distance, fire, fly

BEST_DISTANCE = 190
FORESIGHT = 0.8

# A module's variables last for one match.
velocities: deque[Vector] = deque(maxlen=14)


def danger(view: BotView, place: Vector) -> float:
    """0 if a flight to that place meets nothing, and more the sooner it does."""
    things = view.torpedoes[:6] + view.terrain[:3]
    return sum(max(FORESIGHT - view.time_until_hit(each, place, 4), 0) for each in things)


def cost(view: BotView, place: Vector) -> float:
    """Danger counts most. Then come the distance to the opponent, and room to dodge in."""
    off_range = abs(distance(place, view.opponent.place) - BEST_DISTANCE)
    near_an_edge = distance(place, view.inside(place, 130))
    return 3000 * danger(view, place) + off_range + near_an_edge


def target(view: BotView) -> Vector:
    """An opponent that weaves goes where its recent velocities lead, and not its present one."""
    usual = sum(velocities, Vector(0, 0)) / len(velocities)
    guess = view.random.choice([view.opponent.velocity, usual, usual])
    return view.aim_at(view.opponent._replace(velocity=guess))


def act(view: BotView) -> list[Order]:
    orders = []
    if view.opponent.alive:
        velocities.append(view.opponent.velocity)
        if view.can_fire:
            orders.append(fire(target(view)))
    else:
        velocities.clear()

    if distance(view.me.place, view.destination) < 70 or danger(view, view.destination):
        ways = [Vector(150, 0).turned(angle) for angle in range(0, 360, 30)]
        best = min(
            (view.inside(view.me.place + way, 30) for way in ways), key=lambda p: cost(view, p)
        )
        view.draw_circle(best)
        orders.append(fly(best))
    return orders
