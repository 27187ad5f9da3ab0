"""The first sample: it stays where it is, and fires at where the opponent is."""

from swars.bots import BotView, Order, fire


def act(view: BotView) -> Order:
    return fire(view.opponent.place)
