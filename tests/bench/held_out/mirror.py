"""This bot copies its opponent's moves through the field's middle and shoots with half a lead."""

from swars.bots import fire, fly
from swars.bots.vector import Vector


def act(view):
    them = view.opponent
    image = Vector(1280, 720) - them.after(0.4)
    halfway = (them.place + view.aim_at(them)) / 2
    return [fly(view.inside(image, 20)), fire(halfway)]
