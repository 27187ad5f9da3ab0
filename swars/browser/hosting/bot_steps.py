"""The guide's steps, for a pupil who has only the page. A test holds them to docs/bots.md."""

LEADING = "        target = view.aim_at(view.opponent)\n"
SAFE_FOR = '''\
def safe_for(view, place):
    """For how many seconds, up to one, a flight to that place meets no torpedo."""
    seconds = 1
    for torpedo in view.torpedoes:
        seconds = min(seconds, view.time_until_hit(torpedo, place, margin=8))
    return seconds
'''
DODGING = """\
    if safe_for(view, view.destination) < 1:
        best = view.destination
        for angle in range(0, 360, 45):
            way = Vector(200, 0).turned(angle)
            place = view.inside(view.me.place + way, margin=60)
            if safe_for(view, place) > safe_for(view, best):
                best = place
        view.draw_line(view.me.place, best)
        orders.append(fly(best))
"""
IMPORTS = "from swars.bots import BotView, Order, Vector, fire, fly\n"

STEPS = (
    ("Lead your shots, to beat normal. Change the line that sets target.", LEADING),
    ("Learn to see danger. Add this function above act.", SAFE_FOR),
    ("Dodge, to beat hard. Add this inside act, just before it returns.", DODGING),
    ("That needs one more name, so change the import at the top.", IMPORTS),
)
