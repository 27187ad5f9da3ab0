"""The third sample: it fires at where the opponent is going to be."""

from swars.bots import BotView, Order, distance, fire, fly


def act(view: BotView) -> list[Order]:
    orders = []
    if view.opponent.alive:
        orders.append(fire(view.aim_at(view.opponent)))
    if distance(view.me.place, view.destination) < 50:
        orders.append(fly(view.random.randint(100, 1180), view.random.randint(100, 620)))
    return orders
