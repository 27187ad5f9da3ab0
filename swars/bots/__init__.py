"""What a bot file imports. docs/bots.md is the guide.

A bot's process imports this, so it must stay light: no numpy, and none of the rules.
"""

from swars.bots.orders import Order, fire, fly
from swars.bots.vector import Vector, distance
from swars.bots.view import BotView, Thing

__all__ = ["BotView", "Order", "Thing", "Vector", "distance", "fire", "fly"]
