"""This bot runs laps along the walls and sweeps its fire to and fro across its opponent."""

from math import sin

from swars.bots import fire, fly

CORNERS = [(0, 0), (1280, 0), (1280, 720), (0, 720)]
corner = 0


def act(view):
    global corner
    me = view.me.place
    if (view.inside(CORNERS[corner], 25) - me).length < 40:
        corner = (corner + 1) % len(CORNERS)
    sweep = (view.opponent.place - me).turned(20 * sin(view.seconds * 3))
    return [fly(view.inside(CORNERS[corner], 25)), fire(me + sweep)]
