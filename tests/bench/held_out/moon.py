"""This bot circles its opponent and fires a fan of five shots around the lead."""

from swars.bots import fire, fly

FAN = [0, -7, 7, -14, 14]
shots = 0


def act(view):
    global shots
    me, them = view.me.place, view.opponent.place
    spin = 35 if view.seconds % 10 < 5 else -35
    orders = [fly(view.inside(them + (me - them).resized(260).turned(spin), 30))]
    if view.can_fire:
        lead = view.aim_at(view.opponent) - me
        orders.append(fire(me + lead.turned(FAN[shots % len(FAN)])))
        shots += 1
    return orders
