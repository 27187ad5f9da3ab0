"""This bot skates a figure of eight and fires bursts that lay a row of shots side by side."""

from math import sin

from swars.bots import fire, fly


def act(view):
    turn = view.seconds * 0.6
    orders = [fly(view.inside((640 + 480 * sin(turn), 360 + 250 * sin(2 * turn))))]
    beat = view.seconds % 1.5
    if beat < 1:
        me = view.me.place
        lead = view.aim_at(view.opponent) - me
        orders.append(fire(me + lead + lead.resized(200).turned(90) * (beat - 0.4)))
    return orders
