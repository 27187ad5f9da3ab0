"""This bot charges in a zigzag and saves its shots until it is close."""

from swars.bots import fire, fly


def act(view):
    way = view.opponent.place - view.me.place
    slant = 35 if view.seconds % 0.9 < 0.45 else -35
    orders = [fly(view.inside(view.me.place + way.resized(200).turned(slant)))]
    if way.length < 320:
        orders.append(fire(view.aim_at(view.opponent)))
    return orders
