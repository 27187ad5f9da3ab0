"""The second sample: it never stands still, so a shot at where it is will miss."""

from swars.bots import BotView, Order, distance, fire, fly


def act(view: BotView) -> list[Order]:
    orders = [fire(view.opponent.place)]
    if distance(view.me.place, view.destination) < 50:
        orders.append(fly(view.random.randint(100, 1180), view.random.randint(100, 620)))
    return orders
