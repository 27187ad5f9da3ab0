"""It never looks at a torpedo. It swings 45 degrees to each side as it flies at the opponent."""

from swars.bots import fire, fly


def act(view):
    way = view.opponent.place - view.me.place
    swing = 45 if view.tick // 20 % 2 else -45
    orders = []
    if view.tick % 20 < 3:
        orders.append(fly(view.me.place + way.turned(swing).resized(200)))
    if view.opponent.alive and 9 <= view.tick % 20 < 12:
        roughly = view.opponent.after(way.length / view.torpedo_speed) - view.me.place
        orders.append(fire(view.me.place + roughly.turned(view.random.uniform(-15, 15))))
    return orders
