"""Holds the lobby's rulings against what really happened. It imports nothing of the product.

Players are 0 and 1 here in the order of their names, whatever their slots.
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import NamedTuple

STALL_LIMIT = 30
LONG_PAUSE = 10
UNHEARD_PAUSE = 60
"""Seconds that a game waits each time that it loses the lobby."""
MARGIN = 4
"""Seconds that complaining, answering and reconnecting may take."""


class Moment(NamedTuple):
    """One player during one step."""

    seconds: float
    match: bytes | None
    """The one that its program is in, until that has an outcome."""
    tick: int
    awake: bool
    can_reach_lobby: bool
    connected: bool
    link_works: bool
    """Towards the opponent."""

    def is_at(self, match):
        return self.match == match and self.awake

    def is_heard_at(self, match):
        return self.is_at(match) and self.can_reach_lobby and self.connected


@dataclass
class PlayedMatch:
    """Each dict is by player."""

    goal: int
    ticks: int
    signed: dict = field(default_factory=dict)
    held: dict = field(default_factory=dict)
    """The player's copy of the opponent's history."""
    left: dict = field(default_factory=dict)
    """The step at which the player chose to leave, and what the screen said."""
    reports: dict = field(default_factory=dict)
    """The report, and the result on the screen beside it."""
    released: tuple = (False, False)
    """Whose program is of release 1.0, so that what it tells its player is not judged."""


def complaints(matches, moments, on_time, rulings, board):
    """`on_time` is how the rulings stood before the reports that waited on disks were sent."""
    found = list(_board_follows(rulings, board))
    found += [f"match {key.hex()} has vanished" for key in matches if key not in rulings]
    for key, seats in rulings.items():
        if key in matches:
            hearing = Hearing(key, matches[key], moments, seats, seats != on_time.get(key))
            found += [f"{each} ({seats[0].state}, {seats[0].reason})" for each in hearing.all()]
        elif seats[0].state == "counted":
            found.append("a match that nobody played was counted")
    return found


def _board_follows(rulings, board):
    ruled = Counter((s.name, s.result) for m in rulings.values() for s in m if s.state == "counted")
    listed = Counter()
    for name, *tallies in board:
        listed.update({(name, r): n for r, n in zip(("win", "loss", "draw"), tallies, strict=True)})
    if ruled != +listed:
        yield f"the board has {dict(+listed)}, and the matches give {dict(ruled)}"


def _by_scores(a, b):
    return ("draw", "draw") if a == b else ("win", "loss") if a > b else ("loss", "win")


class Hearing:
    def __init__(self, key, match, moments, seats, revised):
        self.key, self.match, self.moments, self.revised = key, match, moments, revised
        self.names = [seat.name for seat in seats]
        self.reason = seats[0].reason
        self.results = tuple(s.result for s in seats) if seats[0].state == "counted" else None
        self.end_tick, self.played_out = self._play()

    def all(self):
        yield from self._nobody_is_wronged()
        yield from self._no_result_is_lost()
        yield from self._reports_agree()
        yield from self._pauses_end()

    def _play(self):
        """The last tick and the results, if the two signed enough to finish the game."""
        signed, points = self.match.signed, [0, 0]
        for tick in range(
            -179, min(signed[n].frontier if n in signed else -180 for n in (0, 1)) + 1
        ):
            kinds = [[command.kind for command in signed[n].at(tick)] for n in (0, 1)]
            points = [had + given.count("point") for had, given in zip(points, kinds, strict=True)]
            if max(points) >= self.match.goal or tick == self.match.ticks:
                return tick, _by_scores(*points)
            if any("quit" in given for given in kinds):
                break
        return None, None

    def _nobody_is_wronged(self):
        if self.results is None:
            return
        if self.reason in ("score", "time"):
            if self.results != self.played_out:
                yield f"the game gave {self.played_out}, and the lobby {self.results}"
            return
        if self.reason not in ("quit", "timeout") or "loss" not in self.results:
            yield f"honest players were given {self.results}"
            return
        loser = self.results.index("loss")
        name = self.names[loser]
        if self.reason == "quit" and loser not in self.match.left:
            yield f"{name} never left"
        if self.reason == "timeout" and (held := self._held_up_by(loser)) < STALL_LIMIT - MARGIN:
            yield f"{name} forfeited, having held play up for only {held:.0f} s"
        if (
            loser in self.match.left
            and "does not count" in self.match.left[loser][1]
            and not self.match.released[loser]
        ):
            yield f"{name} lost by leaving, which the screen had said was free"
        if self._outstayed(loser) and not self._quit_was_answered(loser):
            yield f"{name} stayed, and lost to one who had vanished"

    def _held_up_by(self, player):
        """The play that the opponent lost, within the lobby's sight, while this player was away."""
        return sum(
            now[player].seconds - (now[1 - player].tick - before[1 - player].tick) / 60
            for before, now in pairwise(self.moments)
            if before[1 - player].match == self.key
            and now[1 - player].is_heard_at(self.key)
            and not now[player].is_heard_at(self.key)
        )

    def _last_step(self, player):
        """One whose computer slept until it left was there only until it slept."""
        end = self.match.left[player][0] + 1 if player in self.match.left else None
        steps = enumerate(self.moments[:end])
        return max((n for n, both in steps if both[player].is_at(self.key)), default=0)

    def _outstayed(self, player):
        """Whether the player went only after waiting in vain for an opponent who was away."""
        last, other = self._last_step(player), 1 - player
        tick = self.moments[last][player].tick

        def waiting(both):
            me, them = both[player], both[other]
            unseen = not them.can_reach_lobby and not me.can_reach_lobby
            watched = me.is_heard_at(self.key) and not them.is_heard_at(self.key)
            return me.is_at(self.key) and me.tick == tick and (watched or unseen)

        wait = list(takewhile(waiting, reversed(self.moments[: last + 1])))
        # A wait that the lobby saw only part of is too short by either measure.
        alike = list(
            takewhile(lambda m: m[player].can_reach_lobby == wait[0][player].can_reach_lobby, wait)
        )
        if sum(both[player].seconds for both in alike) >= LONG_PAUSE + MARGIN:
            return True
        if other in self.match.reports:
            return False
        since = self.moments[max(last - round(2 / self.moments[last][0].seconds), 0) :]
        return not any(both[other].is_at(self.key) for both in since)

    def _quit_was_answered(self, player):
        """Release 1.0 signs a quit in any pause. If the link returns in time to carry it, both
        records are those of a quit in mid-play, and a lobby that was down cannot tell otherwise.
        """
        if not (self.match.released[player] and player in self.match.left):
            return False
        step = self.match.left[player][0]
        parting = self.moments[step : step + round(2 / self.moments[step][0].seconds)]
        linked = (b for b in parting if all(m.link_works and m.awake for m in b))
        unseen = not any(m.can_reach_lobby for m in self.moments[step])
        return unseen and any(both[1 - player].is_at(self.key) for both in linked)

    def _no_result_is_lost(self):
        if self.results is not None:
            return
        for player, name in enumerate(self.names):
            other = 1 - player
            saw_end = self.played_out and self.match.held[player].frontier >= self.end_tick
            if saw_end and player in self.match.reports:
                yield f"{name} reported a finished game, and it did not count"
            if self._left_freely(player):
                yield f"{name} left a game that was running, and did not lose"
            if self._walked_out_on(other):
                yield f"{name} vanished in the lobby's sight, and did not lose"

    def _left_freely(self, player):
        if player not in self.match.left or 1 - player in self.match.left:
            return False
        step = self.match.left[player][0]
        around = self.moments[max(step - round(1 / self.moments[step][0].seconds), 0) : step + 1]
        running = all(m.is_at(self.key) and m.link_works and m.tick > 0 for b in around for m in b)
        return running and player in self.match.reports

    def _walked_out_on(self, player):
        """Whether the player was heard throughout, until the opponent had long been gone."""
        if player not in self.match.held or self.match.held[player].frontier <= 0:
            return False
        first = next(n for n, both in enumerate(self.moments) if both[1 - player].match == self.key)
        mine = self.moments[first + 1 : self._last_step(player) + 1]
        gone = takewhile(lambda both: not both[1 - player].is_at(self.key), reversed(mine))
        long_gone = sum(both[player].seconds for both in gone) >= STALL_LIMIT
        return long_gone and all(both[player].is_heard_at(self.key) for both in mine)

    def _reports_agree(self):
        for player, (report, shown) in self.match.reports.items():
            if self.match.released[player]:
                continue
            name, ruled = self.names[player], self.results[player] if self.results else "aborted"
            if shown != report.outcome:
                yield f"{name}'s screen said {shown}, and the report {report.outcome}"
            # By the policy, "does not count" gives way to a record that waited on a disk, and to
            # a game that ended within the ticks that the leaver had signed.
            finished = report.reason == "abandoned" and self.results == self.played_out
            open_to_change = report.outcome == "aborted" and (self.revised or finished)
            if report.outcome != ruled and report.reason != "unsettled" and not open_to_change:
                yield f"{name}'s report says {report.outcome} by {report.reason}, the lobby {ruled}"

    def _pauses_end(self):
        for player, name in enumerate(self.names):
            seconds, times_lost = Counter(), Counter()
            for before, now in pairwise(both[player] for both in self.moments):
                if now.is_at(self.key):
                    seconds[now.tick] += now.seconds
                    lost = not now.is_heard_at(self.key)
                    new_tick = before.tick != now.tick
                    times_lost[now.tick] += lost and (new_tick or before.is_heard_at(self.key))
            for tick, paused in seconds.items():
                if paused > UNHEARD_PAUSE * max(times_lost[tick], 1) + STALL_LIMIT + LONG_PAUSE:
                    yield f"{name} was paused for {paused:.0f} s"
