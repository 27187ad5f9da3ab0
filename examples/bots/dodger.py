"""The fourth sample: it leads its shots, and steps out of the way of a torpedo."""

from swars.bots import BotView, Order, Vector, distance, fire, fly


def safe_for(view: BotView, place: Vector) -> float:
    """For how many seconds, up to one, a flight to that place meets no torpedo."""
    return min([1.0] + [view.time_until_hit(each, place, 8) for each in view.torpedoes])


def act(view: BotView) -> list[Order]:
    orders = []
    if view.opponent.alive:
        orders.append(fire(view.aim_at(view.opponent)))

    has_arrived = distance(view.me.place, view.destination) < 50
    if has_arrived or safe_for(view, view.destination) < 1:
        ways = [Vector(200, 0).turned(angle) for angle in range(0, 360, 45)]
        places = [view.inside(view.me.place + way, 60) for way in ways]
        view.random.shuffle(places)
        orders.append(fly(max(places, key=lambda place: safe_for(view, place))))
    return orders
