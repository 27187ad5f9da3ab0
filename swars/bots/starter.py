"""A SWARS bot. Change it, and try it against the computer."""

from swars.bots import BotView, Order, fire, fly


# The game calls act twenty times a second, and obeys what it returns.
# The field is 1280 pixels wide and 720 high. (0, 0) is at the bottom left.
def act(view: BotView) -> list[Order]:
    orders = []

    # When the ship has arrived, send it somewhere new.
    if view.me.alive and view.me.place == view.destination:
        x = view.random.randint(100, 1180)
        y = view.random.randint(100, 620)
        print("Flying to", x, y)
        orders.append(fly(x, y))

    # Fire at where the opponent is now.
    # Would view.aim_at(view.opponent) hit more often?
    if view.opponent.alive:
        target = view.opponent.place
        view.draw_circle(target, 40)
        orders.append(fire(target))

    return orders
