"""This bot flees to the farthest hiding place and shoots where its opponent has been of late."""

from collections import deque

from swars.bots import fire, fly
from swars.bots.vector import Vector

trail = deque(maxlen=30)


def act(view):
    them = view.opponent.place
    trail.append(them)
    hides = [Vector(x, y) for x in (80, 1200) for y in (140, 580)]
    hide = max(hides, key=lambda place: (place - them).length)
    bob = (0, 120 if view.seconds % 1.6 < 0.8 else -120)
    usual = sum(trail, Vector(0, 0)) / len(trail)
    return [fly(view.inside(hide + bob, 20)), fire(usual)]
