"""This bot rushes past its opponent, turns, and aims by what the opponent did a second ago."""

from collections import deque

from swars.bots import fire, fly

velocities = deque(maxlen=20)
next_pass = 0


def act(view):
    global next_pass
    me, them = view.me.place, view.opponent
    way = them.place - me
    velocities.append(them.velocity)
    guess = them._replace(velocity=velocities[0]) if way.length > 200 else them
    orders = [fire(view.aim_at(guess))]
    if view.seconds >= next_pass or (view.destination - me).length < 20:
        next_pass = view.seconds + 2.5
        beside = way.resized(130).turned(view.random.choice([-90, 90]))
        orders.append(fly(view.inside(them.place + beside + way.resized(250), 40)))
    return orders
