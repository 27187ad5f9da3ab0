"""This bot hops about at random and shoots at any place its opponent could reach in time."""

from swars.bots import fire, fly
from swars.bots.vector import Vector


def act(view):
    me, them, chance = view.me.place, view.opponent.place, view.random
    hop = Vector(150, 0).turned(chance.uniform(0, 360))
    reach = view.ship_speed * (them - me).length / view.torpedo_speed
    guess = them + Vector(chance.uniform(0, reach), 0).turned(chance.uniform(0, 360))
    return [fly(view.inside(me + hop, 60)), fire(view.inside(guess))]
