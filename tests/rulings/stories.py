"""What befalls a pair of players, drawn from a seed. Times are seconds from when they queue."""

from dataclasses import dataclass, field
from math import inf
from random import Random

DURATIONS = 0.5, 1.3, 3, 6, 9, 13, 20, 28, 36, 50, 75, 200
PATIENCES = 1, 4, 8, 14, 20, 45, inf, inf, inf


@dataclass
class Story:
    seconds: int = 6
    """Of play, unless somebody has the goal first."""
    goal: int = 1000
    skill: tuple = (0.3, 0.3)
    """Points a second."""
    patience: tuple = (inf, inf)
    """How long each player bears a pause before leaving."""
    released: tuple = (False, False)
    """Who leaves a pause as release 1.0 does, and cannot rejoin."""
    outages: list = field(default_factory=list)
    """What fails, from when and until when."""
    events: list = field(default_factory=list)
    """When, what happens, and to whom."""

    def fail(self, start, seconds, *parts):
        """A part is "lobby", or a player with one of "link", "upward", "downward" and "sleep"."""
        self.outages += [(part, start, start + seconds) for part in parts]
        return self

    def flap(self, start, until, down=1.3, period=8):
        while start < until:
            self.fail(start, down, *LINK)
            start += period
        return self

    def then(self, at, what, player):
        self.events = sorted([*self.events, (at, what, player)])
        return self

    def failing(self, now):
        return {part for part, start, end in self.outages if start <= now < end}


LINK = (0, "link"), (1, "link")


def lobby_path(player):
    return (player, "upward"), (player, "downward")


def draw_story(seed):
    chance = Random(seed)
    story = Story(
        seconds=chance.randint(3, 8),
        goal=chance.choice((3, 1000)),
        skill=(chance.uniform(0.1, 1), chance.uniform(0.1, 1)),
        patience=(chance.choice(PATIENCES), chance.choice(PATIENCES)),
    )
    if chance.random() < 0.03:
        story.seconds, story.goal = 60, 1000
        story.fail(chance.uniform(1, 8), 90, *lobby_path(chance.randrange(2)))
        story.flap(chance.uniform(4, 10), 90, chance.uniform(0.8, 2), chance.uniform(5, 10))
    # Faults that overlap are the hard ones, so most fall near one moment or near another's end.
    moment = chance.uniform(1.5, story.seconds + 5)
    for _ in range(chance.choice((1, 1, 2, 2, 2, 3, 3, 4, 5))):
        ends = [end for *_, end in story.outages]
        near = chance.choice([moment] * 3 + ends[-2:] + [chance.uniform(1, story.seconds + 5)])
        _add_fault(story, chance, max(near + chance.uniform(-1.5, 1.5), 1))
    if chance.random() < 0.2:
        story.released = chance.choice(((True, False), (False, True), (True, True)))
        # Its pauses have no end of their own.
        story.patience = tuple(min(patience, 80) for patience in story.patience)
    return story


def _add_fault(story, chance, at):
    player, seconds = chance.randrange(2), chance.choice(DURATIONS)
    outages = (
        LINK,
        LINK,
        LINK[player : player + 1],
        lobby_path(player),
        (chance.choice(lobby_path(player)),),
        (*LINK, *lobby_path(player)),
        (*lobby_path(0), *lobby_path(1)),
        ((player, "sleep"),),
        ("lobby",),
        ("lobby",),
        ("lobby", *LINK),
    )
    match chance.choice((*outages, "crash", "restart", "restart", "reboot", "leave", "leave")):
        case "crash" | "leave" as what:
            story.then(at, what, player)
        case "restart" | "reboot" as what:
            story.then(at, "crash", player).then(at + seconds, what, player)
        case parts:
            story.fail(at, seconds, *parts)
