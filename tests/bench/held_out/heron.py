"""This bot stops and dashes sideways by turns, and shoots as if its opponent will turn back."""

from swars.bots import fire, fly

next_dash = 0


def act(view):
    global next_dash
    me, them = view.me.place, view.opponent
    way = them.place - me
    lead = view.random.choice([-1, -0.5, 1]) * way.length / view.torpedo_speed
    orders = [fire(view.inside(them.after(lead)))]
    if view.seconds >= next_dash:
        next_dash = view.seconds + view.random.uniform(0.6, 1.2)
        dash = way.resized(100).turned(view.random.choice([-90, 90]))
        orders.append(fly(view.inside(me + dash, 80)))
    return orders
