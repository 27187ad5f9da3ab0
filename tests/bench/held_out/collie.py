"""This bot herds its opponent from the middle toward a wall and shoots at both ways out."""

from swars.bots import fire, fly
from swars.bots.vector import Vector

shots = 0


def act(view):
    global shots
    me, them = view.me.place, view.opponent.place
    inward = (Vector(640, 360) - them).resized(190)
    post = them + inward.turned(30 if view.seconds % 1.4 < 0.7 else -30)
    orders = [fly(view.inside(post, 20))]
    if view.can_fire:
        exit_ = (them - me).resized(55).turned(90) * [1, -1, 0][shots % 3]
        orders.append(fire(view.inside(them + exit_)))
        shots += 1
    return orders
